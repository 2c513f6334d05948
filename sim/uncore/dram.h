/* When DRAM can start on a line: accesses queue first for the one channel, then for their bank. */
#ifndef TEASIM_SIM_UNCORE_DRAM_H
#define TEASIM_SIM_UNCORE_DRAM_H

#include <stdint.h>

enum { DRAM_MAX_BANKS = 256 };

struct dram {
    unsigned banks, bank_cycles;
    double line_cycles; /* that one line takes on the channel */
    uint64_t channel_free;
    double channel_fraction; /* of a cycle, after `channel_free` */
    uint64_t bank_free[DRAM_MAX_BANKS];
};

void dram_init(struct dram *dram, unsigned banks, unsigned bank_cycles, double bytes_per_cycle);

/* Books a read or a write that arrives at `now`. Returns the cycles for which it queues. */
uint64_t dram_access(struct dram *dram, uint64_t address, uint64_t now);

#endif
