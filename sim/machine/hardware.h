/* The CPUs, their clock and their memory system, wired together. It knows of no program. */
#ifndef TEASIM_SIM_MACHINE_HARDWARE_H
#define TEASIM_SIM_MACHINE_HARDWARE_H

#include "sim/machine/clock.h"
#include "sim/uncore/clint.h"

struct hardware {
    struct course course;
    struct clock clock;
    const struct machine_options *options;
    struct memory *memory;
    struct backing backing;
    struct uncore *uncore;
    struct clint clint;
    struct contention *contention; /* with several cores */
};

/* Builds all but the RTL cores, in a struct of zeros that does not move afterwards. `options` must
 * outlive it. Clear it whether or not this succeeds. */
bool hardware_init(struct hardware *hardware, const struct machine_options *options,
                   unsigned cpu_count, struct error *error);
void hardware_clear(struct hardware *hardware);

/* Whether a second host thread is allowed, and has a processor to run on. */
bool hardware_may_use_thread(const struct hardware *hardware);

/* Gives each CPU its core. It comes last, since it is slow and may start a file of waves. */
bool hardware_build_cores(struct hardware *hardware, struct error *error);

/* For a sink's attach(). */
struct sink_counter_reader hardware_counter_reader(struct hardware *hardware);

#endif
