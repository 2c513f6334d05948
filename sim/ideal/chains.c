#include "sim/ideal/chains.h"

#include <string.h>

/* A link's `uses` count the needed links that hang from it, up to ENDS_RUN; a live one has that
 * too. A run is such a link and, above it, those that have one use. */
enum { ENDS_RUN = 2 };

/* Of the links from `first` up to `end`. Its arrays are indexed from the first of them, or from the
 * first copy. */
struct compaction {
    const struct link *links;
    link_id first, end;
    uint8_t *uses;
    link_id *renumbered; /* of the links that end a run */
    struct link *copies;
    link_id first_copy, copy_count;
    link_id *last_of_site; /* a guess at each site's copy, which may be left from earlier */
};

void chains_init(struct chains *chains) {
    *chains = (struct chains){.links = g_new0(struct link, CHAINS_NURSERY_END),
                              .next = 1,
                              .old_end = CHAINS_NURSERY_END,
                              .old_limit = 2 * (size_t)CHAINS_NURSERY_END,
                              .link_bytes = CHAINS_NURSERY_END * sizeof(struct link)};
}

void chains_clear(struct chains *chains) {
    g_free(chains->links);
    g_free(chains->uses.data);
    g_free(chains->renumbered.data);
    g_free(chains->last_of_site.data);
    g_free(chains->copies.data);
}

/* What it adds is not set, and so takes no memory until it is used. */
static bool reserve(struct scratch *scratch, size_t bytes) {
    if (bytes <= scratch->bytes) return true;
    void *data = g_try_realloc(scratch->data, bytes + bytes / 4);
    if (!data) return false;
    *scratch = (struct scratch){data, bytes + bytes / 4};
    return true;
}

static bool is_inside(const struct compaction *compaction, link_id id) {
    return id - compaction->first < compaction->end - compaction->first;
}

static link_id renumber(const struct compaction *compaction, link_id id) {
    return is_inside(compaction, id) ? compaction->renumbered[id - compaction->first] : id;
}

static void count_uses(struct compaction compaction, const GArray *live) {
    uint8_t *uses = compaction.uses;
    memset(uses, 0, compaction.end - compaction.first);
    for (size_t i = 0; i < live->len; i++) {
        const struct link_span span = g_array_index(live, struct link_span, i);
        for (const link_id *id = span.ids; id < span.ids + span.count; id++)
            if (is_inside(&compaction, *id)) uses[*id - compaction.first] = ENDS_RUN;
    }
    for (link_id id = compaction.end; id-- > compaction.first;) {
        if (!uses[id - compaction.first]) continue;
        const link_id parent = compaction.links[id].parent;
        if (!is_inside(&compaction, parent)) continue;
        uses[parent - compaction.first] += uses[parent - compaction.first] < ENDS_RUN;
    }
}

/* Copies a run as one link for each of its sites. The last of them takes the place of `end`. */
static inline void copy_run(struct compaction *compaction, link_id end) {
    struct link *copies = compaction->copies;
    const link_id first = compaction->copy_count;
    link_id id = end, count = first;
    do {
        const struct link *link = &compaction->links[id];
        link_id copy = compaction->last_of_site[link->site];
        if (copy < first || copy >= count || copies[copy].site != link->site) {
            compaction->last_of_site[link->site] = copy = count++;
            copies[copy] =
                (struct link){.site = link->site, .parent = compaction->first_copy + copy - 1};
        }
        copies[copy].count += link->count;
        id = link->parent;
    } while (is_inside(compaction, id) && compaction->uses[id - compaction->first] != ENDS_RUN);

    copies[first].parent = renumber(compaction, id);
    copies[count - 1].ready = compaction->links[end].ready;
    copies[count - 1].own_ready = compaction->links[end].own_ready;
    compaction->renumbered[end - compaction->first] = compaction->first_copy + count - 1;
    compaction->copy_count = count;
}

static bool reserve_tables(struct chains *chains, size_t link_count, size_t site_count) {
    const size_t site_bytes = chains->last_of_site.bytes;
    if (!reserve(&chains->uses, link_count) ||
        !reserve(&chains->renumbered, link_count * sizeof(link_id)) ||
        !reserve(&chains->last_of_site, site_count * sizeof(link_id)))
        return false;
    if (chains->last_of_site.bytes > site_bytes)
        memset(chains->last_of_site.data, 0, chains->last_of_site.bytes);
    return true;
}

/* Returns the number of copies. */
static size_t compact(const struct chains *chains, struct compaction compaction,
                      const GArray *live) {
    compaction.links = chains->links;
    compaction.uses = chains->uses.data;
    compaction.renumbered = chains->renumbered.data;
    compaction.last_of_site = chains->last_of_site.data;
    count_uses(compaction, live);
    for (link_id id = compaction.first; id < compaction.end; id++)
        if (compaction.uses[id - compaction.first] == ENDS_RUN) copy_run(&compaction, id);
    for (size_t i = 0; i < live->len; i++) {
        const struct link_span span = g_array_index(live, struct link_span, i);
        for (link_id *id = span.ids; id < span.ids + span.count; id++)
            if (is_inside(&compaction, *id)) *id = renumber(&compaction, *id);
    }
    return compaction.copy_count;
}

bool chains_compact_nursery(struct chains *chains, const GArray *live, size_t site_count) {
    const size_t most = chains->old_end + chains->next;
    struct scratch links = {chains->links, chains->link_bytes};
    if (most > UINT32_MAX || !reserve_tables(chains, chains->next, site_count) ||
        !reserve(&links, most * sizeof(struct link)))
        return false;
    chains->links = links.data;
    chains->link_bytes = links.bytes;

    const struct compaction nursery = {.first = 1,
                                       .end = chains->next,
                                       .copies = chains->links + chains->old_end,
                                       .first_copy = chains->old_end};
    chains->old_end += compact(chains, nursery, live);
    chains->next = 1;
    return true;
}

bool chains_compact_old(struct chains *chains, const GArray *live, size_t site_count) {
    size_t count = chains->old_end - CHAINS_NURSERY_END, values = 0;
    if (!reserve_tables(chains, count, site_count) ||
        !reserve(&chains->copies, count * sizeof(struct link)))
        return false;

    const struct compaction old = {.first = CHAINS_NURSERY_END,
                                   .end = chains->old_end,
                                   .copies = chains->copies.data,
                                   .first_copy = CHAINS_NURSERY_END};
    count = compact(chains, old, live);
    memcpy(chains->links + CHAINS_NURSERY_END, old.copies, count * sizeof(struct link));
    chains->old_end = CHAINS_NURSERY_END + count;

    /* Enough new links to pay for the next pass over these and over the live values. */
    for (size_t i = 0; i < live->len; i++) values += g_array_index(live, struct link_span, i).count;
    chains->old_limit = 2 * chains->old_end + values / 4;
    return true;
}
