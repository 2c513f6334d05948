/* FL-EX: a write to the floating-point flags flushes the pipeline as it commits. */
    .include "kernel.inc"

program calls=1

function kernel
    li    t0, 3000
1:  culprit fsflags zero
    addi  t0, t0, -1
    bnez  t0, 1b
    ret
end kernel
