/* For each executed instruction, the chain of instructions that it had to wait for.
 *
 * The chains form a tree, which grows by a link an instruction. Compacting drops the links that
 * lead to no live value, and merges the others wherever the tree does not fork. So its size follows
 * the number of live values, and yet counts along a chain stay exact.
 *
 * As in a generational garbage collector, new links fill a small nursery, which is compacted often
 * and cheaply. The old links that survive that are compacted once they have doubled. */
#ifndef TEASIM_SIM_IDEAL_CHAINS_H
#define TEASIM_SIM_IDEAL_CHAINS_H

#include "sim/ideal/bags.h"

/* Link 0 is the tree's root: it stands for whatever is there from the start. The nursery's follow,
 * so until the first compaction link n is the nth instruction. */
typedef uint32_t link_id;

enum { CHAINS_NURSERY_END = 10240 };

struct link {
    uint64_t ready;     /* the cycle in which its result can be used */
    uint64_t own_ready; /* the same on the clock that times each visit to a function alone */
    bag_id bag;         /* the instructions that it stands for; the times are the last one's */
    link_id parent;
};

struct chains {
    struct link *links;
    link_id next;      /* in the nursery */
    size_t old_end;    /* the old links start at CHAINS_NURSERY_END */
    size_t old_limit;  /* for those and their bags, past which they are due for compaction */
    size_t link_bytes; /* allocated */
    struct bags *bags;
    struct open_bag open;
    struct scratch uses, renumbered; /* kept from one compaction to the next */
};

void chains_init(struct chains *chains);
void chains_clear(struct chains *chains);

/* An array that holds live values' links. */
struct link_span {
    link_id *ids;
    size_t count;
};

/* Each renumbers the links in `live`, a GArray of spans, and returns false if the host has too
 * little memory; then only chains_clear() may follow. Every site is below `site_count`.
 *
 * The first empties the nursery; its spans need cover only what refers to that, and may overlap.
 * The second needs an empty nursery, and every live value once. */
bool chains_compact_nursery(struct chains *chains, const GArray *live, size_t site_count);
bool chains_compact_old(struct chains *chains, const GArray *live);

bool chains_old_are_due(const struct chains *chains);

/* How often each site ran along the chain that ends with `last`. Call it once, at the end. */
const uint64_t *chains_count(struct chains *chains, link_id last, size_t site_count);

#endif
