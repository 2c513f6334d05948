/* DR-SQ: each store needs a new line from DRAM, and holds its queue entry until that comes. */
    .include "kernel.inc"

program calls=1, pages=64

function kernel
1:  culprit sd a1, 0(a0)
    addi  a0, a0, LINE
    bltu  a0, a1, 1b
    ret
end kernel
