/* The call paths met so far, as a tree of call sites. PROFILE_NONE is the empty path. */
#ifndef TEASIM_TEA_ATTRIBUTE_CALL_TREE_H
#define TEASIM_TEA_ATTRIBUTE_CALL_TREE_H

#include "tea/attribute/code.h"

struct call_node {
    uint32_t parent; /* lower-numbered */
    uint32_t site, function;
    uint16_t depth;
    uint16_t distinct; /* functions on the path */
};

enum { CALL_TREE_HINTS = 1024 };

struct call_tree {
    GArray *nodes;
    struct tally numbers;                 /* of nodes, by parent and site */
    struct tally calls;                   /* the results of call_tree_call() */
    uint32_t call_hints[CALL_TREE_HINTS]; /* entries of that, by a hash of their keys */
    bool truncated;                       /* some path ends in SITE_TRUNCATED */
};

struct call_tree call_tree_new(void);
void call_tree_clear(struct call_tree *tree);

static inline const struct call_node *call_tree_node(const struct call_tree *tree, uint32_t path) {
    return &g_array_index(tree->nodes, struct call_node, path);
}

/* The path of whatever `site`, in `function`, calls while it runs under `path`.
 *
 * Recursion is folded: where the path since an earlier frame of the same function holds no new
 * function, it is cut back to that frame. That keeps each function's inclusive cost exact, and
 * invents no call. */
uint32_t call_tree_call(struct call_tree *tree, uint32_t path, uint32_t site, uint32_t function);

/* Each node that is not `kept` merges into a SITE_TRUNCATED node under the nearest that is. A kept
 * node's parent must be kept. Returns each old node's new number, to be freed with g_free(). */
uint32_t *call_tree_prune(struct call_tree *tree, const bool *kept);

static inline uint32_t call_tree_moved(const uint32_t *moves, uint32_t path) {
    return path == PROFILE_NONE ? path : moves[path];
}

#endif
