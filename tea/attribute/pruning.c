/* Call paths multiply the cells without limit, but most paths cost next to nothing. So when there
 * are too many, the cold ones are cut short. No cycle leaves its instruction or its signature. */
#include "tea/attribute/recording.h"

/* Each is tried when the one before no longer saves enough. A path is kept if it has had a share of
 * the cycles so far. What is cut still counts for its anchors, the nearest of which it hangs from;
 * but each anchor repeats the cells of all that hangs there, so the anchors must grow fewer. */
static const struct severity {
    double keep_share, anchor_share;
    unsigned anchor_depth;
} severities[] = {
    {1e-5, 1e-5, PROFILE_MAX_PATH_DEPTH},
    {1e-4, 1e-4, PROFILE_MAX_PATH_DEPTH},
    {1e-4, 1e-2, PROFILE_MAX_PATH_DEPTH},
    {1e-3, 1e-2, 16},
    {1e-3, 1e-1, 8},
    {1e-2, 1e-1, 4},
};

static void mark_stack(void *key, void *thread, void *in_use) {
    (void)key;
    call_stack_mark(&((struct recorded_thread *)thread)->stack, in_use);
}

static void renumber_stack(void *key, void *thread, void *moves) {
    (void)key;
    call_stack_renumber(&((struct recorded_thread *)thread)->stack, moves);
}

static enum call_fate *choose_fates(struct recorder *recorder, const struct severity *severity) {
    const struct call_tree *tree = &recorder->tree;
    g_autofree bool *in_use = g_new0(bool, tree->nodes->len);
    g_hash_table_foreach(recorder->threads, mark_stack, in_use);
    g_autofree double *shares = ledger_path_shares(&recorder->ledger, tree);

    enum call_fate *fates = g_new0(enum call_fate, tree->nodes->len);
    for (uint32_t path = tree->nodes->len; path-- > 0;) {
        const struct call_node *node = call_tree_node(tree, path);
        const double share = node->site == SITE_TRUNCATED ? 0 : shares[path];
        if (in_use[path] || share >= severity->keep_share)
            fates[path] = MAX(fates[path], FATE_KEPT);
        if (share >= severity->anchor_share && node->depth <= severity->anchor_depth)
            fates[path] = FATE_ANCHOR;
        if (node->parent != PROFILE_NONE)
            fates[node->parent] = MAX(fates[node->parent], fates[path]);
    }
    return fates;
}

static void prune(struct recorder *recorder) {
    g_autofree enum call_fate *fates = choose_fates(recorder, &severities[recorder->severity]);
    g_autofree uint32_t *moves = call_tree_prune(&recorder->tree, fates);
    ledger_renumber(&recorder->ledger, moves);
    g_hash_table_foreach(recorder->threads, renumber_stack, moves);
    for (unsigned i = 0; i < recorder->options.cores; i++) {
        struct place *last = &recorder->cores[i].attributor->last;
        last->path = call_tree_moved(moves, last->path);
    }
}

void recording_prune(struct recorder *recorder) {
    const size_t target = recorder->max_cells * 3 / 4;
    prune(recorder);
    while (recorder->ledger.cells.count > target &&
           recorder->severity + 1 < G_N_ELEMENTS(severities)) {
        recorder->severity++;
        prune(recorder);
    }
    /* Cells that belong to distinct instructions or threads stay, however short the paths. */
    if (recorder->ledger.cells.count > target)
        recorder->max_cells = recorder->ledger.cells.count * (size_t)4 / 3;
}
