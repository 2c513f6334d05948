/* One core's stacks and counters over time, in a fixed number of slices. Whenever they are used up,
 * neighbours merge. */
#ifndef TEASIM_TEA_ATTRIBUTE_TIMELINE_H
#define TEASIM_TEA_ATTRIBUTE_TIMELINE_H

#include "tea/profile/profile.h"

#include <glib.h>

enum { TIMELINE_SLICES = 256, TIMELINE_FIRST_SHIFT = 4 };

/* All zeros is an empty one. */
struct timeline {
    unsigned merges;
    unsigned finished; /* slices */
    struct profile_progress starts[TIMELINE_SLICES + 1];
    uint64_t stacks[TIMELINE_SLICES][SIGNATURES];
};

static inline unsigned timeline_shift(const struct timeline *timeline) {
    return TIMELINE_FIRST_SHIFT + timeline->merges;
}

/* The cycle before which timeline_finish_slice() is due, with the core's totals until then. */
static inline uint64_t timeline_deadline(const struct timeline *timeline) {
    return (uint64_t)(timeline->finished + 1) << timeline_shift(timeline);
}

void timeline_finish_slice(struct timeline *timeline, const struct profile_progress *totals);

/* Charges part of one cycle, or whole cycles from `first` on; all before the deadline. */
static inline void timeline_charge_part(struct timeline *timeline, uint64_t cycle,
                                        unsigned signature, uint64_t weight) {
    timeline->stacks[cycle >> timeline_shift(timeline)][signature] += weight;
}

void timeline_charge(struct timeline *timeline, uint64_t first, uint64_t cycles,
                     unsigned signature);

/* Appends to arrays of struct profile_slice and struct profile_slice_part. */
void timeline_export(const struct timeline *timeline, unsigned core,
                     const struct profile_progress *totals, GArray *slices, GArray *parts);

#endif
