#include "sim/plan/reordering.h"

#include "base/isa/instruction.h"

#include <glib.h>

enum {
    MISS_CYCLES = 20,
    CLOSE_CYCLES = 2, /* a store that leads by less is often passed, as it waits for a port */
};

/* Beyond the first. */
static const uint8_t MORE_CYCLES[INSTRUCTION_KINDS] = {
    [KIND_MULTIPLY] = 2, [KIND_DIVIDE] = 15, [KIND_FLOAT] = 3, [KIND_FLOAT_DIVIDE] = 15};

/* Returns the instruction's entry of `finishes`. */
static uint64_t *enter(struct reordering *sketch) {
    uint64_t *finish = &sketch->finishes[sketch->oldest];
    sketch->oldest = sketch->oldest + 1 == sketch->rob ? 0 : sketch->oldest + 1;
    const uint64_t now = MAX(sketch->now + (sketch->entered == sketch->width), *finish);
    sketch->entered = now == sketch->now ? sketch->entered + 1 : 1;
    sketch->now = now;
    return finish;
}

static uint64_t *latest_store_near(struct reordering *sketch, uint64_t address) {
    return &sketch->latest_stores[address / sizeof(uint64_t) % REORDERING_SLOTS];
}

static void follow_store(struct reordering *sketch, const struct executed *store) {
    uint64_t cycle = MAX(sketch->now, sketch->ready[store->instruction->rs1]);
    while (sketch->store_cycles[cycle % REORDERING_SLOTS] == cycle) cycle++;
    sketch->store_cycles[cycle % REORDERING_SLOTS] = cycle;
    uint64_t *latest = latest_store_near(sketch, store->address);
    sketch->stores[++sketch->store_count % REORDERING_STORES] =
        (struct sketched_store){store->address, store->address + store->store_size, cycle,
                                MAX(cycle, sketch->ready[store->instruction->rs2]), *latest};
    *latest = sketch->store_count;
}

/* The youngest recent store that a load reads from, or NULL. */
static const struct sketched_store *find_source(struct reordering *sketch,
                                                const struct executed *load) {
    for (uint64_t number = *latest_store_near(sketch, load->address);
         number != 0 && sketch->store_count - number < REORDERING_STORES;) {
        const struct sketched_store *store = &sketch->stores[number % REORDERING_STORES];
        if (load->address < store->end && store->start < load->address + load->load_size)
            return store;
        number = store->previous;
    }
    return NULL;
}

/* Puts `start` off until the load can have its value. */
static bool follow_load(struct reordering *sketch, const struct executed *load, uint64_t *start) {
    sketch->load_cycles += sketch->latest_load != sketch->now;
    sketch->latest_load = sketch->now;
    const struct sketched_store *store = find_source(sketch, load);
    if (!store) return false;
    const bool violates = *start < store->has_address + CLOSE_CYCLES;
    *start = MAX(*start, store->has_both);
    return violates;
}

bool reordering_follow(struct reordering *sketch, const struct executed *executed, bool missed) {
    const struct instruction *instruction = executed->instruction;
    const uint64_t *ready = sketch->ready;
    uint64_t *finish = enter(sketch);
    uint64_t start = MAX(MAX(sketch->now, ready[instruction->rs1]),
                         MAX(ready[instruction->rs2], ready[instruction->rs3]));
    const bool violates = executed->load_size && follow_load(sketch, executed, &start);
    if (executed->store_size) follow_store(sketch, executed);
    const unsigned load_cycles = missed ? MISS_CYCLES : sketch->load_latency;
    *finish = start + (executed->load_size ? load_cycles : 1U + MORE_CYCLES[instruction->kind]);
    if (instruction->rd != REG_ZERO) sketch->ready[instruction->rd] = *finish;
    return violates;
}
