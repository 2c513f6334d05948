/* Lets the emulator run the main program in the cores' place, warming the last-level cache and
 * keeping the sink's call paths as it goes. */
#ifndef TEASIM_SIM_MACHINE_FAST_FORWARD_H
#define TEASIM_SIM_MACHINE_FAST_FORWARD_H

#include "sim/isa/hart.h"
#include "sim/machine/state.h"

/* Moves the state from the cores, which are halted with their stops reported, to the emulator. */
void fast_forward_begin(struct machine *machine);

/* And back, with `lead_in` instructions to go before cycles count, as far as that is certain. */
void fast_forward_end(struct machine *machine, uint64_t lead_in);

void fast_forward_destroy(struct machine *machine);

/* From now on, the emulator looks out for the region of interest. */
void fast_forward_seek(struct machine *machine);

/* Runs at most `budget` instructions. Returns true if it has found the region of interest, and
 * gone back for a lead-in. */
bool fast_forward_run(struct machine *machine, uint64_t budget);

/* While it runs: what stands in for one of the main program's cores. */
struct hart_state *fast_forward_hart(const struct machine *machine, unsigned local);

#endif
