#include "sim/ideal/bags.h"

#include <string.h>

union cell {
    struct header {
        uint64_t hash;
        uint32_t length;
        bag_id moved; /* its id after bags_move(), or 0 */
    } header;
    struct entry {
        uint64_t count;
        uint32_t site;
    } entry;
};

void bags_clear(struct bags *bags) {
    g_free(bags->cells.data);
}

void open_bag_clear(struct open_bag *open) {
    g_free(open->counts);
    g_free(open->sites);
}

void open_bag_reserve(struct open_bag *open, size_t site_count) {
    if (site_count < open->capacity) return;
    open_bag_clear(open);
    open->capacity = 2 * site_count + 1;
    open->counts = g_new0(uint64_t, open->capacity);
    open->sites = g_new(uint32_t, open->capacity);
}

static union cell *cells_of(const struct bags *bags, bag_id id) {
    return (union cell *)bags->cells.data + (id - BAG_FIRST_STORED);
}

void bags_pour_stored(const struct bags *bags, bag_id id, struct open_bag *open) {
    const union cell *cells = cells_of(bags, id);
    for (size_t i = 1; i <= cells->header.length; i++)
        open_bag_add(open, cells[i].entry.site, cells[i].entry.count);
}

/* It does not depend on the order of the sites. */
static uint64_t hash_of(const struct open_bag *open) {
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    uint64_t hash = 0;
    for (size_t i = 0; i < open->site_count; i++) {
        const uint64_t mixed = (open->sites[i] + 1) * odd;
        hash += open->counts[open->sites[i]] * (mixed ^ mixed >> 32);
    }
    return hash * odd;
}

static bag_id *recent_of(struct bags *bags, uint64_t hash) {
    return &bags->recent[(hash >> 32) % BAGS_RECENT];
}

static bool holds_the_same(const union cell *cells, struct header header,
                           const struct open_bag *open) {
    if (cells->header.hash != header.hash || cells->header.length != header.length) return false;
    for (size_t i = 1; i <= header.length; i++)
        if (open->counts[cells[i].entry.site] != cells[i].entry.count) return false;
    return true;
}

/* Returns the cells of a new bag, with its entries yet to be set; or NULL. */
static union cell *append(struct bags *bags, struct header header, bag_id *id) {
    const size_t end = bags->cell_count + 1 + header.length;
    if (end > UINT32_MAX - BAG_FIRST_STORED ||
        !scratch_reserve(&bags->cells, end * sizeof(union cell)))
        return NULL;
    *id = *recent_of(bags, header.hash) = BAG_FIRST_STORED + bags->cell_count;
    bags->cell_count = end;
    union cell *cells = cells_of(bags, *id);
    cells->header = header;
    return cells;
}

bool bags_store(struct bags *bags, struct open_bag *open, bag_id *id) {
    const struct header header = {.hash = hash_of(open), .length = open->site_count};
    *id = *recent_of(bags, header.hash);
    if (!*id || !holds_the_same(cells_of(bags, *id), header, open)) {
        union cell *cells = append(bags, header, id);
        if (!cells) return false;
        for (size_t i = 0; i < header.length; i++)
            cells[i + 1].entry = (struct entry){open->counts[open->sites[i]], open->sites[i]};
    }
    for (size_t i = 0; i < header.length; i++) open->counts[open->sites[i]] = 0;
    open->site_count = 0;
    return true;
}

bool bags_move(struct bags *bags, struct bags *from, bag_id *id) {
    if (*id < BAG_FIRST_STORED) return true;
    union cell *old = cells_of(from, *id);
    if (!old->header.moved) {
        union cell *cells = append(bags, old->header, &old->header.moved);
        if (!cells) return false;
        memcpy(cells + 1, old + 1, old->header.length * sizeof *cells);
    }
    *id = old->header.moved;
    return true;
}
