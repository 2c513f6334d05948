/* The curve against its definition, solved the slow way; and phases on samples made up for them. */
#include "tea/analysis/curve.h"
#include "tea/analysis/phases.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>

#include <cmocka.h>

enum { SAMPLES = 60, POINTS = SAMPLES + 2, UNKNOWNS = POINTS + 2 };

static double kernel(double a, double b) {
    return pow(fabs(a - b), 3);
}

/* Gauss-Jordan elimination. Afterwards unknown i is the last column over the diagonal. */
static void eliminate(double matrix[UNKNOWNS][UNKNOWNS + 1]) {
    for (size_t pivot = 0; pivot < UNKNOWNS; pivot++) {
        size_t best = pivot;
        for (size_t row = pivot; row < UNKNOWNS; row++) {
            if (fabs(matrix[row][pivot]) > fabs(matrix[best][pivot])) best = row;
        }
        for (size_t column = 0; column <= UNKNOWNS; column++) {
            const double held = matrix[pivot][column];
            matrix[pivot][column] = matrix[best][column];
            matrix[best][column] = held;
        }
        for (size_t row = 0; row < UNKNOWNS; row++) {
            const double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (size_t column = 0; column <= UNKNOWNS; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
        }
    }
}

static void the_fit_is_the_kriging_solution(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    struct curve_sample points[POINTS] = {[POINTS - 1] = {1, 1}};
    for (size_t i = 0; i < SAMPLES; i++) {
        const double x = g_rand_int_range(random, 0, 200) / 200.0; /* so that some coincide */
        points[i] = (struct curve_sample){x, fmax(0, 1.5 * x - 0.5) +
                                                 g_rand_double_range(random, -0.02, 0.02)};
    }
    double matrix[UNKNOWNS][UNKNOWNS + 1] = {{0}};
    for (size_t i = 0; i < POINTS; i++) {
        for (size_t k = 0; k < POINTS; k++) matrix[i][k] = kernel(points[i].x, points[k].x);
        matrix[i][i] = 1e-4;
        matrix[i][POINTS] = matrix[POINTS][i] = 1;
        matrix[i][POINTS + 1] = matrix[POINTS + 1][i] = points[i].x;
        matrix[i][UNKNOWNS] = points[i].y;
    }
    eliminate(matrix);

    double curve[CURVE_POINTS];
    curve_fit(points, SAMPLES, curve);
    for (size_t step = 0; step < CURVE_POINTS; step++) {
        const double x = (double)step / (CURVE_POINTS - 1);
        double y = 0;
        for (size_t i = 0; i < UNKNOWNS; i++) {
            const double basis = i < POINTS ? kernel(x, points[i].x) : pow(x, (double)(i - POINTS));
            y += basis * matrix[i][UNKNOWNS] / matrix[i][i];
        }
        assert_true(fabs(curve[step] - fmax(0, y)) < 1e-8);
    }
}

static void no_samples_give_a_straight_line(void **state) {
    (void)state;
    double curve[CURVE_POINTS];
    curve_fit(NULL, 0, curve);
    assert_true(fabs(curve_at(curve, 0.3) - 0.3) < 1e-12);
    assert_true(fabs(curve_at(curve, 1) - 1) < 1e-12);
}

/* Phases ending at 0.2, 0.7 and 1, whose boundaries wander by up to 1%. In each, a trait is drawn
 * from four values that lie `shift` beyond the last phase's. */
static size_t find(size_t count, unsigned code_shift, unsigned cause_shift,
                   double ends[MAX_PHASES]) {
    g_autoptr(GRand) random = g_rand_new_with_seed(count);
    g_autofree struct phase_sample *samples = g_new(struct phase_sample, count);
    for (size_t i = 0; i < count; i++) {
        const double x = (double)i / (double)count,
                     blurred = x + g_rand_double_range(random, -0.01, 0.01);
        const unsigned phase = (blurred > 0.2) + (blurred > 0.7);
        samples[i] = (struct phase_sample){x,
                                           {phase * code_shift + g_rand_int_range(random, 0, 4),
                                            phase * cause_shift + g_rand_int_range(random, 0, 4)}};
    }
    return phases_find(samples, count, ends);
}

static void phases_are_found_by_code_or_by_cause(void **state) {
    (void)state;
    double ends[MAX_PHASES];
    for (size_t count = 100; count < 10000; count *= 4) {
        assert_int_equal(find(count, 0, 0, ends), 1);
        for (unsigned by_code = 0; by_code <= 1; by_code++) {
            assert_int_equal(find(count, 4 * by_code, 4 * !by_code, ends), 3);
            assert_true(fabs(ends[0] - 0.2) < 0.02 && fabs(ends[1] - 0.7) < 0.02 && ends[2] == 1);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_fit_is_the_kriging_solution),
        cmocka_unit_test(no_samples_give_a_straight_line),
        cmocka_unit_test(phases_are_found_by_code_or_by_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
