/* Jacobi iteration on a random sparse system: a stream of entries, and a gather. */
#include "workload.h"

#include <math.h>

enum { MOST_ENTRIES = 15, SWEEPS = 8 };

/* Compressed rows, without the diagonal, which is 1. A row's entries sum to less than 1/4. */
struct matrix {
    long rows;
    uint32_t *start, *column;
    double *value;
};

static double solution(long row) {
    return row % 8;
}

PROFILED void make_system(struct matrix *matrix, double *right) {
    uint64_t seed = 1;
    uint32_t used = 0;
    for (long row = 0; row < matrix->rows; row++) {
        right[row] = solution(row);
        for (uint32_t left = 1 + random_below(&seed, MOST_ENTRIES); left > 0; left--, used++) {
            matrix->column[used] = random_below(&seed, matrix->rows);
            matrix->value[used] = random_real(&seed) * (0.25 / MOST_ENTRIES);
            right[row] += matrix->value[used] * solution(matrix->column[used]);
        }
        matrix->start[row + 1] = used;
    }
}

PROFILED void relax(const struct matrix *matrix, const double *right, const double *guess,
                    double *restrict better) {
    for (long row = 0; row < matrix->rows; row++) {
        double sum = right[row];
        for (size_t i = matrix->start[row]; i < matrix->start[row + 1]; i++)
            sum -= matrix->value[i] * guess[matrix->column[i]];
        better[row] = sum;
    }
}

int main(int argc, char **argv) {
    const long rows = argument(argc, argv, 1, (struct parameter){"rows", 1, 28000, 20000000});
    struct matrix matrix = {
        .rows = rows,
        .start = allocate(rows + 1, sizeof(uint32_t)),
        .column = allocate(rows * MOST_ENTRIES, sizeof(uint32_t)),
        .value = allocate(rows * MOST_ENTRIES, sizeof(double)),
    };
    double *right = allocate(rows, sizeof(double));
    double *x[2] = {allocate(rows, sizeof(double)), allocate(rows, sizeof(double))};

    make_system(&matrix, right);
    for (int sweep = 0; sweep < SWEEPS; sweep++)
        relax(&matrix, right, x[sweep % 2], x[1 - sweep % 2]);

    const double bound = 7 * pow(0.25, SWEEPS);
    bool close = true;
    for (long row = 0; row < rows; row++) close &= fabs(x[SWEEPS % 2][row] - solution(row)) < bound;
    return verdict(close, "the iteration reaches the known solution");
}
