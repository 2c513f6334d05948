/* Lattice-Boltzmann flow (D3Q19) in a channel that wraps around: a stream through memory.
 *
 * A cell's update is longer than the reorder buffer, so the core cannot reach the next cell's loads
 * while it waits for this one's. The second argument prefetches that many cells ahead. */
#include "workload.h"

#include <math.h>

enum { SIDE = 16, PLANE = SIDE * SIDE, MARGIN = PLANE + SIDE, DIRECTIONS = 19, STEPS = 2 };

/* Rest first, then opposite directions in pairs. */
static const int velocity[DIRECTIONS][3] = {
    {0, 0, 0},  {1, 0, 0},   {-1, 0, 0},  {0, 1, 0},  {0, -1, 0}, {0, 0, 1},   {0, 0, -1},
    {1, 1, 0},  {-1, -1, 0}, {1, -1, 0},  {-1, 1, 0}, {1, 0, 1},  {-1, 0, -1}, {1, 0, -1},
    {-1, 0, 1}, {0, 1, 1},   {0, -1, -1}, {0, 1, -1}, {0, -1, 1},
};
static const double relaxation = 1.6;

struct cell {
    _Alignas(LINE_BYTES) double f[DIRECTIONS]; /* three lines */
};

struct moments {
    double mass, momentum[3];
};

#define EACH_DIRECTION(q) _Pragma("GCC unroll 19") for (int q = 0; q < DIRECTIONS; q++)
#define EACH_AXIS(a) _Pragma("GCC unroll 3") for (int a = 0; a < 3; a++)
#define INLINE __attribute__((always_inline)) static inline

INLINE double weight(int q) {
    return q == 0 ? 1.0 / 3 : q <= 6 ? 1.0 / 18 : 1.0 / 36;
}

INLINE long neighbour(int q) {
    return velocity[q][0] + SIDE * velocity[q][1] + PLANE * velocity[q][2];
}

INLINE struct moments moments_of(const struct cell *cell) {
    struct moments sum = {-0.0, {-0.0, -0.0, -0.0}}; /* the zero that a compiler may fold */
    EACH_DIRECTION(q) {
        sum.mass += cell->f[q];
        EACH_AXIS(a) if (velocity[q][a]) sum.momentum[a] += velocity[q][a] * cell->f[q];
    }
    return sum;
}

PROFILED void collide_and_stream(const struct cell *restrict from, struct cell *restrict to,
                                 long cells, long distance) {
    for (long i = 0; i < cells; i++) {
        if (distance) {
            const char *ahead = (const char *)&from[i + distance];
            EACH_AXIS(line) prefetch(ahead + line * LINE_BYTES);
        }
        const struct moments here = moments_of(&from[i]);
        const double volume = 1 / here.mass;
        double u[3], at_rest = 1;
        EACH_AXIS(a) {
            u[a] = here.momentum[a] * volume;
            at_rest -= 1.5 * u[a] * u[a];
        }
        EACH_DIRECTION(q) {
            double along = -0.0;
            EACH_AXIS(a) if (velocity[q][a]) along += velocity[q][a] * u[a];
            const double shape = at_rest + along * (3 + 4.5 * along);
            to[i + neighbour(q)].f[q] =
                (1 - relaxation) * from[i].f[q] + relaxation * weight(q) * here.mass * shape;
        }
    }
}

/* Brings what streamed past either end back in at the other. */
PROFILED void wrap_around(struct cell *grid, long cells) {
    for (int q = 0; q < DIRECTIONS; q++) {
        for (long i = 0; i < neighbour(q); i++) grid[i].f[q] = grid[cells + i].f[q];
        for (long i = neighbour(q); i < 0; i++) grid[cells + i].f[q] = grid[i].f[q];
    }
}

/* Fluid at rest, with a random surplus moving along x. Returns the surplus. */
PROFILED double stir(struct cell *grid, long cells) {
    uint64_t seed = 1;
    double total = 0;
    for (long i = 0; i < cells; i++) {
        const double surplus = 0.01 * random_real(&seed);
        EACH_DIRECTION(q) grid[i].f[q] = q == 1 ? weight(q) + surplus : weight(q);
        total += surplus;
    }
    return total;
}

PROFILED bool is_conserved(const struct cell *grid, long cells, double surplus) {
    double mass = 0, momentum = 0;
    for (long i = 0; i < cells; i++) {
        const struct moments here = moments_of(&grid[i]);
        mass += here.mass;
        momentum += here.momentum[0];
    }
    return fabs(mass - cells - surplus) < 1e-9 * cells && fabs(momentum - surplus) < 1e-9 * cells;
}

int main(int argc, char **argv) {
    const long cells = PLANE * argument(argc, argv, 1, (struct parameter){"planes", 2, 72, 20000});
    const long distance =
        argument(argc, argv, 2, (struct parameter){"the prefetch distance", 0, 0, MARGIN - 1});
    struct cell *grid[2];
    for (int i = 0; i < 2; i++)
        grid[i] = (struct cell *)allocate(cells + 2 * MARGIN, sizeof(struct cell)) + MARGIN;

    const double surplus = stir(grid[0], cells);
    for (int step = 0; step < STEPS; step++) {
        collide_and_stream(grid[step % 2], grid[1 - step % 2], cells, distance);
        wrap_around(grid[1 - step % 2], cells);
    }
    return verdict(is_conserved(grid[STEPS % 2], cells, surplus),
                   "mass and momentum are conserved");
}
