/* The fit that folding draws through its samples. */
#ifndef TEASIM_TEA_ANALYSIS_CURVE_H
#define TEASIM_TEA_ANALYSIS_CURVE_H

#include <stddef.h>

enum { CURVE_POINTS = 1000 };

/* Part of an instance's time, and part of its count: both from 0 to 1. */
struct curve_sample {
    double x, y;
};

/* Fits f(x) = sum of w_i |x - x_i|^3 + a + bx to the samples, (0, 0) and (1, 1), with a nugget of
 * 1e-4. Gives f at x = i / (CURVE_POINTS - 1), or 0 where it is negative. */
void curve_fit(const struct curve_sample *samples, size_t count, double curve[CURVE_POINTS]);

/* Replaces each value by the largest so far, since a count cannot fall. */
void curve_make_monotonic(double curve[CURVE_POINTS]);

/* Interpolates, for x from 0 to 1. */
double curve_at(const double curve[CURVE_POINTS], double x);

#endif
