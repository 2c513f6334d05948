/* The sampler's interrupt handler, as an operating system's driver would have it: it appends the
 * sample registers to a buffer, whose next free slot is in mscratch. */
#include "sampler.h"

    .text
    .balign 64
    .globl sample_handler
    .type sample_handler, @function
sample_handler:
    addi  sp, sp, -16
    sd    t0, 0(sp)
    sd    t1, 8(sp)
    csrr  t0, mcause
    bgez  t0, 2f

    csrr  t0, mscratch
    .set  offset, 0
    .irp  register, CSR_STATUS, CSR_SIGNATURES, CSR_ADDRESS, CSR_ADDRESS+1, CSR_ADDRESS+2, CSR_ADDRESS+3
    csrr  t1, \register
    sd    t1, offset(t0)
    .set  offset, offset + 8
    .endr
    addi  t0, t0, SAMPLE_BYTES
    csrw  mscratch, t0
    lla   t1, samples + SAMPLE_BYTES * MOST_SAMPLES
    bltu  t0, t1, 1f
    csrw  CSR_PERIOD, zero      # the buffer is full
1:  csrw  CSR_STATUS, zero      # releases the sample

    ld    t0, 0(sp)
    ld    t1, 8(sp)
    addi  sp, sp, 16
    mret

2:  tail  abort                 # an exception
    .size sample_handler, . - sample_handler
