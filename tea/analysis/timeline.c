#include "tea/analysis/timeline.h"

static void clear_moment(void *moment) {
    stack_clear(&((struct moment *)moment)->stack);
}

GArray *timeline_of(const struct scope *scope) {
    const struct profile *profile = scope->profile;
    bool used[SINK_MAX_CORES] = {0};
    for (size_t i = 0; i < profile->total_count; i++) {
        const struct profile_total *total = &profile->totals[i];
        used[total->core] |= total->cycles > 0 && scope_has(scope, total->core, total->thread);
    }

    GArray *moments = g_array_new(FALSE, FALSE, sizeof(struct moment));
    g_array_set_clear_func(moments, clear_moment);
    size_t next_part = 0;
    for (uint32_t i = 0; i < profile->slice_count; i++) {
        const struct profile_slice *slice = &profile->slices[i];
        struct moment moment = {
            .slice = slice,
            .start = (double)slice->start * profile->extrapolation,
            .cycles = (double)slice->cycles * profile->extrapolation,
            .instructions = (double)slice->instructions * profile->extrapolation,
        };
        for (; next_part < profile->slice_part_count && profile->slice_parts[next_part].slice == i;
             next_part++) {
            const struct profile_slice_part *part = &profile->slice_parts[next_part];
            stack_add(&moment.stack, part->signature, (double)part->weight);
        }
        stack_divide(&moment.stack, PROFILE_CYCLE / profile->extrapolation);
        if (used[slice->core] && slice->cycles > 0) {
            moment.watts = energy_joules(&scope->prices, slice->cycles, slice->counters) *
                           (double)profile->run.frequency / (double)slice->cycles;
            g_array_append_val(moments, moment);
        } else {
            clear_moment(&moment);
        }
    }
    return moments;
}
