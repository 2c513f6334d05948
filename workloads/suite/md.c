/* Molecular dynamics: charged soft spheres, all pairs, by velocity Verlet.
 *
 * sqrt() must set errno for a negative argument and raise no flag for a NaN, so the compiler guards
 * each root with a comparison between frflags and fsflags. md-finite and md-fast are this file
 * built with -ffinite-math-only and -ffast-math, which drop first the flags and then the guard. */
#include "workload.h"

#include <math.h>

enum { STEPS = 10, LATTICE = 6 };
static const double time_step = 0.002;

struct atom {
    double position[3], velocity[3], force[3], charge;
};

#define EACH_AXIS(a) _Pragma("GCC unroll 3") for (int a = 0; a < 3; a++)

/* Sets the forces, and returns the potential energy. */
PROFILED double interact(struct atom *atoms, long count) {
    double energy = 0;
    for (long i = 0; i < count; i++) {
        struct atom here = atoms[i];
        EACH_AXIS(a) here.force[a] = 0;
        for (long j = 0; j < i; j++) {
            double apart[3], squared = 0;
            EACH_AXIS(a) {
                apart[a] = here.position[a] - atoms[j].position[a];
                squared += apart[a] * apart[a];
            }
            __asm__("" : "+f"(squared)); /* or a newer GCC proves its sign, and needs no guard */
            const double r1 = 1 / sqrt(squared), r2 = r1 * r1, r6 = r2 * r2 * r2;
            const double coulomb = here.charge * atoms[j].charge * r1;
            const double push = (coulomb + r6 * (48 * r6 - 24)) * r2;
            energy += coulomb + 4 * r6 * (r6 - 1);
            EACH_AXIS(a) {
                here.force[a] += push * apart[a];
                atoms[j].force[a] -= push * apart[a];
            }
        }
        EACH_AXIS(a) atoms[i].force[a] = here.force[a];
    }
    return energy;
}

/* Half a step of acceleration. Returns the kinetic energy. */
PROFILED double kick(struct atom *atoms, long count) {
    double energy = 0;
    for (long i = 0; i < count; i++) {
        EACH_AXIS(a) {
            atoms[i].velocity[a] += time_step / 2 * atoms[i].force[a];
            energy += atoms[i].velocity[a] * atoms[i].velocity[a] / 2;
        }
    }
    return energy;
}

int main(int argc, char **argv) {
    const long count = argument(argc, argv, 1, (struct parameter){"atoms", 8, 200, 100000});
    struct atom *atoms = allocate(count, sizeof *atoms);
    uint64_t seed = 1;
    for (long i = 0; i < count; i++) {
        const long site[3] = {i % LATTICE, i / LATTICE % LATTICE, i / LATTICE / LATTICE};
        EACH_AXIS(a) atoms[i].position[a] = 1.1 * site[a] + 0.1 * random_real(&seed);
        atoms[i].charge = (site[0] + site[1] + site[2]) % 2 ? 1 : -1;
    }

    const double start = interact(atoms, count);
    double potential = start, kinetic = 0;
    for (int step = 0; step < STEPS; step++) {
        kick(atoms, count);
        for (long i = 0; i < count; i++)
            EACH_AXIS(a) atoms[i].position[a] += time_step * atoms[i].velocity[a];
        potential = interact(atoms, count);
        kinetic = kick(atoms, count);
    }
    return verdict(fabs(potential + kinetic - start) < 0.01 * kinetic, "energy is conserved");
}
