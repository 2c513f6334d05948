#include "sim/ideal/chains.h"

#include <string.h>

/* A link's `uses` count the needed links that hang from it, up to ENDS_RUN; a live one has that
 * too. A run is such a link and, above it, those that have one use. */
enum { ENDS_RUN = 2 };

/* Of the links from `first` up to `end`. Its arrays are indexed from the first of them. */
struct compaction {
    struct link *links;
    link_id first, end;
    uint8_t *uses;
    link_id *renumbered; /* of the links that end a run */
};

void chains_init(struct chains *chains) {
    *chains = (struct chains){.links = g_new0(struct link, CHAINS_NURSERY_END),
                              .next = 1,
                              .old_end = CHAINS_NURSERY_END,
                              .old_limit = 2 * (size_t)CHAINS_NURSERY_END,
                              .link_bytes = CHAINS_NURSERY_END * sizeof(struct link),
                              .bags = g_new0(struct bags, 1)};
}

void chains_clear(struct chains *chains) {
    g_free(chains->links);
    g_free(chains->uses.data);
    g_free(chains->renumbered.data);
    bags_clear(chains->bags);
    g_free(chains->bags);
    open_bag_clear(&chains->open);
}

static bool is_inside(struct compaction compaction, link_id id) {
    return id - compaction.first < compaction.end - compaction.first;
}

static link_id renumber(struct compaction compaction, link_id id) {
    return is_inside(compaction, id) ? compaction.renumbered[id - compaction.first] : id;
}

/* The first link from `id` on that ends a run, or the compaction's end. */
static link_id next_run(struct compaction compaction, link_id id) {
    const uint8_t *found =
        memchr(compaction.uses + (id - compaction.first), ENDS_RUN, compaction.end - id);
    return found ? compaction.first + (link_id)(found - compaction.uses) : compaction.end;
}

static void count_uses(struct compaction compaction, const GArray *live) {
    uint8_t *uses = compaction.uses;
    memset(uses, 0, compaction.end - compaction.first);
    for (size_t i = 0; i < live->len; i++) {
        const struct link_span span = g_array_index(live, struct link_span, i);
        for (const link_id *id = span.ids; id < span.ids + span.count; id++)
            if (is_inside(compaction, *id)) uses[*id - compaction.first] = ENDS_RUN;
    }
    for (link_id id = compaction.end; id-- > compaction.first;) {
        if (!uses[id - compaction.first]) continue;
        const link_id parent = compaction.links[id].parent;
        if (!is_inside(compaction, parent)) continue;
        uses[parent - compaction.first] += uses[parent - compaction.first] < ENDS_RUN;
    }
}

static bool continues_run(struct compaction compaction, link_id id) {
    return is_inside(compaction, id) && compaction.uses[id - compaction.first] != ENDS_RUN;
}

/* Makes the link that ends each run stand for all of it. */
static bool merge_runs(struct chains *chains, struct compaction compaction) {
    for (link_id id = compaction.first; (id = next_run(compaction, id)) < compaction.end; id++) {
        struct link *last = &compaction.links[id];
        link_id above = last->parent;
        if (!continues_run(compaction, above)) continue;
        bags_pour(chains->bags, last->bag, &chains->open);
        for (; continues_run(compaction, above); above = compaction.links[above].parent)
            bags_pour(chains->bags, compaction.links[above].bag, &chains->open);
        last->parent = above;
        if (!bags_store(chains->bags, &chains->open, &last->bag)) return false;
    }
    return true;
}

/* Packs those links from `to` on, and returns where they end. A parent precedes its children. */
static link_id move_runs(struct compaction compaction, link_id to, const GArray *live) {
    for (link_id id = compaction.first; (id = next_run(compaction, id)) < compaction.end; id++) {
        struct link link = compaction.links[id];
        link.parent = renumber(compaction, link.parent);
        compaction.renumbered[id - compaction.first] = to;
        compaction.links[to++] = link;
    }
    for (size_t i = 0; i < live->len; i++) {
        const struct link_span span = g_array_index(live, struct link_span, i);
        for (link_id *id = span.ids; id < span.ids + span.count; id++)
            *id = renumber(compaction, *id);
    }
    return to;
}

/* What is left of the links from `first` up to `end` goes to `to`, and ends the old links. */
static bool compact(struct chains *chains, link_id first, link_id end, link_id to,
                    const GArray *live) {
    if (!scratch_reserve(&chains->uses, end - first) ||
        !scratch_reserve(&chains->renumbered, (end - first) * sizeof(link_id)))
        return false;
    const struct compaction compaction = {chains->links, first, end, chains->uses.data,
                                          chains->renumbered.data};
    count_uses(compaction, live);
    if (!merge_runs(chains, compaction)) return false;
    chains->old_end = move_runs(compaction, to, live);
    return true;
}

bool chains_compact_nursery(struct chains *chains, const GArray *live, size_t site_count) {
    const size_t most = chains->old_end + chains->next;
    struct scratch links = {chains->links, chains->link_bytes};
    if (most > UINT32_MAX || !scratch_reserve(&links, most * sizeof(struct link))) return false;
    chains->links = links.data;
    chains->link_bytes = links.bytes;
    open_bag_reserve(&chains->open, site_count);
    if (!compact(chains, 1, chains->next, chains->old_end, live)) return false;
    chains->next = 1;
    return true;
}

static bool drop_unused_bags(struct chains *chains) {
    struct bags *from = chains->bags;
    bool moved = true;
    chains->bags = g_new0(struct bags, 1);
    for (size_t id = CHAINS_NURSERY_END; moved && id < chains->old_end; id++)
        moved = bags_move(chains->bags, from, &chains->links[id].bag);
    bags_clear(from);
    g_free(from);
    return moved;
}

static size_t old_size(const struct chains *chains) {
    return chains->old_end + chains->bags->cell_count;
}

bool chains_old_are_due(const struct chains *chains) {
    return old_size(chains) > chains->old_limit;
}

bool chains_compact_old(struct chains *chains, const GArray *live) {
    if (!compact(chains, CHAINS_NURSERY_END, chains->old_end, CHAINS_NURSERY_END, live) ||
        !drop_unused_bags(chains))
        return false;

    /* Enough new links to pay for the next pass over these and over the live values. */
    size_t values = 0;
    for (size_t i = 0; i < live->len; i++) values += g_array_index(live, struct link_span, i).count;
    chains->old_limit = 2 * old_size(chains) + values / 4;
    return true;
}

const uint64_t *chains_count(struct chains *chains, link_id last, size_t site_count) {
    open_bag_reserve(&chains->open, site_count);
    for (link_id id = last; id; id = chains->links[id].parent)
        bags_pour(chains->bags, chains->links[id].bag, &chains->open);
    return chains->open.counts;
}
