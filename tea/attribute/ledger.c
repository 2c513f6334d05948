#include "tea/attribute/ledger.h"

enum { MAX_CONFLICTS = 1 << 13 };

const struct ledger_table LEDGER_TABLES[] = {
    {offsetof(struct ledger, cells), CELL_VALUES, LEDGER_PATH},
    {offsetof(struct ledger, samples), 1, LEDGER_PATH},
    {offsetof(struct ledger, contention), CONTENTION_CAUSES, LEDGER_PATH},
    {offsetof(struct ledger, calls), 1, LEDGER_PATH},
    {offsetof(struct ledger, states), 1, LEDGER_STATE},
    {offsetof(struct ledger, conflicts), CONFLICT_VALUES, LEDGER_LINE},
    {offsetof(struct ledger, data), DATA_VALUES, LEDGER_DATUM},
    {offsetof(struct ledger, slots), SLOTS_VALUES, LEDGER_NONE},
    {offsetof(struct ledger, dependences), DEPENDENCE_VALUES, LEDGER_SITE},
    {offsetof(struct ledger, vectors), VECTORS_VALUES, LEDGER_NONE},
    {0},
};

_Static_assert(G_N_ELEMENTS(LEDGER_TABLES) - 1 ==
                   offsetof(struct ledger, call_hints) / sizeof(struct tally),
               "every tally is listed");

struct ledger ledger_new(void) {
    struct ledger ledger = {0};
    for (const struct ledger_table *table = LEDGER_TABLES; table->values; table++)
        *ledger_tally(&ledger, table) = tally_new(table->values);
    return ledger;
}

void ledger_clear(struct ledger *ledger) {
    for (const struct ledger_table *table = LEDGER_TABLES; table->values; table++)
        tally_clear(ledger_tally(ledger, table));
}

void ledger_sample(struct ledger *ledger, unsigned period, enum profile_source source,
                   struct place place, unsigned signature, uint64_t weight) {
    if (weight == 0) return;
    const unsigned sampler = period * (PROFILE_SOURCES - 1) + source;
    const unsigned seen = signature & profile_source_events(source);
    *tally_at(&ledger->samples, ledger_key(place, sampler, seen)) += weight;
}

uint64_t *ledger_data(struct ledger *ledger, struct place place, unsigned signature) {
    place.path = place.datum;
    return tally_at(&ledger->data, ledger_key(place, 0, signature));
}

void ledger_count_call(struct ledger *ledger, struct place place) {
    uint32_t *hint = &ledger->call_hints[place.path % CALL_TREE_HINTS];
    ++*tally_values(&ledger->calls,
                    tally_intern_again(&ledger->calls, ledger_key(place, 0, 0), hint));
}

static bool costs_more(struct tally_key *key, const uint64_t *values, const void *floor) {
    (void)key;
    return values[CONFLICT_CYCLES] > *(const uint64_t *)floor;
}

void ledger_conflict(struct ledger *ledger, struct place place, uint64_t line, uint64_t cycles) {
    if (ledger->conflicts.count >= MAX_CONFLICTS) {
        for (uint64_t floor = 16; ledger->conflicts.count > MAX_CONFLICTS / 2; floor *= 2) {
            tally_rebuild(&ledger->conflicts, costs_more, &floor);
        }
    }
    uint64_t *values = tally_at(&ledger->conflicts,
                                (struct tally_key){line, (uint64_t)place.lane << 32 | place.site});
    values[CONFLICT_MISSES]++;
    values[CONFLICT_CYCLES] += cycles;
}

double *ledger_path_shares(const struct ledger *ledger, const struct call_tree *tree) {
    double *shares = g_new0(double, tree->nodes->len), total = 1;
    for (uint32_t i = 0; i < ledger->cells.count; i++) {
        const struct place place = ledger_key_place(tally_key(&ledger->cells, i));
        const double weight = (double)tally_values(&ledger->cells, i)[CELL_WEIGHT];
        if (place.site != SITE_IDLE) total += weight;
        if (place.path != PROFILE_NONE) shares[place.path] += weight;
    }
    for (uint32_t path = 0; path < tree->nodes->len; path++) shares[path] /= total;
    return shares;
}

static bool move_path(struct tally_key *key, const uint64_t *values, const void *moves) {
    (void)values;
    struct place place = ledger_key_place(*key);
    place.path = call_tree_moved(moves, place.path);
    *key = ledger_key(place, ledger_key_sampler(*key), ledger_key_signature(*key));
    return true;
}

void ledger_renumber(struct ledger *ledger, const uint32_t *moves) {
    for (const struct ledger_table *table = LEDGER_TABLES; table->values; table++)
        if (table->context == LEDGER_PATH)
            tally_rebuild(ledger_tally(ledger, table), move_path, moves);
}
