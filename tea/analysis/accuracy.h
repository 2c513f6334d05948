/* How close a sampler comes to golden. Errors are shares of the scope's cycles. */
#ifndef TEASIM_TEA_ANALYSIS_ACCURACY_H
#define TEASIM_TEA_ANALYSIS_ACCURACY_H

#include "tea/analysis/breakdown.h"

struct accuracy {
    uint64_t samples;
    double error; /* the cycles given to the wrong place or signature */
    double noise; /* the expected error of an unbiased random sampler with as many samples */
};

/* Scores a sampler against golden reduced to the events that it sees. */
struct accuracy accuracy_of(const struct scope *scope, const struct profile_sampler *sampler,
                            enum grouping by);

/* The error of `sampled`, a breakdown of the same scope and grouping as `golden`. */
double accuracy_error(const struct breakdown *golden, const struct breakdown *sampled);

/* Whether an unbiased sampler's error is too large for chance: its period follows a loop. */
bool accuracy_locked_on(struct accuracy accuracy);

/* E|X/n - p|, where X is binomial(n, p). */
double binomial_deviation(uint64_t n, double p);

#endif
