#include "sim/machine/pacer.h"

#include <glib.h>

enum {
    PRICING_STEPS = 1024,
    TOGETHER_STEPS = 64 * PRICING_STEPS, /* after which the price may have changed */
    LONGEST_STEP = 100000,               /* any more, and the host has run something else */
    FIRST_CREDIT = 2000000,              /* to wake the threads and fill their caches */
    MOST_CREDIT = 50000000,              /* for a few of the host's time slices */
    REST_PER_LOSS = 100,
};

static void begin(struct pacer *pacer, enum pace pace, int64_t steps) {
    pacer->pace = pace;
    pacer->steps_left = steps;
    pacer->priced = 0;
}

struct pacer pacer_new(void) {
    return (struct pacer){PACE_PRICING, PRICING_STEPS, .credit = FIRST_CREDIT};
}

static void note_price(struct pacer *pacer, unsigned steps, int64_t time) {
    pacer->priced += MIN(time, (int64_t)steps * LONGEST_STEP);
    if (pacer->steps_left > 0) return;
    pacer->price = MAX(pacer->priced / PRICING_STEPS, 1);
    begin(pacer, PACE_TOGETHER, TOGETHER_STEPS);
}

static void note_gain(struct pacer *pacer, unsigned steps, int64_t time) {
    const int64_t gain = steps * (pacer->price - pacer->price / 10) - time;
    pacer->credit = MIN(pacer->credit + gain, MOST_CREDIT);
    if (pacer->credit >= 0) return;
    const int64_t loss = FIRST_CREDIT - pacer->credit;
    pacer->credit = FIRST_CREDIT;
    begin(pacer, PACE_RESTING, REST_PER_LOSS * loss / pacer->price);
}

void pacer_note(struct pacer *pacer, unsigned steps, int64_t time) {
    pacer->steps_left -= steps;
    if (pacer->pace == PACE_PRICING)
        note_price(pacer, steps, time);
    else if (pacer->pace == PACE_TOGETHER)
        note_gain(pacer, steps, time);
    if (pacer->steps_left <= 0) begin(pacer, PACE_PRICING, PRICING_STEPS);
}
