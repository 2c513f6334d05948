/* Call paths multiply the cells without limit, but most paths cost next to nothing. So when there
 * are too many, the cold ones are cut short. No cycle leaves its instruction or its signature. */
#include "tea/attribute/recording.h"

/* A path is cold below a share of the cycles so far, which rises until enough is saved. */
static const double FIRST_SHARE = 1e-5, LAST_SHARE = 1e-2, SHARE_GROWTH = 3;

static void mark_stack(void *key, void *thread, void *hot) {
    (void)key;
    call_stack_mark(&((struct recorded_thread *)thread)->stack, hot);
}

static void renumber_stack(void *key, void *thread, void *moves) {
    (void)key;
    call_stack_renumber(&((struct recorded_thread *)thread)->stack, moves);
}

static void prune_below(struct recorder *recorder, double share) {
    g_autofree bool *hot = g_new0(bool, recorder->tree.nodes->len);
    g_hash_table_foreach(recorder->threads, mark_stack, hot);
    ledger_mark_hot(&recorder->ledger, &recorder->tree, share, hot);

    g_autofree uint32_t *moves = call_tree_prune(&recorder->tree, hot);
    ledger_renumber(&recorder->ledger, moves);
    g_hash_table_foreach(recorder->threads, renumber_stack, moves);
    for (unsigned i = 0; i < recorder->options.cores; i++) {
        struct place *last = &recorder->cores[i].attributor->last;
        last->path = call_tree_moved(moves, last->path);
    }
}

void recording_prune(struct recorder *recorder) {
    const size_t target = recorder->max_cells * 2 / 3;
    double share = FIRST_SHARE;
    do {
        prune_below(recorder, share);
        share *= SHARE_GROWTH;
    } while (share < LAST_SHARE && recorder->ledger.cells.count > target);
    /* Cells that belong to distinct instructions or threads stay, however short the paths. */
    if (recorder->ledger.cells.count > target)
        recorder->max_cells = recorder->ledger.cells.count * 3 / 2;
}
