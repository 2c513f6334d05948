/* Brings what a core has learnt up to date with the instructions that the emulator runs for it.
 *
 * The branch predictor learns as they run. The L1s and TLBs would go stale under the emulator's
 * stores, so only the order in which lines and pages were used is kept, until the core is to run.
 */
#ifndef TEASIM_SIM_PLAN_WARMING_H
#define TEASIM_SIM_PLAN_WARMING_H

#include "sim/isa/observer.h"
#include "sim/machine/hardware.h"

struct warming;

/* `hart` is the one that stands in for `cpu`. Free with g_free(). */
struct warming *warming_create(struct hardware *hardware, struct cpu *cpu,
                               const struct hart_state *hart);

/* The hart has just run an instruction, whose data an L1D may have `missed`. */
void warming_follow(struct warming *warming, const struct executed *executed, bool missed);
uint64_t warming_followed(const struct warming *warming); /* how many of those */

/* It has run that many more, unfollowed. */
void warming_pass(struct warming *warming, uint64_t instructions);

/* It has used a line of data, or all those in a filter, in instructions that were not followed. */
void warming_note_line(struct warming *warming, uint64_t address);
void warming_note_lines(struct warming *warming, const struct line_filter *data);

/* Fills the core's L1s, TLBs and stride table, and forgets what it has kept. The core must be
 * halted, with the hart's satp and no flush pending. */
void warming_fill(struct warming *warming);

#endif
