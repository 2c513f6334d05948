/* DR-TLB: jumps through 64 pages, twice the I-TLB, by lines that all fit the L1 I-cache. */
    .include "kernel.inc"

program calls=100

function kernel
.rept 64
    culprit j . + PAGE + LINE
    .skip PAGE + LINE - 4
.endr
    ret
end kernel
