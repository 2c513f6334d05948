/* Connects a guest to its cores, and tells the sink of its code and its threads. */
#ifndef TEASIM_SIM_MACHINE_PROCESS_H
#define TEASIM_SIM_MACHINE_PROCESS_H

#include "sim/machine/state.h"

/* Loads the program of a process whose `machine`, `number`, `options` and `cpus` are set. */
bool process_open(struct process *process, struct error *error);
void process_close(struct process *process);

/* Tells a new sink what has been loaded. */
void process_announce(struct process *process);

/* Starts a co-runner that has ended afresh, or fails the run if it ended badly. */
void process_restart(struct process *process);

/* Tells the sink that a halted core takes up a thread, or goes on with it; or that it has none. */
void process_enter_thread(struct cpu *cpu, unsigned thread);
void process_leave_thread(struct cpu *cpu, uint64_t resume_pc);

/* Tells the sink of a thread's signals, now that its registers are on the process's CPU `local`,
 * and of the threads that have exited. */
void process_tell_news(struct process *process, unsigned local, unsigned thread);

#endif
