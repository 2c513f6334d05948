#include "tea/attribute/timeline.h"

#include "tea/attribute/progress.h"

#include <string.h>

static void merge_neighbours(struct timeline *timeline) {
    enum { HALF = TIMELINE_SLICES / 2 };
    for (size_t i = 0; i < HALF; i++) {
        timeline->starts[i + 1] = timeline->starts[2 * i + 2];
        for (unsigned signature = 0; signature < SIGNATURES; signature++) {
            timeline->stacks[i][signature] =
                timeline->stacks[2 * i][signature] + timeline->stacks[2 * i + 1][signature];
        }
    }
    memset(timeline->stacks + HALF, 0, sizeof timeline->stacks / 2);
    timeline->finished = HALF;
    timeline->merges++;
}

void timeline_finish_slice(struct timeline *timeline, const struct profile_progress *totals) {
    timeline->starts[++timeline->finished] = *totals;
    if (timeline->finished == TIMELINE_SLICES) merge_neighbours(timeline);
}

void timeline_charge(struct timeline *timeline, uint64_t first, uint64_t cycles,
                     unsigned signature) {
    const uint64_t span = UINT64_C(1) << timeline_shift(timeline);
    while (cycles > 0) {
        const uint64_t here = MIN(cycles, span - (first & (span - 1)));
        timeline_charge_part(timeline, first, signature, here * PROFILE_CYCLE);
        first += here;
        cycles -= here;
    }
}

void timeline_export(const struct timeline *timeline, unsigned core,
                     const struct profile_progress *totals, GArray *slices, GArray *parts) {
    for (unsigned i = 0; i <= timeline->finished; i++) {
        const struct profile_progress *start = &timeline->starts[i];
        const struct profile_progress gain =
            progress_between(start, i < timeline->finished ? start + 1 : totals);
        if (gain.cycles == 0) break;
        for (unsigned signature = 0; signature < SIGNATURES; signature++) {
            const struct profile_slice_part part = {slices->len, signature,
                                                    timeline->stacks[i][signature]};
            if (part.weight > 0) g_array_append_val(parts, part);
        }
        struct profile_slice slice = {core, start->cycles, gain.cycles, gain.instructions, {0}};
        memcpy(slice.counters, gain.counters, sizeof slice.counters);
        g_array_append_val(slices, slice);
    }
}
