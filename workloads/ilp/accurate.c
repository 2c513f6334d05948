/* Three ways to sum and two to evaluate a polynomial, for `teasim ilp`. The compensated ones do
 * several times the arithmetic of the plain ones, and yet have no longer a chain of dependences.
 * They rely on each operation being rounded as written: build with -ffp-contract=off. */
#include "workload.h"

/* An operation's rounded result, and exactly what the rounding lost. */
struct exact {
    double value, error;
};

static inline struct exact two_sum(double a, double b) {
    double sum = a + b, part_of_b = sum - a;
    return (struct exact){sum, (a - (sum - part_of_b)) + (b - part_of_b)};
}

/* For |a| >= |b|. */
static inline struct exact fast_two_sum(double a, double b) {
    double sum = a + b;
    return (struct exact){sum, b - (sum - a)};
}

static inline struct exact two_product(double a, double b) {
    double product = a * b;
    return (struct exact){product, __builtin_fma(a, b, -product)};
}

PROFILED double sum(const double *x, long n) {
    double total = 0;
    for (long i = 0; i < n; i++) total += x[i];
    return total;
}

PROFILED double sum2(const double *x, long n) {
    double total = 0, correction = 0;
    for (long i = 0; i < n; i++) {
        struct exact step = two_sum(total, x[i]);
        total = step.value;
        correction += step.error;
    }
    return total + correction;
}

PROFILED double double_double_sum(const double *x, long n) {
    struct exact total = {0, 0};
    for (long i = 0; i < n; i++) {
        struct exact step = two_sum(total.value, x[i]);
        total = fast_two_sum(step.value, step.error + total.error);
    }
    return total.value;
}

PROFILED double horner(const double *coefficients, long n, double x) {
    double value = 0;
    for (long i = 0; i < n; i++) value = value * x + coefficients[i];
    return value;
}

PROFILED double compensated_horner(const double *coefficients, long n, double x) {
    double value = 0, correction = 0;
    for (long i = 0; i < n; i++) {
        struct exact product = two_product(value, x);
        struct exact step = two_sum(product.value, coefficients[i]);
        value = step.value;
        correction = correction * x + (product.error + step.error);
    }
    return value + correction;
}

int main(int argc, char **argv) {
    const long n = argument(argc, argv, 1, (struct parameter){"the length", 3, 10000, 100000000});
    double *x = allocate(n, sizeof *x);

    /* Ones between two terms that swamp them and then cancel. At 1, the polynomial is this sum. */
    for (long i = 1; i < n - 1; i++) x[i] = 1;
    x[0] = 0x1p60;
    x[n - 1] = -0x1p60;
    const double ones = n - 2;
    return verdict(sum(x, n) == 0 && horner(x, n, 1) == 0 && sum2(x, n) == ones &&
                       double_double_sum(x, n) == ones && compensated_horner(x, n, 1) == ones,
                   "the plain methods lose every small term, and the accurate ones none");
}
