/* Decides when the emulator runs, when the RTL does, and which of its cycles are profiled. */
#ifndef TEASIM_SIM_MACHINE_PLAN_H
#define TEASIM_SIM_MACHINE_PLAN_H

#include "sim/machine/state.h"

void plan_start(struct machine *machine, const struct machine_plan *wanted);
void plan_destroy(struct machine *machine);

/* Sends the sink the record that has taken the main program to its `mark`. */
void plan_reach_mark(struct cpu *cpu, struct trace_record *record);

/* Opens or closes a core's window, so that the record counts only if the region's code gets it. */
void plan_follow_roi(struct cpu *cpu, const struct trace_record *record);

/* Between two cycles: moves on to the next phase, if it is time. */
void plan_review(struct machine *machine);

/* Runs the emulator for a short while, and hands back to the RTL if it is time. */
void plan_emulate(struct machine *machine);

void plan_close_windows(struct machine *machine);
uint64_t plan_windows(const struct machine *machine);

#endif
