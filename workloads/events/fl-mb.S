/* FL-MB: a branch on the sign of a pseudo-random number. */
    .include "kernel.inc"

program calls=1

function kernel
    li    t0, 5000
    li    t1, 1
    li    t2, 6364136223846793005
1:  mul   t1, t1, t2
    culprit bltz t1, 2f
    addi  t3, t3, 1
2:  addi  t0, t0, -1
    bnez  t0, 1b
    ret
end kernel
