/* Which L1 caches may hold each line of physical memory.
 *
 * Clean lines leave an L1 silently, so this errs on the safe side: a holder may have dropped the
 * line long ago. A core stays a holder until it answers an invalidating probe, also after writing
 * the line back, since a load of the line may still be in flight there and have to replay. */
#ifndef TEASIM_SIM_UNCORE_DIRECTORY_H
#define TEASIM_SIM_UNCORE_DIRECTORY_H

#include "sim/core/core.h"
#include "sim/memory/memory.h"

#include <glib.h>

enum {
    DIRECTORY_PAGE_LINES = MEMORY_PAGE_BYTES / CORE_LINE_BYTES,
    DIRECTORY_REGION_BITS = 22,
};

struct directory_page {
    uint64_t exclusive;                    /* lines whose only holder may have them dirty */
    uint64_t locked;                       /* lines that a transaction is collecting */
    uint8_t holders[DIRECTORY_PAGE_LINES]; /* a set of cores, for their L1Ds */
    uint8_t fetchers;                      /* a set of cores, for their L1Is */
    bool listed;                           /* in `exclusive_pages` */
};

/* Starts as zeros, but for `exclusive_pages`. */
struct directory {
    struct directory_page *regions[MEMORY_END >> DIRECTORY_REGION_BITS];
    GArray *exclusive_pages; /* the addresses of pages in which a line has become exclusive */
};

struct directory_line {
    struct directory_page *page;
    uint8_t *holders;
    uint64_t bit; /* in the page's sets of lines */
};

void directory_init(struct directory *directory);
void directory_clear(struct directory *directory);

/* The entry of the line around an address below MEMORY_END. It never moves. */
struct directory_line directory_find(struct directory *directory, uint64_t address);

/* The cores that must be probed before the line may be read, or written. */
static inline unsigned directory_conflicts(struct directory_line line, bool write) {
    return write || line.page->exclusive & line.bit ? *line.holders : 0;
}

void directory_grant(struct directory *directory, uint64_t address, unsigned core, bool exclusive);

/* The core no longer has the line dirty, nor may it write; with `invalidated`, nor has it at all.
 */
void directory_revoke(struct directory *directory, uint64_t address, unsigned core,
                      bool invalidated);

/* Takes a page off `exclusive_pages`, for a caller that will clean it. Returns false if none is
 * left. */
bool directory_take_exclusive_page(struct directory *directory, uint64_t *address);

#endif
