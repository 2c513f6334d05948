/* Radix-2 Fourier transforms: floating point at power-of-two strides. */
#include "workload.h"

#include <math.h>

struct complex {
    double re, im;
};

static struct complex times(struct complex a, struct complex b) {
    return (struct complex){a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

PROFILED void reverse_bits(struct complex *x, size_t points) {
    for (size_t i = 1, j = 0; i < points; i++) {
        size_t bit = points / 2;
        for (; j & bit; bit /= 2) j ^= bit;
        j |= bit;
        if (i >= j) continue;
        const struct complex moved = x[i];
        x[i] = x[j];
        x[j] = moved;
    }
}

PROFILED void butterflies(struct complex *x, const struct complex *roots, size_t points) {
    for (size_t half = 1, stride = points / 2; half < points; half *= 2, stride /= 2) {
        for (struct complex *group = x; group < x + points; group += 2 * half) {
            for (size_t k = 0; k < half; k++) {
                const struct complex a = group[k], b = times(group[k + half], roots[k * stride]);
                group[k] = (struct complex){a.re + b.re, a.im + b.im};
                group[k + half] = (struct complex){a.re - b.re, a.im - b.im};
            }
        }
    }
}

/* Transforms a pure tone, whose spectrum is a single line. */
PROFILED bool finds_tone(struct complex *x, const struct complex *roots, size_t points,
                         size_t tone) {
    for (size_t i = 0; i < points; i++) x[i] = roots[-(i * tone) & (points - 1)];
    reverse_bits(x, points);
    butterflies(x, roots, points);
    x[tone].re -= points;
    double rest = 0;
    for (size_t i = 0; i < points; i++) rest += fabs(x[i].re) + fabs(x[i].im);
    return rest < 1e-6 * points;
}

int main(int argc, char **argv) {
    enum { TONES = 12 };
    const size_t points =
        1ul << argument(argc, argv, 1, (struct parameter){"log2 of the points", 4, 14, 22});
    struct complex *x = allocate(points, sizeof *x), *roots = allocate(points, sizeof *roots);
    const struct complex turn = {cos(2 * M_PI / points), -sin(2 * M_PI / points)};
    roots[0] = (struct complex){1, 0};
    for (size_t i = 1; i < points; i++) roots[i] = times(roots[i - 1], turn);

    bool found = true;
    for (size_t tone = 1; tone <= TONES; tone++) found &= finds_tone(x, roots, points, tone);
    return verdict(found, "each tone gives one line");
}
