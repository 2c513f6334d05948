# TRIPS trips of the loop that a -D option names. The exit status is the number of branches that
# the loop committed, as the guest itself reads them, modulo 256.
    .globl _start
    .type _start, @function
_start:
    li      s0, TRIPS
    lla     s1, memory
    li      a0, -1
    li      a1, 1
    fence.i
    csrr    s2, hpmcounter3
1:
#if defined(LINES)      /* a load from each new line */
    ld      t0, 0(s1)
    addi    s1, s1, 64
#elif defined(STORES)   /* a store to each new line */
    sd      zero, 0(s1)
    addi    s1, s1, 64
#elif defined(DIVIDES)  /* each needs the one before */
    divu    a0, a0, a1
    nop
#elif defined(CHASE)    /* a load from each new line, whose address needs the one before */
    ld      t0, 64(s1)
    add     s1, s1, t0
    addi    s1, s1, 64
#endif
    addi    s0, s0, -1
    bnez    s0, 1b
    fence.i
    csrr    a0, hpmcounter3
    sub     a0, a0, s2
    li      a7, 93
    ecall
    .size _start, . - _start

    .data
    .balign 4096
memory:
    .fill (TRIPS + 64) * 64
