/* The tags of a set-associative cache with LRU replacement. The data stays in physical memory. */
#ifndef TEASIM_SIM_UNCORE_LLC_H
#define TEASIM_SIM_UNCORE_LLC_H

#include "base/error.h"

#include <stdint.h>

struct llc {
    uint32_t sets, ways;
    uint32_t *tags; /* each set's, most recently used first */
};

struct llc_outcome {
    bool hit;
    bool evicted_dirty;
    uint64_t evicted; /* the address of that dirty line */
};

/* `bytes` is a multiple of `ways` lines. */
bool llc_init(struct llc *llc, uint64_t bytes, unsigned ways, struct error *error);
void llc_clear(struct llc *llc);

/* Makes the line around a physical address present and most recently used, and dirty if `write`. */
struct llc_outcome llc_touch(struct llc *llc, uint64_t address, bool write);

#endif
