/* Golden's stacks over time. */
#ifndef TEASIM_TEA_ANALYSIS_TIMELINE_H
#define TEASIM_TEA_ANALYSIS_TIMELINE_H

#include "tea/analysis/scope.h"
#include "tea/analysis/stack.h"

#include <glib.h>

/* A slice of one core's time, scaled to the whole run if that was sampled. */
struct moment {
    const struct profile_slice *slice;
    double start, cycles, instructions;
    double watts;
    struct stack stack;
};

/* A new array of struct moment, by core and then time. It covers whole cores: each one on which
 * anything in the scope ran. */
GArray *timeline_of(const struct scope *scope);

#endif
