/* Shrinks the ledger by forgetting which of a function's instructions ran under which cold path.
 *
 * A function with I instructions that runs under P paths can have I x P cells for each signature.
 * Pooling deals the same cycles out afresh, to fewer than I + P cells. Each instruction keeps its
 * weight and its counts exactly, and each path the function's weight under it. */
#ifndef TEASIM_TEA_ATTRIBUTE_POOLING_H
#define TEASIM_TEA_ATTRIBUTE_POOLING_H

#include "tea/attribute/ledger.h"

/* Leaves alone the cells of the paths flagged in `detailed`, and those with contention. */
void ledger_pool(struct ledger *ledger, const struct code *code, const bool *detailed);

#endif
