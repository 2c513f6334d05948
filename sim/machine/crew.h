/* Host threads that step cores side by side, within one cycle.
 *
 * A step touches nothing but its own core, so who makes it changes no result. Handing one over
 * costs a good part of what it saves, and on a busy host far more: the crew times both ways now and
 * then, and keeps to the faster. */
#ifndef TEASIM_SIM_MACHINE_CREW_H
#define TEASIM_SIM_MACHINE_CREW_H

#include "sim/machine/state.h"

/* `threads` counts the caller's own. Returns NULL if no other can be had. */
struct crew *crew_create(unsigned threads);
void crew_destroy(struct crew *crew);

/* Steps each core with its inputs, and returns when all are done. */
void crew_step(struct crew *crew, struct cpu *const *cpus, unsigned count);

#endif
