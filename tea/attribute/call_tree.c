#include "tea/attribute/call_tree.h"

struct call_tree call_tree_new(void) {
    return (struct call_tree){
        .nodes = g_array_new(false, false, sizeof(struct call_node)),
        .numbers = tally_new(0),
        .calls = tally_new(1),
    };
}

void call_tree_clear(struct call_tree *tree) {
    g_array_unref(tree->nodes);
    tally_clear(&tree->numbers);
    tally_clear(&tree->calls);
}

static bool path_holds(const struct call_tree *tree, uint32_t path, uint32_t function) {
    while (path != PROFILE_NONE && call_tree_node(tree, path)->function != function) {
        path = call_tree_node(tree, path)->parent;
    }
    return path != PROFILE_NONE;
}

static uint32_t intern_node(struct call_tree *tree, uint32_t parent, uint32_t site,
                            uint32_t function) {
    const uint32_t number = tally_intern(&tree->numbers, (struct tally_key){parent, site});
    if (number < tree->nodes->len) return number;
    struct call_node node = {parent, site, function, .depth = 1, .distinct = 1};
    if (parent != PROFILE_NONE) {
        const struct call_node *above = call_tree_node(tree, parent);
        node.depth = above->depth + 1;
        node.distinct = above->distinct + !path_holds(tree, parent, function);
    }
    g_array_append_val(tree->nodes, node);
    return number;
}

static uint32_t truncate_below(struct call_tree *tree, uint32_t path) {
    tree->truncated = true;
    if (path != PROFILE_NONE && call_tree_node(tree, path)->site == SITE_TRUNCATED) return path;
    return intern_node(tree, path, SITE_TRUNCATED, SITE_TRUNCATED);
}

/* The path under which a call from `function` belongs. */
static uint32_t fold_recursion(const struct call_tree *tree, uint32_t path, uint32_t function) {
    uint32_t folded = path;
    for (uint32_t at = path; at != PROFILE_NONE; at = call_tree_node(tree, at)->parent) {
        const struct call_node *node = call_tree_node(tree, at);
        if (node->distinct < call_tree_node(tree, path)->distinct) break;
        if (node->function == function) folded = node->parent;
    }
    return folded;
}

static G_GNUC_NO_INLINE uint32_t extend(struct call_tree *tree, uint32_t path, uint32_t site,
                                        uint32_t function) {
    const uint32_t parent = fold_recursion(tree, path, function);
    const bool full =
        parent != PROFILE_NONE && call_tree_node(tree, parent)->depth >= PROFILE_MAX_PATH_DEPTH - 1;
    return full ? truncate_below(tree, parent) : intern_node(tree, parent, site, function);
}

uint32_t call_tree_call(struct call_tree *tree, uint32_t path, uint32_t site, uint32_t function) {
    const uint32_t known = tree->calls.count;
    uint32_t *hint = &tree->call_hints[(site + 37 * path) % CALL_TREE_HINTS];
    const uint32_t entry = tally_intern_again(&tree->calls, (struct tally_key){path, site}, hint);
    if (entry == known) *tally_values(&tree->calls, entry) = extend(tree, path, site, function);
    return (uint32_t)*tally_values(&tree->calls, entry);
}

uint32_t *call_tree_prune(struct call_tree *tree, const bool *kept) {
    struct call_tree pruned = call_tree_new();
    pruned.truncated = tree->truncated;
    uint32_t *moves = g_new(uint32_t, tree->nodes->len);
    for (uint32_t i = 0; i < tree->nodes->len; i++) {
        const struct call_node *node = call_tree_node(tree, i);
        const uint32_t parent = call_tree_moved(moves, node->parent);
        moves[i] = kept[i] ? intern_node(&pruned, parent, node->site, node->function)
                           : truncate_below(&pruned, parent);
    }
    call_tree_clear(tree);
    *tree = pruned;
    return moves;
}
