#include "tea/attribute/pooling.h"

/* A pool is one function's cells that agree in lane, sampler and signature: the low word of their
 * keys. All three tallies have that low word, and the function atop the high one. */
struct pools {
    struct tally sites; /* a cell's values, then the number of the pool's next site */
    struct tally paths; /* weight */
    struct tally heads; /* the number of the pool's first site with weight left */
};

static struct tally_key pool_key(uint32_t function, uint32_t member, uint64_t low) {
    return (struct tally_key){(uint64_t)function << 32 | member, low};
}

static void add_values(uint64_t *sums, const uint64_t *values, unsigned count) {
    for (unsigned i = 0; i < count; i++) sums[i] += values[i];
}

static void pour(struct pools *pools, uint32_t function, struct tally_key key,
                 const uint64_t *values) {
    const struct place place = ledger_key_place(key);
    const uint32_t known = pools->sites.count, next = pools->sites.values - 1;
    const uint32_t site = tally_intern(&pools->sites, pool_key(function, place.site, key.low));
    add_values(tally_values(&pools->sites, site), values, next);
    *tally_at(&pools->paths, pool_key(function, place.path, key.low)) += values[CELL_WEIGHT];
    if (site != known) return;
    uint64_t *head = tally_at(&pools->heads, pool_key(function, 0, key.low));
    tally_values(&pools->sites, site)[next] = *head;
    *head = site;
}

/* Moves `weight` from one cell's values to another's, with as large a part of its counts. */
static void move_part(uint64_t *to, uint64_t *from, unsigned count, uint64_t weight) {
    const uint64_t whole = from[CELL_WEIGHT];
    for (unsigned i = 0; i < count; i++) {
        const uint64_t part = (uint64_t)((unsigned __int128)from[i] * weight / whole);
        to[i] += part;
        from[i] -= part;
    }
}

/* Gives one of the paths its weight, from as few sites as it takes. */
static void deal(struct pools *pools, uint32_t path, struct tally *cells) {
    const struct tally_key key = tally_key(&pools->paths, path);
    uint64_t *head = tally_at(&pools->heads, pool_key(key.high >> 32, 0, key.low));
    for (uint64_t due = *tally_values(&pools->paths, path); due > 0;) {
        uint64_t *left = tally_values(&pools->sites, *head);
        const struct place place = {.lane = ledger_key_place(key).lane,
                                    .path = (uint32_t)key.high,
                                    .site = (uint32_t)tally_key(&pools->sites, *head).high};
        const struct tally_key cell =
            ledger_key(place, ledger_key_sampler(key), ledger_key_signature(key));
        const uint64_t weight = MIN(due, left[CELL_WEIGHT]);
        move_part(tally_at(cells, cell), left, cells->values, weight);
        due -= weight;
        if (left[CELL_WEIGHT] == 0) *head = left[cells->values];
    }
}

static bool stays(const struct ledger *ledger, const bool *detailed, struct tally_key key) {
    const struct place place = ledger_key_place(key);
    uint32_t entry;
    return place.path == PROFILE_NONE || detailed[place.path] ||
           tally_find(&ledger->contention, ledger_key(place, 0, ledger_key_signature(key)), &entry);
}

static void pool_tally(struct tally *cells, const struct ledger *ledger, const struct code *code,
                       const bool *detailed) {
    struct pools pools = {tally_new(cells->values + 1), tally_new(1), tally_new(1)};
    struct tally pooled = tally_new(cells->values);
    for (uint32_t i = 0; i < cells->count; i++) {
        const struct tally_key key = tally_key(cells, i);
        const uint64_t *values = tally_values(cells, i);
        if (values[CELL_WEIGHT] == 0 || stays(ledger, detailed, key)) {
            add_values(tally_at(&pooled, key), values, cells->values);
        } else {
            pour(&pools, code_site(code, ledger_key_place(key).site)->function, key, values);
        }
    }
    tally_clear(cells);
    *cells = pooled;
    for (uint32_t path = 0; path < pools.paths.count; path++) deal(&pools, path, cells);
    tally_clear(&pools.sites);
    tally_clear(&pools.paths);
    tally_clear(&pools.heads);
}

void ledger_pool(struct ledger *ledger, const struct code *code, const bool *detailed) {
    pool_tally(&ledger->cells, ledger, code, detailed);
    pool_tally(&ledger->samples, ledger, code, detailed);
}
