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
    double exact;
    uint64_t given;
};

static inline uint64_t rounding_take(struct rounding *rounding, double value) {
    /* Added to a total near a half, a whole number could gain one. */
    if (value == floor(value) && value < 0x1p53) return (uint64_t)value;
    uint64_t before = rounding->given;
    rounding->exact += value;
    rounding->given = (uint64_t)round(fmin(rounding->exact, 0x1p62));
    return rounding->given - before;
}

/* Gives each row of a sampler that is in the scope, unless all of its costs round to 0. A row's
 * cycles are off by less than one, and the total is exact. Only golden counts instructions. */
void costs_visit(const struct scope *scope, const struct profile_sampler *sampler,
                 void (*visit)(void *context, const struct profile_row *, const struct costs *),
                 void *context);

void costs_add(struct costs *sum, const struct costs *costs);

#endif
