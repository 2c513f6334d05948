/* The emulator's jumps and counts that the sink has yet to hear of.
 *
 * The sink does not answer them, so it can take them in batches, and on a second host thread while
 * the emulator goes on. Where batches end does not depend on that, and so no result does. */
#ifndef TEASIM_SIM_PLAN_BACKLOG_H
#define TEASIM_SIM_PLAN_BACKLOG_H

#include "sim/emulation/emulation.h"
#include "sim/machine/hardware.h"

struct backlog;

/* Both must outlive it. */
struct backlog *backlog_create(const struct hardware *hardware, const struct emulation *emulation);
void backlog_destroy(struct backlog *backlog);

/* As an observer's `jump` and `count`, for the emulation's present thread. */
void backlog_add_jump(struct backlog *backlog, const struct hart_state *hart, uint64_t pc,
                      uint32_t bits);
void backlog_add_count(struct backlog *backlog, uint64_t pc, uint32_t bits, uint64_t times);

/* Returns once the sink has heard of all. Any other use of it must wait for this, and so must a
 * change of thread. */
void backlog_flush(struct backlog *backlog);

#endif
