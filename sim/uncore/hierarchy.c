#include "sim/uncore/hierarchy.h"

#include "sim/memory/memory.h"
#include "sim/uncore/llc.h"
#include "sim/uncore/prefetcher.h"

#include <glib.h>

enum { PREFETCH_DEGREE = 4 }; /* the most prefetches that one request starts */

/* What one core has to itself. */
struct tile {
    struct cache l2;
    struct fills fills;
    struct prefetcher prefetcher;
    uint64_t trained_at; /* the instruction for which warming last prefetched */
    uint64_t counters[SINK_COUNTERS];
};

struct hierarchy {
    bool has_l2, prefetches;
    unsigned l2_cycles;
    unsigned tile_count; /* none from here up has been used */
    struct tile tiles[SINK_MAX_CORES];
    struct llc llc;
};

static bool build(struct hierarchy *hierarchy, const struct hierarchy_settings *settings,
                  struct error *error) {
    hierarchy->has_l2 = settings->l2_size != 0;
    hierarchy->prefetches = settings->prefetch;
    hierarchy->l2_cycles = hierarchy_own_cycles(settings, settings->l2_latency);
    for (unsigned core = 0; core < SINK_MAX_CORES; core++) {
        struct tile *tile = &hierarchy->tiles[core];
        tile->fills.ways = FILLS_MAX_WAYS;
        prefetcher_init(&tile->prefetcher, settings->prefetch_distance);
        if (hierarchy->has_l2 && !cache_init(&tile->l2, settings->l2_size, settings->l2_ways,
                                             settings->scatter_pages, error))
            return false;
    }
    return llc_init(&hierarchy->llc, settings, error);
}

struct hierarchy *hierarchy_create(const struct hierarchy_settings *settings, struct error *error) {
    struct hierarchy *hierarchy = g_new0(struct hierarchy, 1);
    if (build(hierarchy, settings, error)) return hierarchy;
    hierarchy_destroy(hierarchy);
    return NULL;
}

void hierarchy_destroy(struct hierarchy *hierarchy) {
    if (!hierarchy) return;
    for (unsigned core = 0; core < SINK_MAX_CORES; core++) cache_clear(&hierarchy->tiles[core].l2);
    llc_clear(&hierarchy->llc);
    g_free(hierarchy);
}

static struct tile *tile_of(struct hierarchy *hierarchy, unsigned core) {
    hierarchy->tile_count = MAX(hierarchy->tile_count, core + 1);
    return &hierarchy->tiles[core];
}

/* The L2s */

/* Has the other L2s drop a line, or with `keep` only clean it. Returns whether one had it dirty. */
static bool snoop(struct hierarchy *hierarchy, const struct tile *asker, uint64_t address,
                  bool keep) {
    bool dirty = false;
    for (unsigned core = 0; core < hierarchy->tile_count; core++) {
        struct tile *other = &hierarchy->tiles[core];
        if (other != asker) dirty |= cache_give_up(&other->l2, address, keep);
    }
    return dirty;
}

/* The same, where a dirty line goes to the LLC. */
static bool collect(struct hierarchy *hierarchy, struct tile *asker, uint64_t address, bool keep,
                    uint64_t now) {
    const bool dirty = snoop(hierarchy, asker, address, keep);
    if (dirty) llc_write(&hierarchy->llc, address, now, asker->counters);
    return dirty;
}

static void evict(struct hierarchy *hierarchy, struct tile *tile, struct cache_outcome outcome,
                  uint64_t now) {
    if (outcome.evicted_dirty) llc_write(&hierarchy->llc, outcome.evicted, now, tile->counters);
}

static struct lookup read_l2(struct hierarchy *hierarchy, struct tile *tile, uint64_t address,
                             enum line_state state, uint64_t now) {
    const struct cache_outcome outcome = cache_touch(&tile->l2, address, state);
    struct service service;
    if (outcome.was == LINE_ABSENT) {
        const bool from_peer = collect(hierarchy, tile, address, true, now);
        service = llc_read(&hierarchy->llc, address, LINE_CLEAN, now, tile->counters).service;
        service.from_peer = from_peer;
        fills_add(&tile->fills, address, service.ready, service.from_dram);
        evict(hierarchy, tile, outcome, now);
    } else {
        const struct fill fill = fills_find(&tile->fills, address);
        const uint64_t hit = now + hierarchy->l2_cycles;
        service = (struct service){.ready = MAX(fill.ready, hit),
                                   .from_dram = fill.from_dram && fill.ready > hit,
                                   .prefetched = fill.from_dram && outcome.was == LINE_PREFETCHED};
    }
    return (struct lookup){service, outcome.was};
}

/* The first cache behind the L1s, which is the one that prefetches fill. */

static struct lookup read_first(struct hierarchy *hierarchy, struct tile *tile, uint64_t address,
                                enum line_state state, uint64_t now) {
    return hierarchy->has_l2 ? read_l2(hierarchy, tile, address, state, now)
                             : llc_read(&hierarchy->llc, address, state, now, tile->counters);
}

static void prefetch(struct hierarchy *hierarchy, struct tile *tile, uint64_t address,
                     struct prefetch_plan plan, uint64_t now) {
    const struct cache *first = hierarchy->has_l2 ? &tile->l2 : &hierarchy->llc.cache;
    for (unsigned step = 0, started = 0; step < plan.depth && started < PREFETCH_DEGREE; step++) {
        address += (uint64_t)((int64_t)plan.stride * CORE_LINE_BYTES);
        if (!memory_is_ram(address) || dram_is_saturated(&hierarchy->llc.dram, now)) return;
        if (cache_has(first, address)) continue;
        read_first(hierarchy, tile, address, LINE_PREFETCHED, now);
        prefetcher_count_issued(&tile->prefetcher);
        tile->counters[COUNTER_L2_PREFETCHES]++;
        started++;
    }
}

