/* A bag says how often each static instruction ran along a stretch of a chain. Loops make the same
 * bags over and over, so equal ones mostly share one copy. */
#ifndef TEASIM_SIM_IDEAL_BAGS_H
#define TEASIM_SIM_IDEAL_BAGS_H

#include "sim/ideal/scratch.h"

#include <stdint.h>

/* A site's number is also the id of the bag that holds it once. Stored bags follow those. */
typedef uint32_t bag_id;

#define BAG_FIRST_STORED (UINT32_C(1) << 31)

enum { BAGS_RECENT = 1 << 14 };

struct bags {
    struct scratch cells; /* each stored bag is a header, and then an entry for each of its sites */
    size_t cell_count;
    bag_id recent[BAGS_RECENT]; /* by hash; 0 for none */
};

/* A bag that is being filled. */
struct open_bag {
    uint64_t *counts; /* by site */
    uint32_t *sites;  /* whose counts are not 0 */
    size_t site_count, capacity;
};

/* Both start as zeros. */
void bags_clear(struct bags *bags);
void open_bag_clear(struct open_bag *open);

/* Makes room in an empty one for every site below `site_count`. */
void open_bag_reserve(struct open_bag *open, size_t site_count);

static inline void open_bag_add(struct open_bag *open, uint32_t site, uint64_t count) {
    open->sites[open->site_count] = site;
    open->site_count += open->counts[site] == 0;
    open->counts[site] += count;
}

void bags_pour_stored(const struct bags *bags, bag_id id, struct open_bag *open);

static inline void bags_pour(const struct bags *bags, bag_id id, struct open_bag *open) {
    if (id < BAG_FIRST_STORED)
        open_bag_add(open, id, 1);
    else
        bags_pour_stored(bags, id, open);
}

/* Each sets `*id` to a bag of `bags`, or returns false if the host has too little memory.
 *
 * The first empties `open` into it. The second takes the bag that `*id` names in `from`, which is
 * then good only for further moves, and shares one copy among them. */
bool bags_store(struct bags *bags, struct open_bag *open, bag_id *id);
bool bags_move(struct bags *bags, struct bags *from, bag_id *id);

#endif
