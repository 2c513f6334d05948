/* Guesses which of the emulator's loads would have passed a store that they depend on.
 *
 * Timing decides that, so this is a sketch of a core. Instructions enter at its width while its ROB
 * has room, and each starts as soon as its operands are there, but only one store in a cycle. */
#ifndef TEASIM_SIM_PLAN_REORDERING_H
#define TEASIM_SIM_PLAN_REORDERING_H

#include "sim/isa/observer.h"

enum { REORDERING_MOST_ROB = 512, REORDERING_STORES = 32, REORDERING_SLOTS = 256 };

/* Times are its own cycles. All but the first three start as 0. */
struct reordering {
    unsigned width, rob, load_latency;
    uint64_t load_cycles; /* in which a load was dispatched */

    uint64_t now, latest_load;
    unsigned entered; /* in this cycle */
    uint64_t ready[HART_REGISTERS];
    uint64_t finishes[REORDERING_MOST_ROB]; /* a ring */
    unsigned oldest;
    uint64_t store_cycles[REORDERING_SLOTS];  /* in which one starts, direct-mapped */
    uint64_t store_count;                     /* stores are numbered from 1 */
    uint64_t latest_stores[REORDERING_SLOTS]; /* by a hash of the word */
    struct sketched_store {
        uint64_t start, end;
        uint64_t has_address, has_both;
        uint64_t previous;       /* with the same hash */
    } stores[REORDERING_STORES]; /* a ring */
};

/* `missed` is whether its data was not in the L1D. Returns whether it violated memory order. */
bool reordering_follow(struct reordering *sketch, const struct executed *executed, bool missed);

#endif
