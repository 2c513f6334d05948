/* Dense matrix multiplication in 4 x 4 tiles: the core at full speed, with few events. */
#include "workload.h"

enum { TILE = 4 };

#define EACH_OF_TILE(i) _Pragma("GCC unroll 4") for (int i = 0; i < TILE; i++)

/* One tile of a times the transpose of b. */
PROFILED void multiply_tile(const double *a, const double *b, double *c, long n) {
    double sum[TILE][TILE] = {{0}};
    for (long k = 0; k < n; k++)
        EACH_OF_TILE(i) EACH_OF_TILE(j) sum[i][j] += a[i * n + k] * b[j * n + k];
    EACH_OF_TILE(i) EACH_OF_TILE(j) c[i * n + j] = sum[i][j];
}

/* Freivalds' test, exact because every entry is a small whole number. */
PROFILED bool is_product(const double *a, const double *b, const double *c, long n) {
    double *through_b = allocate(n, sizeof(double));
    for (long j = 0; j < n; j++)
        for (long k = 0; k < n; k++) through_b[k] += (j + 1) * b[j * n + k];
    for (long i = 0; i < n; i++) {
        double difference = 0;
        for (long k = 0; k < n; k++)
            difference += a[i * n + k] * through_b[k] - c[i * n + k] * (k + 1);
        if (difference != 0) return false;
    }
    return true;
}

int main(int argc, char **argv) {
    const long n = TILE * argument(argc, argv, 1, (struct parameter){"tiles a side", 1, 70, 2000});
    double *a = allocate(n * n, sizeof *a), *b = allocate(n * n, sizeof *b);
    double *c = allocate(n * n, sizeof *c);
    uint64_t seed = 1;
    for (long i = 0; i < n * n; i++) {
        a[i] = random_below(&seed, 16);
        b[i] = random_below(&seed, 16);
    }
    for (long i = 0; i < n; i += TILE)
        for (long j = 0; j < n; j += TILE) multiply_tile(&a[i * n], &b[j * n], &c[i * n + j], n);
    return verdict(is_product(a, b, c, n), "the product passes Freivalds' test");
}
