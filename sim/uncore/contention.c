#include "sim/uncore/contention.h"

#include <glib.h>

struct miss {
    uint64_t address;
    uint64_t ready;       /* by the machine's clock */
    struct service alone; /* by the private clock */
    enum contention_cause cause;
};

struct victim {
    struct hierarchy *alone;
    uint64_t lag; /* of the private clock: all the contention so far */
    struct miss misses[CORE_TAGS];
    uint8_t awaited; /* the tag of the present wait */
    struct contention_charge charge;
};

struct contention {
    struct victim victims[SINK_MAX_CORES];
};

struct contention *contention_create(const struct hierarchy_settings *settings, unsigned cores,
                                     struct error *error) {
    struct contention *contention = g_new0(struct contention, 1);
    for (unsigned core = 0; core < cores; core++) {
        contention->victims[core].awaited = TRACE_NO_REQUEST;
        contention->victims[core].alone = hierarchy_create(settings, error);
        if (!contention->victims[core].alone) {
            contention_destroy(contention);
            return NULL;
        }
    }
    return contention;
}

void contention_destroy(struct contention *contention) {
    if (!contention) return;
    for (unsigned core = 0; core < SINK_MAX_CORES; core++)
        hierarchy_destroy(contention->victims[core].alone);
    g_free(contention);
}

void contention_request(struct contention *contention, unsigned core,
                        const struct core_request *request, bool taken, uint64_t now) {
    struct victim *victim = &contention->victims[core];
    struct miss *miss = &victim->misses[request->tag];
    const uint64_t private_now = now - victim->lag;
    *miss = (struct miss){.address = request->address, .ready = UINT64_MAX};
    if (request->kind >= CORE_READ_DEVICE) {
        miss->alone.ready = UINT64_MAX;
    } else if (taken) {
        miss->alone.ready = private_now;
        miss->cause = CONTENTION_COHERENCE;
    } else {
        miss->alone = hierarchy_read(victim->alone, core, request->address, private_now);
        miss->cause = CONTENTION_QUEUEING;
    }
}

void contention_served(struct contention *contention, unsigned core, unsigned tag,
                       struct service service) {
    struct miss *miss = &contention->victims[core].misses[tag];
    miss->ready = service.ready;
    if (miss->cause == CONTENTION_QUEUEING && service.from_dram && !miss->alone.from_dram)
        miss->cause = CONTENTION_EVICTION;
}

void contention_contested(struct contention *contention, unsigned core, unsigned tag,
                          uint64_t until) {
    struct miss *miss = &contention->victims[core].misses[tag];
    miss->ready = until;
    miss->cause = CONTENTION_COHERENCE;
}

void contention_write_back(struct contention *contention, unsigned core, uint64_t address,
                           uint64_t now) {
    struct victim *victim = &contention->victims[core];
    hierarchy_write_back(victim->alone, core, address, now - victim->lag);
}

void contention_warm(struct contention *contention, unsigned core, uint64_t address, bool write) {
    hierarchy_warm(contention->victims[core].alone, address, write);
}

/* Stops the private clock for those cycles of [from, to) in which the miss would be over, alone. */
static void wait_for(struct victim *victim, const struct miss *miss, uint64_t from, uint64_t to) {
    const uint64_t private_from = from - victim->lag;
    const uint64_t cycles = miss->ready > from ? MIN(to, miss->ready) - from : 0;
    const uint64_t own = miss->alone.ready > private_from ? miss->alone.ready - private_from : 0;
    if (cycles <= own) return;
    victim->lag += cycles - own;
    victim->charge.cycles += cycles - own;
    victim->charge.cause = miss->cause;
    victim->charge.address = miss->address;
}

struct contention_charge contention_account(struct contention *contention, unsigned core,
                                            const struct trace_record *record, uint64_t now) {
    struct victim *victim = &contention->victims[core];
    const uint8_t awaited = record->commits ? TRACE_NO_REQUEST : record->blocking_tag;
    struct contention_charge ended = {0};
    if (awaited != victim->awaited) {
        ended = victim->charge;
        victim->charge.cycles = 0;
        victim->awaited = awaited;
    }
    if (awaited < CORE_TAGS) wait_for(victim, &victim->misses[awaited], now, now + record->repeat);
    return ended;
}
