/* DR-L1: 64 KiB of straight code, twice the L1 I-cache, so that each line's fetch misses. */
    .include "kernel.inc"

program calls=12

    .balign LINE
function kernel
.rept 1024
    culprit addi t0, zero, 1
    .rept LINE / 4 - 1
    addi  t1, zero, 1
    .endr
.endr
    ret
end kernel
