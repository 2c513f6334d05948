/* Maxwell's equations in a metal cube by the Yee scheme: fdtd [CELLS [STEPS [PAD [FUSE]]]].
 *
 * The cube has side 1 and light has speed 1. It rings in its (1, 1, 1) mode, whose angular
 * frequency is pi times the root of 3. PAD=1 keeps the six arrays and their planes from falling on
 * the same cache sets; FUSE=1 updates H and E in one sweep. fdtd-omp is this file built with
 * OpenMP, and shares out the planes unless it is fused. */
#include "workload.h"

#include <math.h>

static const double courant = 0.5; /* the time step over the cell's side */

/* Node (i, j, k) of each field is at i * plane + j * row + k, with i, j and k from 0 to n. */
struct cavity {
    long n, row, plane;
    double *ex, *ey, *ez, *hx, *hy, *hz;
    double *sine, *cosine; /* of the mode along an axis: at each node, and half a cell on */
};

/* The smallest count of doubles, from `count` up, that fills an odd number of cache lines. */
static long odd_lines(long count) {
    const long line = LINE_BYTES / sizeof(double);
    return ((count + line - 1) / line | 1) * line;
}

static struct cavity make_cavity(long n, bool pad) {
    const long row = n + 1, plane = pad ? odd_lines(row * row) : row * row;
    const long field = pad ? odd_lines(row * plane) : row * plane;
    double *block = allocate(6 * field, sizeof(double)), *waves = allocate(2 * row, sizeof(double));
    for (long i = 0; i < n; i++) {
        waves[i] = sin(M_PI * i / n);
        waves[row + i] = cos(M_PI * (i + 0.5) / n);
    }
    return (struct cavity){
        .n = n,
        .row = row,
        .plane = plane,
        .ex = block,
        .ey = block + field,
        .ez = block + 2 * field,
        .hx = block + 3 * field,
        .hy = block + 4 * field,
        .hz = block + 5 * field,
        .sine = waves,
        .cosine = waves + row,
    };
}

/* Adds the mode to E, and returns the sum of the squares of E. The mode's components weigh 1, 2
 * and -3, so that it has no divergence and all six fields take part. */
PROFILED double add_mode(struct cavity c, double amplitude) {
    double squares = 0;
    for (long i = 0; i < c.n; i++) {
        for (long j = 0; j < c.n; j++) {
            const double x = amplitude * c.cosine[i] * c.sine[j];
            const double y = 2 * amplitude * c.sine[i] * c.cosine[j];
            const double z = -3 * amplitude * c.sine[i] * c.sine[j];
            for (long k = 0, at = i * c.plane + j * c.row; k < c.n; k++, at++) {
                const double ex = c.ex[at] += x * c.sine[k];
                const double ey = c.ey[at] += y * c.sine[k];
                const double ez = c.ez[at] += z * c.cosine[k];
                squares += ex * ex + ey * ey + ez * ez;
            }
        }
    }
    return squares;
}

/* Maps H's pages, so that no step pays for a page fault. */
PROFILED void clear_h(struct cavity c) {
    memset(c.hx, 0, 3 * (c.hy - c.hx) * sizeof(double));
}

PROFILED void update_h_row(const struct cavity *cavity, long i, long j) {
    const struct cavity c = *cavity;
    for (long at = i * c.plane + j * c.row, end = at + c.n; at < end; at++) {
        const double ex = c.ex[at], ey = c.ey[at], ez = c.ez[at];
        c.hx[at] -= courant * ((c.ez[at + c.row] - ez) - (c.ey[at + 1] - ey));
        c.hy[at] -= courant * ((c.ex[at + 1] - ex) - (c.ez[at + c.plane] - ez));
        c.hz[at] -= courant * ((c.ey[at + c.plane] - ey) - (c.ex[at + c.row] - ex));
    }
}

static inline void update_ex(struct cavity c, long at) {
    c.ex[at] += courant * ((c.hz[at] - c.hz[at - c.row]) - (c.hy[at] - c.hy[at - 1]));
}

static inline void update_ey(struct cavity c, long at) {
    c.ey[at] += courant * ((c.hx[at] - c.hx[at - 1]) - (c.hz[at] - c.hz[at - c.plane]));
}

static inline void update_ez(struct cavity c, long at) {
    c.ez[at] += courant * ((c.hy[at] - c.hy[at - c.plane]) - (c.hx[at] - c.hx[at - c.row]));
}

/* On a wall only the component that points into the metal changes. */
PROFILED void update_e_row(const struct cavity *cavity, long i, long j) {
    const struct cavity c = *cavity;
    const long first = i * c.plane + j * c.row, end = first + c.n;
    if (i > 0 && j > 0) {
        update_ez(c, first);
        for (long at = first + 1; at < end; at++) {
            update_ex(c, at);
            update_ey(c, at);
            update_ez(c, at);
        }
    } else if (j > 0) {
        for (long at = first + 1; at < end; at++) update_ex(c, at);
    } else if (i > 0) {
        for (long at = first + 1; at < end; at++) update_ey(c, at);
    }
}

PROFILED void update_h_plane(const struct cavity *c, long i) {
    for (long j = 0; j < c->n; j++) update_h_row(c, i, j);
}

PROFILED void update_e_plane(const struct cavity *c, long i) {
    for (long j = 0; j < c->n; j++) update_e_row(c, i, j);
}

static void step_in_two_sweeps(const struct cavity *c) {
#pragma omp parallel for
    for (long i = 0; i < c->n; i++) update_h_plane(c, i);
#pragma omp parallel for
    for (long i = 0; i < c->n; i++) update_e_plane(c, i);
}

/* A row of E needs H only up to that row, and no later row of H needs it. */
static void step_in_one_sweep(const struct cavity *c) {
    for (long i = 0; i < c->n; i++) {
        for (long j = 0; j < c->n; j++) {
            update_h_row(c, i, j);
            update_e_row(c, i, j);
        }
    }
}

/* Leaves in `probe` the field at one point, before the first step and after each. */
PROFILED void advance(const struct cavity *c, long steps, bool fuse, double *probe) {
    const double *point = &c->ez[c->n / 2 * (c->plane + c->row)];
    probe[0] = *point;
    for (long step = 1; step <= steps; step++) {
        (fuse ? step_in_one_sweep : step_in_two_sweeps)(c);
        probe[step] = *point;
    }
}

int main(int argc, char **argv) {
    const long n = argument(argc, argv, 1, (struct parameter){"cells a side", 4, 24, 400});
    const long steps = argument(argc, argv, 2, (struct parameter){"steps", 2, 2, 1000000});
    const bool pad = argument(argc, argv, 3, (struct parameter){"whether to pad", 0, 0, 1});
    const bool fuse = argument(argc, argv, 4, (struct parameter){"whether to fuse", 0, 0, 1});
    const struct cavity cavity = make_cavity(n, pad);
    double *probe = allocate(steps + 1, sizeof *probe);

    const double start = add_mode(cavity, 1);
    clear_h(cavity);
    advance(&cavity, steps, fuse, probe);

    /* Three samples of a sinusoid give its frequency. The scheme's error is of second order. */
    const double frequency = acos((probe[0] + probe[2]) / (2 * probe[1])) * n / courant;
    const bool in_tune = fabs(frequency / (M_PI * sqrt(3)) - 1) < 0.25 / (n * n);
    const bool pure = add_mode(cavity, -probe[steps] / probe[0]) < 1e-18 * start;
    return verdict(in_tune && pure, "the cavity rings at its resonance, in one mode");
}
