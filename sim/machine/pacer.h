/* Chooses between stepping cores on one host thread and on several, from how long each way takes.
 *
 * A step on one thread sets the price. Threads go on for as long as they stay a tenth below it, and
 * what they gain is credit against a later delay. Once that is spent they rest, for so long that
 * their losses are about a hundredth of a run at most, however badly the host treats them. */
#ifndef TEASIM_SIM_MACHINE_PACER_H
#define TEASIM_SIM_MACHINE_PACER_H

#include <stdint.h>

enum pace {
    PACE_PRICING,  /* on one thread, timed */
    PACE_TOGETHER, /* on several, timed */
    PACE_RESTING,  /* on one */
};

/* Times are in nanoseconds. */
struct pacer {
    enum pace pace;
    int64_t steps_left; /* at this pace */
    int64_t priced;     /* the time taken so far in PACE_PRICING */
    int64_t price;      /* of a step */
    int64_t credit;
};

struct pacer pacer_new(void);

/* Takes note of `steps` at the present pace, which may then change. `time` is ignored at rest. */
void pacer_note(struct pacer *pacer, unsigned steps, int64_t time);

#endif
