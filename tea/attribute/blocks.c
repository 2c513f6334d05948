#include "tea/attribute/blocks.h"

#include <glib.h>
#include <stdbool.h>

/* Allocators mostly hand out again what they have just taken back. So a dropped block stays in the
 * tree as a vacancy, which is empty and lies within no other, and the next one there moves in. */
struct blocks {
    GTree *by_start;
    size_t vacancies;
};

enum { SPARE_VACANCIES = 1 << 16 }; /* there may be this many more of them than of blocks */

static int compare_starts(const void *a, const void *b, void *unused G_GNUC_UNUSED) {
    return (GPOINTER_TO_SIZE(a) > GPOINTER_TO_SIZE(b)) -
           (GPOINTER_TO_SIZE(a) < GPOINTER_TO_SIZE(b));
}

static struct block *block_of(GTreeNode *node) {
    return node ? g_tree_node_value(node) : NULL;
}

static bool is_vacant(const struct block *block) {
    return block->start == block->end;
}

static void occupy(struct block *place, struct block block) {
    *place = block;
    block.footprint->live += block.end - block.start;
    block.footprint->peak = MAX(block.footprint->peak, block.footprint->live);
}

static void vacate(struct block *block) {
    block->footprint->live -= block->end - block->start;
    block->end = block->start;
}

static void free_block(void *block) {
    vacate(block);
    g_free(block);
}

struct blocks *blocks_create(void) {
    struct blocks *blocks = g_new0(struct blocks, 1);
    blocks->by_start = g_tree_new_full(compare_starts, NULL, NULL, free_block);
    return blocks;
}

void blocks_destroy(struct blocks *blocks) {
    g_tree_destroy(blocks->by_start);
    g_free(blocks);
}

static void insert(struct blocks *blocks, struct block block) {
    if (block.start >= block.end) return;
    struct block *place = g_new(struct block, 1);
    occupy(place, block);
    g_tree_insert(blocks->by_start, GSIZE_TO_POINTER(block.start), place);
}

static void erase(struct blocks *blocks, const struct block *block) {
    blocks->vacancies -= is_vacant(block);
    g_tree_remove(blocks->by_start, GSIZE_TO_POINTER(block->start));
}

struct blocks *blocks_copy(const struct blocks *blocks) {
    struct blocks *copy = blocks_create();
    for (GTreeNode *node = g_tree_node_first(blocks->by_start); node; node = g_tree_node_next(node))
        insert(copy, *block_of(node));
    return copy;
}

/* The last block or vacancy to start at or below an address, and the next. Either may be NULL. */
struct neighbours {
    struct block *below, *above;
};

static struct neighbours neighbours_of(const struct blocks *blocks, uint64_t address) {
    GTreeNode *above = g_tree_upper_bound(blocks->by_start, GSIZE_TO_POINTER(address));
    GTreeNode *below = above ? g_tree_node_previous(above) : g_tree_node_last(blocks->by_start);
    return (struct neighbours){block_of(below), block_of(above)};
}

struct block *blocks_find(const struct blocks *blocks, uint64_t address) {
    struct block *block = neighbours_of(blocks, address).below;
    return block && address < block->end ? block : NULL;
}

/* The lowest block or vacancy that a range touches, or NULL. */
static const struct block *first_within(struct neighbours around, uint64_t start, uint64_t end) {
    if (around.below && (around.below->start == start || start < around.below->end))
        return around.below;
    return around.above && around.above->start < end ? around.above : NULL;
}

void blocks_remove(struct blocks *blocks, uint64_t start, uint64_t end) {
    while (start < end) {
        const struct block *first = first_within(neighbours_of(blocks, start), start, end);
        if (!first) return;
        const struct block cut = *first;
        erase(blocks, first);
        insert(blocks, (struct block){cut.start, start, cut.footprint});
        insert(blocks, (struct block){end, cut.end, cut.footprint});
    }
}

static void erase_vacancies(struct blocks *blocks) {
    for (struct block *block = block_of(g_tree_node_first(blocks->by_start)), *next; block;
         block = next) {
        next = neighbours_of(blocks, block->start).above;
        if (is_vacant(block)) erase(blocks, block);
    }
}

void blocks_drop(struct blocks *blocks, struct block *block) {
    vacate(block);
    const size_t all = (size_t)g_tree_nnodes(blocks->by_start);
    if (2 * ++blocks->vacancies > all + SPARE_VACANCIES) erase_vacancies(blocks);
}

void blocks_add(struct blocks *blocks, struct block block) {
    if (block.start >= block.end) return;
    const struct neighbours around = neighbours_of(blocks, block.start);
    const bool fits = !around.above || block.end <= around.above->start;
    if (fits && around.below && around.below->start == block.start && is_vacant(around.below)) {
        occupy(around.below, block);
        blocks->vacancies--;
        return;
    }
    if (first_within(around, block.start, block.end)) blocks_remove(blocks, block.start, block.end);
    insert(blocks, block);
}
