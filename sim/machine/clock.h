/* The path that every simulated cycle takes.
 *
 * A core that only waits for memory is left behind. When something reaches it, one step with a
 * count of elapsed cycles brings it up to date; and when all cores wait, the clock jumps. */
#ifndef TEASIM_SIM_MACHINE_CLOCK_H
#define TEASIM_SIM_MACHINE_CLOCK_H

#include "sim/machine/state.h"

/* Runs cycles until the machine's `next_event`, which they may bring forward. */
void clock_run(struct machine *machine);

/* Runs exactly one cycle, and leaves any event waiting. */
void clock_tick(struct machine *machine);

/* The next cycle in which a core must be stepped, or NEVER. */
uint64_t clock_next_step(const struct machine *machine);

/* Gives the sink every cycle of a core before the present one. Call it before changing the core's
 * inputs, state or window. */
void clock_catch_up(struct cpu *cpu);

/* Steps a halted core with its present inputs, in no time. */
void clock_step_halted(struct cpu *cpu);

#endif
