/* Prints through both of tohost's ways, then reports STATUS. */
    .globl _start, tohost, fromhost
_start:
    lla s0, tohost
    li t0, 0x0101000000000000 + '>'
    sd t0, 0(s0)
1:  ld t0, 0(s0)
    bnez t0, 1b

    lla s1, request
    sd s1, 0(s0)
2:  ld t0, fromhost
    beqz t0, 2b
    ld t0, 0(s1)
    li t1, 6
    bne t0, t1, .

    li t0, STATUS * 2 + 1
3:  sd t0, 0(s0)
    j 3b

    .data
    .balign 64
tohost: .dword 0
    .balign 64
fromhost: .dword 0
    .balign 64
request: .dword 64, 1, text, 6
text: .ascii "hello\n"
