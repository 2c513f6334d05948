/* All that looks at a core's records besides the sink. A plain run needs none of it. */
#ifndef TEASIM_SIM_MACHINE_INSPECT_H
#define TEASIM_SIM_MACHINE_INSPECT_H

#include "sim/machine/state.h"

bool inspect_is_needed(const struct machine *machine);

/* Comes before the sink gets the record, which starts in the cycle `cpu->now`. */
void inspect_record(struct cpu *cpu, const struct trace_record *record);

#endif
