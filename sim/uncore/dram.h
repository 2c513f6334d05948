/* The timing of DRAM: accesses queue first for the one channel, then for their bank.
 *
 * A bank keeps open the row that it used last. An access to that row is quicker, and leaves the
 * bank free. Like a real controller, this one serves all the waiting accesses to a row before it
 * closes the row, so that two streams in one bank do not take turns line by line. */
#ifndef TEASIM_SIM_UNCORE_DRAM_H
#define TEASIM_SIM_UNCORE_DRAM_H

#include "sim/uncore/hierarchy_types.h"

enum {
    DRAM_MAX_BANKS = 256,
    DRAM_BOOKED_ROWS = 4, /* of one bank, which accesses may still join */
};

struct dram_bank {
    uint64_t free; /* when it can next open a row */
    struct dram_row {
        uint64_t number;
        uint64_t opens, closes; /* cycles */
    } rows[DRAM_BOOKED_ROWS];   /* the last one booked first */
};

struct dram {
    unsigned bank_count, bank_cycles;
    unsigned row_lines;   /* 0 without rows */
    unsigned latency;     /* of an access that opens a row */
    unsigned open_cycles; /* the part of that which an open row saves */
    double line_cycles;   /* that one line takes on the channel */
    uint64_t channel_free;
    double channel_fraction; /* of a cycle, after `channel_free` */
    struct dram_bank banks[DRAM_MAX_BANKS];
};

struct dram_outcome {
    uint64_t ready; /* the cycle in which a read's reply may reach the core */
    bool opened_row;
};

double dram_line_cycles(const struct hierarchy_settings *settings); /* as in `struct dram` */
void dram_init(struct dram *dram, const struct hierarchy_settings *settings);

/* Books a read or a write that arrives at `now`. */
struct dram_outcome dram_access(struct dram *dram, uint64_t address, uint64_t now);

bool dram_is_idle(const struct dram *dram, uint64_t now);

/* Whether so much waits for the channel that a prefetch would only be in the way. */
bool dram_is_saturated(const struct dram *dram, uint64_t now);

#endif
