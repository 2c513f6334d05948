/* Folds the samples from many calls of the --region function onto one synthetic call.
 * docs/folding.md gives the method. A position in the region runs from 0 to 1. */
#ifndef TEASIM_TEA_ANALYSIS_FOLD_H
#define TEASIM_TEA_ANALYSIS_FOLD_H

#include "tea/analysis/curve.h"
#include "tea/analysis/phases.h"
#include "tea/analysis/scope.h"
#include "tea/analysis/stack.h"

#include <glib.h>

enum { FOLD_MIN_INSTANCES = 10, FOLD_MIN_SAMPLES = 30, FOLD_PHASE_LINES = 4 };

enum fold_quantity {
    FOLD_INSTRUCTIONS,
    FOLD_JOULES,
    FOLD_BRANCH_MISSES,
    FOLD_L1D_MISSES,
    FOLD_DTLB_MISSES,
    FOLD_LLC_MISSES,
    FOLD_QUANTITIES
};

/* How much of a quantity has passed by each position, as a part of `total`. */
struct fold_curve {
    double total; /* of the mean instance */
    double folded[CURVE_POINTS];
    double exact[PROFILE_CURVE_STEPS + 1];
    double error; /* the largest gap between the two; NAN if either is unknown */
};

struct fold_phase {
    double from, to;
    struct stack stack; /* in cycles of the mean instance */
    /* Its busiest source lines, each by one of its instructions; without lines, its functions. */
    struct fold_line {
        uint32_t instruction;
        double share;
    } lines[FOLD_PHASE_LINES];
    size_t line_count;
};

/* One thread's. */
struct fold {
    const struct profile *profile;
    uint32_t thread;
    char *problem; /* why it cannot be folded, and the cure; then what follows is incomplete */
    size_t instances, outliers;
    double cycles;   /* of the mean instance */
    GArray *samples; /* in order of position; fold.c's own */
    struct fold_curve curves[FOLD_QUANTITIES];
    struct fold_phase phases[MAX_PHASES];
    size_t phase_count;
};

/* A new array with a struct fold * for each thread in the scope that finished a call. Returns NULL
 * and fills `error` if there is none. */
GPtrArray *folds_of(const struct scope *scope, struct error *error);

/* How much of a quantity the mean instance has between two positions. */
double fold_amount(const struct fold *fold, enum fold_quantity quantity, double from, double to);

/* Likewise from the exact curve, in the step that starts at `step` / PROFILE_CURVE_STEPS. */
double fold_exact_amount(const struct fold *fold, enum fold_quantity quantity, unsigned step);

/* The cycles of the mean instance between two positions, split as the samples there are. It is
 * empty if none is. Free with stack_clear(). */
struct stack fold_stack(const struct fold *fold, double from, double to);

#endif
