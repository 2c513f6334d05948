/* For scripts/bench: PASSES times, runs through CODE_KIB of code and DATA_KIB of data, and then
 * ITERATIONS times round a loop. RESERVED_KIB more are never touched. */
    .option norvc
    .text
    .globl _start
    .type _start, @function
_start:
    li    s0, PASSES
1:  .fill CODE_KIB * 256, 4, 0x13   # nop

    lla   t0, data
    lla   t1, reserved
2:  sd    s0, 0(t0)
    addi  t0, t0, 1024
    bltu  t0, t1, 2b

    li    t0, ITERATIONS
    li    t2, 6364136223846793005
3:  mul   t1, t1, t2
    bltz  t1, 4f
    sd    t1, 0(sp)
4:  ld    t3, 0(sp)
    addi  t0, t0, -1
    bnez  t0, 3b

    addi  s0, s0, -1
    beqz  s0, 5f
    jump  1b, t0
5:  li    a0, 0
    li    a7, 93                    # exit
    ecall
    .size _start, . - _start

    .bss
data:
    .zero DATA_KIB * 1024
reserved:
    .zero RESERVED_KIB * 1024
