/* The live allocations of one process. Its memory grows with their number. */
#ifndef TEASIM_TEA_ATTRIBUTE_BLOCKS_H
#define TEASIM_TEA_ATTRIBUTE_BLOCKS_H

#include <stdint.h>

/* What all the blocks of one allocation site amount to. It must outlive them. */
struct footprint {
    uint32_t datum;
    uint64_t live, peak; /* bytes */
};

struct block {
    uint64_t start, end;
    struct footprint *footprint;
};

struct blocks;

struct blocks *blocks_create(void);
struct blocks *blocks_copy(const struct blocks *blocks);
void blocks_destroy(struct blocks *blocks);

/* A block takes the place of whatever it overlaps, as when an allocator hands out part of a mapping
 * that it has made. */
void blocks_add(struct blocks *blocks, struct block block);
void blocks_remove(struct blocks *blocks, uint64_t start, uint64_t end);
void blocks_drop(struct blocks *blocks, struct block *block); /* one that has been found */

/* The block that holds an address, or NULL. It is valid until the next change. */
struct block *blocks_find(const struct blocks *blocks, uint64_t address);

#endif
