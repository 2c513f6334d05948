/* FL-MO: a load passes an older store whose address comes late, and turns out to be its own.
 *
 * The core remembers such a load and makes it wait, so each can violate only once. The first call
 * stores elsewhere, to bring the code into the cache; the second stores where the loads read. */
    .include "kernel.inc"

program calls=2

function kernel
    li    t2, 1
    slli  a2, a2, 3
    add   a1, a0, a2
.rept 200
    mul   a1, a1, t2
    sd    t2, 0(a1)
    culprit ld t0, 0(a0)
.endr
    ret
end kernel
