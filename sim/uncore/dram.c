#include "sim/uncore/dram.h"

#include "sim/core/core.h"

#include <glib.h>

void dram_init(struct dram *dram, unsigned banks, unsigned bank_cycles, double bytes_per_cycle) {
    *dram = (struct dram){.banks = banks,
                          .bank_cycles = bank_cycles,
                          .line_cycles = CORE_LINE_BYTES / bytes_per_cycle};
}

/* Neighbouring lines take the banks in turn, from one that the upper bits choose, so that no stride
 * keeps to a bank. */
static unsigned bank_of(const struct dram *dram, uint64_t address) {
    const uint64_t line = address / CORE_LINE_BYTES;
    const uint64_t first = (line / dram->banks * UINT64_C(0x9e3779b97f4a7c15)) >> 40;
    return (first + line) % dram->banks;
}

static uint64_t take_channel(struct dram *dram, uint64_t now) {
    if (dram->channel_free < now) {
        dram->channel_free = now;
        dram->channel_fraction = 0;
    }
    const uint64_t start = dram->channel_free;
    const double busy = dram->channel_fraction + dram->line_cycles;
    dram->channel_free += (uint64_t)busy;
    dram->channel_fraction = busy - (double)(uint64_t)busy;
    return start;
}

uint64_t dram_access(struct dram *dram, uint64_t address, uint64_t now) {
    uint64_t *bank_free = &dram->bank_free[bank_of(dram, address)];
    const uint64_t slot = take_channel(dram, now);
    const uint64_t start = MAX(slot, *bank_free);
    *bank_free = start + dram->bank_cycles;
    return start - now;
}
