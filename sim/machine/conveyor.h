/* Carries batches of work from the thread that runs the machine to a second host thread.
 *
 * Batches are played one at a time and in order, but by either thread, so the machine waits for no
 * more than the one that the helper has begun. A process may fork after a flush; the copy uses no
 * thread. */
#ifndef TEASIM_SIM_MACHINE_CONVEYOR_H
#define TEASIM_SIM_MACHINE_CONVEYOR_H

#include <stdbool.h>
#include <stddef.h>

struct conveyor;

/* Does a batch's work, and leaves it empty. A batch that is all zeros must be an empty one. */
typedef void batch_player(void *batch);

/* The thread starts with the first batch that is passed on. */
struct conveyor *conveyor_create(size_t batch_bytes, batch_player *play, bool may_use_thread);
void conveyor_destroy(struct conveyor *conveyor); /* accepts NULL */

/* The batch that is being filled, until it is passed on. */
void *conveyor_open_batch(const struct conveyor *conveyor);
void conveyor_pass_on(struct conveyor *conveyor);

/* Returns once every batch has been played, the open one too. */
void conveyor_flush(struct conveyor *conveyor);

#endif
