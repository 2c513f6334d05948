/* Splits a folded region where its samples start to come from other code, or to meet other events.
 */
#ifndef TEASIM_TEA_ANALYSIS_PHASES_H
#define TEASIM_TEA_ANALYSIS_PHASES_H

#include <stddef.h>

enum {
    PHASE_GRID = 400,     /* boundaries lie at multiples of its inverse */
    PHASE_MIN_STEPS = 12, /* 3% of the region */
    MAX_PHASES = PHASE_GRID / PHASE_MIN_STEPS,
};

enum phase_trait { TRAIT_CODE, TRAIT_CAUSE, PHASE_TRAITS };

struct phase_sample {
    double x;                      /* from 0 up to 1 */
    unsigned traits[PHASE_TRAITS]; /* small numbers, which mean nothing but equal or not */
};

/* `samples` are in order of x, and there is at least one. Returns the number of phases, and gives
 * each one's end. The last is 1. */
size_t phases_find(const struct phase_sample *samples, size_t count, double ends[MAX_PHASES]);

#endif
