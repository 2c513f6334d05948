/* Kriging with the kernel |d|^3 and a nugget is a natural cubic smoothing spline, whose penalty on
 * curvature is a twelfth of the nugget. So Reinsch's method solves it with a band matrix, in time
 * that is linear in the samples. */
#include "tea/analysis/curve.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>

static const double PENALTY = 1e-4 / 12;
static const double MIN_SPACING = 1e-5; /* closer samples become one, to keep the matrix sound */

struct knot {
    double x, y;
    double weight;    /* the samples that it stands for */
    double curvature; /* f'', which is 0 at both ends */
    /* Its row of the matrix: the diagonal, then the two entries to the right. */
    double band[3];
};

static int compare_knots(const void *left, const void *right) {
    const struct knot *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

/* Returns how many knots are left. */
static size_t merge_close_knots(struct knot *knots, size_t count) {
    qsort(knots, count, sizeof *knots, compare_knots);
    size_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        struct knot *last = &knots[kept - 1];
        if (knots[i].x - last->x >= MIN_SPACING) {
            knots[kept++] = knots[i];
            continue;
        }
        last->weight++;
        last->x += (knots[i].x - last->x) / last->weight;
        last->y += (knots[i].y - last->y) / last->weight;
    }
    return kept;
}

/* The factor of knot `row`'s value in the change of slope at the inner knot `at`. */
static double bend_factor(const struct knot *knots, size_t at, size_t row) {
    const double left = 1 / (knots[at].x - knots[at - 1].x),
                 right = 1 / (knots[at + 1].x - knots[at].x);
    if (row == at) return -left - right;
    return row < at ? left : right;
}

/* Leaves each equation's right-hand side in `curvature`. */
static void set_up_equations(struct knot *knots, size_t count) {
    for (size_t i = 1; i + 1 < count; i++) {
        struct knot *knot = &knots[i];
        knot->band[0] = (knots[i + 1].x - knots[i - 1].x) / 3;
        knot->band[1] = i + 2 < count ? (knots[i + 1].x - knot->x) / 6 : 0;
        for (size_t row = i - 1; row <= i + 1; row++) {
            const double factor = bend_factor(knots, i, row);
            knot->curvature += factor * knots[row].y;
            for (size_t other = i; other <= row + 1 && other + 1 < count; other++) {
                knot->band[other - i] +=
                    PENALTY * factor * bend_factor(knots, other, row) / knots[row].weight;
            }
        }
    }
}

/* The matrix is symmetric and positive definite, so elimination needs no pivoting. */
static void solve_equations(struct knot *knots, size_t count) {
    for (size_t i = 1; i + 1 < count; i++) {
        for (size_t below = 1; below <= 2 && i + below + 1 < count; below++) {
            const double factor = knots[i].band[below] / knots[i].band[0];
            for (size_t k = below; k <= 2; k++)
                knots[i + below].band[k - below] -= factor * knots[i].band[k];
            knots[i + below].curvature -= factor * knots[i].curvature;
        }
    }
    for (size_t i = count - 2; i >= 1; i--) {
        for (size_t k = 1; k <= 2 && i + k < count; k++) {
            knots[i].curvature -= knots[i].band[k] * knots[i + k].curvature;
        }
        knots[i].curvature /= knots[i].band[0];
    }
}

/* Moves each knot from its samples onto the spline. */
static void smooth_values(struct knot *knots, size_t count) {
    for (size_t i = 1; i + 1 < count; i++) {
        for (size_t row = i - 1; row <= i + 1; row++) {
            knots[row].y -=
                PENALTY * bend_factor(knots, i, row) * knots[i].curvature / knots[row].weight;
        }
    }
}

static double spline_between(const struct knot *left, const struct knot *right, double x) {
    const double span = right->x - left->x, b = (x - left->x) / span, a = 1 - b;
    return a * left->y + b * right->y +
           span * span / 6 *
               ((a * a - 1) * a * left->curvature + (b * b - 1) * b * right->curvature);
}

void curve_fit(const struct curve_sample *samples, size_t count, double curve[CURVE_POINTS]) {
    g_autofree struct knot *knots = g_new(struct knot, count + 2);
    for (size_t i = 0; i < count; i++)
        knots[i] = (struct knot){samples[i].x, samples[i].y, .weight = 1};
    knots[count++] = (struct knot){0, 0, .weight = 1};
    knots[count++] = (struct knot){1, 1, .weight = 1};
    count = merge_close_knots(knots, count);
    set_up_equations(knots, count);
    solve_equations(knots, count);
    smooth_values(knots, count);

    for (size_t i = 0, right = 1; i < CURVE_POINTS; i++) {
        const double x = (double)i / (CURVE_POINTS - 1);
        while (right + 1 < count && knots[right].x < x) right++;
        curve[i] = fmax(0, spline_between(&knots[right - 1], &knots[right], x));
    }
}

void curve_make_monotonic(double curve[CURVE_POINTS]) {
    for (size_t i = 1; i < CURVE_POINTS; i++) curve[i] = fmax(curve[i], curve[i - 1]);
}

double curve_at(const double curve[CURVE_POINTS], double x) {
    const double position = x * (CURVE_POINTS - 1);
    const size_t left = MIN((size_t)position, CURVE_POINTS - 2);
    return curve[left] + (position - (double)left) * (curve[left + 1] - curve[left]);
}