struct service hierarchy_read(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                              uint64_t now) {
    struct tile *tile = tile_of(hierarchy, core);
    const struct lookup lookup = read_first(hierarchy, tile, address, LINE_CLEAN, now);
    if (hierarchy->has_l2) {
        tile->counters[COUNTER_L2_ACCESSES]++;
        tile->counters[COUNTER_L2_MISSES] += lookup.was == LINE_ABSENT;
    }
    if (lookup.was == LINE_PREFETCHED) {
        prefetcher_count_useful(&tile->prefetcher);
        tile->counters[COUNTER_L2_PREFETCHES_USED]++;
    }
    if (hierarchy->prefetches) {
        const bool missed = lookup.was == LINE_ABSENT || lookup.was == LINE_PREFETCHED;
        prefetch(hierarchy, tile, address,
                 prefetcher_observe(&tile->prefetcher, address / CORE_LINE_BYTES, missed), now);
    }
    return lookup.service;
}

void hierarchy_write_back(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                          uint64_t now) {
    struct tile *tile = tile_of(hierarchy, core);
    if (!hierarchy->has_l2) {
        llc_write(&hierarchy->llc, address, now, tile->counters);
        return;
    }
    snoop(hierarchy, tile, address, false);
    evict(hierarchy, tile, cache_touch(&tile->l2, address, LINE_DIRTY), now);
}

void hierarchy_grant(struct hierarchy *hierarchy, unsigned core, uint64_t address, bool for_writing,
                     uint64_t now) {
    struct tile *tile = tile_of(hierarchy, core);
    /* A write-back in answer to the request's own probe has taken the line from this L2. */
    if (hierarchy->has_l2 && collect(hierarchy, tile, address, !for_writing, now))
        evict(hierarchy, tile, cache_touch(&tile->l2, address, LINE_CLEAN), now);
}

/* Warming */

static void warm(struct hierarchy *hierarchy, unsigned core, uint64_t address, bool write,
                 enum channel channel) {
    struct llc *llc = &hierarchy->llc;
    const enum line_state state = write ? LINE_DIRTY : LINE_CLEAN;
    if (!hierarchy->has_l2) {
        llc_warm(llc, address, state, channel);
        return;
    }
    struct tile *tile = tile_of(hierarchy, core);
    const struct cache_outcome outcome = cache_touch(&tile->l2, address, state);
    const bool from_peer = snoop(hierarchy, tile, address, !write);
    if (outcome.was == LINE_ABSENT)
        llc_warm(llc, address, from_peer ? LINE_DIRTY : LINE_CLEAN, channel);
    if (outcome.evicted_dirty) llc_warm(llc, outcome.evicted, LINE_DIRTY, channel);
}

void hierarchy_warm_core(struct hierarchy *hierarchy, unsigned core, uint64_t address, bool write) {
    warm(hierarchy, core, address, write, CHANNEL_IDLE);
}

/* Two instructions count as a cycle, and a line as a read and a write. */
static enum channel take_channel(const struct hierarchy *hierarchy, struct tile *tile,
                                 uint64_t instructions) {
    const double pause = (double)(instructions - tile->trained_at) / 2;
    tile->trained_at = instructions;
    return pause < 2 * hierarchy->llc.dram.line_cycles ? CHANNEL_BUSY : CHANNEL_IDLE;
}

void hierarchy_train(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                     uint64_t instructions) {
    if (!hierarchy->prefetches) return;
    struct tile *tile = tile_of(hierarchy, core);
    struct cache *first = hierarchy->has_l2 ? &tile->l2 : &hierarchy->llc.cache;
    const enum line_state was = cache_state(first, address);
    if (was == LINE_PREFETCHED) prefetcher_count_useful(&tile->prefetcher);
    const struct prefetch_plan plan = prefetcher_observe(
        &tile->prefetcher, address / CORE_LINE_BYTES, was == LINE_ABSENT || was == LINE_PREFETCHED);
    for (unsigned step = 0, started = 0; step < plan.depth && started < PREFETCH_DEGREE; step++) {
        address += (uint64_t)((int64_t)plan.stride * CORE_LINE_BYTES);
        if (!memory_is_ram(address)) return;
        if (cache_has(first, address)) continue;
        warm(hierarchy, core, address, false, take_channel(hierarchy, tile, instructions));
        cache_touch(first, address, LINE_PREFETCHED);
        prefetcher_count_issued(&tile->prefetcher);
        started++;
    }
}

void hierarchy_warm(struct hierarchy *hierarchy, uint64_t address, bool write) {
    hierarchy_warm_core(hierarchy, 0, address, write);
}

void hierarchy_bring_near(struct hierarchy *hierarchy, unsigned core, uint64_t address) {
    if (hierarchy->has_l2 && cache_has(&tile_of(hierarchy, core)->l2, address)) return;
    if (!cache_has(&hierarchy->llc.cache, address))
        llc_warm(&hierarchy->llc, address, LINE_CLEAN, CHANNEL_IDLE);
}

void hierarchy_read_counters(const struct hierarchy *hierarchy, unsigned core,
                             uint64_t counters[SINK_COUNTERS]) {
    for (unsigned counter = COUNTER_LLC_ACCESSES; counter <= COUNTER_DRAM_ACTIVATIONS; counter++)
        counters[counter] = hierarchy->tiles[core].counters[counter];
}
