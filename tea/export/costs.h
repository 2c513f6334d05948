/* The columns that callgrind and pprof get, as the whole numbers that they need. */
#ifndef TEASIM_TEA_EXPORT_COSTS_H
#define TEASIM_TEA_EXPORT_COSTS_H

#include "tea/analysis/scope.h"
#include "tea/events/events.h"

#include <math.h>

/* After these two comes a column for each cause, in cause_at()'s order: the cycles of every
 * signature that has it. */
enum { COST_CYCLES, COST_INSTRUCTIONS, COST_FIRST_CAUSE, COSTS = COST_FIRST_CAUSE + CAUSES };

struct costs {
    uint64_t of[COSTS];
};

/* Rounds a series so that its running sum stays within a half of the true one. Starts as zeros. */
struct rounding {
    double owed; /* from -0.5 up to 0.5 */
};

static inline uint64_t rounding_take(struct rounding *rounding, double value) {
    const double whole = floor(value);
    rounding->owed += value - whole;
    const bool rounds_up = rounding->owed >= 0.5;
    rounding->owed -= rounds_up;
    return (uint64_t)fmin(whole, 0x1p62) + rounds_up;
}

/* Gives each row of a sampler that is in the scope, unless all of its costs round to 0. A row's
 * cycles are off by less than one, and the total is exact. Only golden counts instructions. */
void costs_visit(const struct scope *scope, const struct profile_sampler *sampler,
                 void (*visit)(void *context, const struct profile_row *, const struct costs *),
                 void *context);

void costs_add(struct costs *sum, const struct costs *costs);

#endif
