#include "sim/uncore/hierarchy.h"

#include "sim/core/core.h"
#include "sim/uncore/dram.h"
#include "sim/uncore/llc.h"

#include <glib.h>

enum {
    LLC_BANK_CYCLES = 2, /* between two reads of one bank */
    FILLS = 1021,        /* a prime well above the misses that can be under way */
};

struct fill {
    uint64_t address, ready;
};

struct hierarchy {
    struct llc llc;
    struct dram dram;
    unsigned hit_cycles, miss_cycles, llc_banks;
    uint64_t llc_bank_free[HIERARCHY_MAX_LLC_BANKS];
    struct fill fills[FILLS]; /* the latest lines from DRAM, which may not have arrived yet */
    uint64_t counters[SINK_MAX_CORES][SINK_COUNTERS];
};

struct hierarchy *hierarchy_create(const struct hierarchy_settings *settings, struct error *error) {
    struct hierarchy *hierarchy = g_new0(struct hierarchy, 1);
    hierarchy->hit_cycles = settings->llc_latency - HIERARCHY_CORE_CYCLES;
    hierarchy->miss_cycles = settings->dram_latency - HIERARCHY_CORE_CYCLES;
    hierarchy->llc_banks = settings->llc_banks;
    dram_init(&hierarchy->dram, settings->dram_banks, settings->dram_bank_cycles,
              (double)settings->dram_bandwidth / (double)settings->frequency);
    if (llc_init(&hierarchy->llc, settings->llc_size, settings->llc_ways, error)) return hierarchy;
    g_free(hierarchy);
    return NULL;
}

void hierarchy_destroy(struct hierarchy *hierarchy) {
    if (!hierarchy) return;
    llc_clear(&hierarchy->llc);
    g_free(hierarchy);
}

static void evict(struct hierarchy *hierarchy, unsigned core, struct llc_outcome outcome,
                  uint64_t now) {
    if (!outcome.evicted_dirty) return;
    hierarchy->counters[core][COUNTER_DRAM_WRITES]++;
    dram_access(&hierarchy->dram, outcome.evicted, now);
}

struct service hierarchy_read(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                              uint64_t now) {
    const uint64_t line = address / CORE_LINE_BYTES;
    uint64_t *bank_free = &hierarchy->llc_bank_free[line % hierarchy->llc_banks];
    const uint64_t start = MAX(now, *bank_free);
    *bank_free = start + LLC_BANK_CYCLES;

    uint64_t *counters = hierarchy->counters[core];
    struct fill *fill = &hierarchy->fills[line % FILLS];
    const struct llc_outcome outcome = llc_touch(&hierarchy->llc, address, false);
    counters[COUNTER_LLC_ACCESSES]++;
    if (outcome.hit) {
        const uint64_t ready = start + hierarchy->hit_cycles;
        if (fill->address != address || fill->ready <= ready) return (struct service){ready, false};
    } else {
        const uint64_t queued = dram_access(&hierarchy->dram, address, start);
        *fill = (struct fill){address, start + queued + hierarchy->miss_cycles};
        counters[COUNTER_DRAM_READS]++;
        evict(hierarchy, core, outcome, start);
    }
    counters[COUNTER_LLC_MISSES]++;
    return (struct service){fill->ready, true};
}

void hierarchy_write_back(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                          uint64_t now) {
    evict(hierarchy, core, llc_touch(&hierarchy->llc, address, true), now);
}

void hierarchy_warm(struct hierarchy *hierarchy, uint64_t address, bool write) {
    llc_touch(&hierarchy->llc, address, write);
}

void hierarchy_read_counters(const struct hierarchy *hierarchy, unsigned core,
                             uint64_t counters[SINK_COUNTERS]) {
    for (unsigned counter = TRACE_COUNTERS; counter < SINK_COUNTERS; counter++)
        counters[counter] = hierarchy->counters[core][counter];
}
