/* What happens between cycles: traps are served, threads scheduled, interrupts raised, and limits
 * and the watchdog looked at. */
#ifndef TEASIM_SIM_MACHINE_EVENTS_H
#define TEASIM_SIM_MACHINE_EVENTS_H

#include "sim/machine/state.h"

/* Does whatever is due. Calling it early or twice changes nothing. */
void events_handle(struct machine *machine);

/* The cycle by which events_handle() must be called again, if no core halts before it. */
uint64_t events_next(const struct machine *machine);

#endif
