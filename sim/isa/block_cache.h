/* Decoded blocks, by virtual address. A block runs on past conditional branches, and lies within
 * one page. The cache has a fixed size, and starts afresh when it is full. */
#ifndef TEASIM_SIM_ISA_BLOCK_CACHE_H
#define TEASIM_SIM_ISA_BLOCK_CACHE_H

#include "sim/isa/fast_path.h"

#include <glib.h>

enum { BLOCK_MAX_INSTRUCTIONS = 48, BLOCK_BUCKETS = 1 << 14 };

struct block {
    uint64_t pc;
    uint64_t context; /* see block_context() */
    struct block *next_in_bucket, *older;
    uint64_t physical;
    struct slot slots[];
};

struct block_cache {
    struct block *buckets[BLOCK_BUCKETS];
    struct block *newest;
    uint8_t *storage;
    size_t used;
    GHashTable *stops; /* the addresses before which every block ends */
};

void block_cache_init(struct block_cache *cache);
void block_cache_clear(struct block_cache *cache);
void block_cache_flush(struct block_cache *cache);

/* Makes the instruction at `pc` go to execution_run() from now on. */
void block_cache_add_stop(struct block_cache *cache, uint64_t pc);

/* What a block depends on, besides memory, satp and the observer. */
static inline uint64_t block_context(const struct hart_state *hart) {
    return (hart->mstatus & MSTATUS_FS) | hart->mode;
}

static inline size_t block_bucket(uint64_t pc) {
    return pc / 2 % BLOCK_BUCKETS;
}

static inline const struct block *block_cache_find(const struct block_cache *cache, uint64_t pc,
                                                   uint64_t context) {
    const struct block *block = cache->buckets[block_bucket(pc)];
    while (block && (block->pc != pc || block->context != context)) block = block->next_in_bucket;
    return block;
}

/* Decodes the block at `pc`, which may flush all others. Returns NULL if it cannot be fetched. */
const struct block *block_cache_add(struct block_cache *cache, const struct fast_path *path,
                                    const struct hart_state *hart, uint64_t pc);

#endif
