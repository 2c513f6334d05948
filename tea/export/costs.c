#include "tea/export/costs.h"

static bool has_cause(unsigned signature, unsigned cause) {
    return cause == CAUSE_BASE ? signature == 0 : signature >> cause & 1;
}

void costs_visit(const struct scope *scope, const struct profile_sampler *sampler,
                 void (*visit)(void *context, const struct profile_row *, const struct costs *),
                 void *context) {
    double weight_per_cycle = scope_weight_per_cycle(scope, sampler);
    struct rounding cycles = {0}, instructions = {0};
    for (size_t i = 0; i < sampler->row_count; i++) {
        const struct profile_row *row = &sampler->rows[i];
        if (!scope_has(scope, row->core, row->thread)) continue;
        struct costs costs = {{
            [COST_CYCLES] = rounding_take(&cycles, (double)row->weight / weight_per_cycle),
            [COST_INSTRUCTIONS] =
                rounding_take(&instructions, (double)row->count * scope->profile->extrapolation),
        }};
        for (unsigned position = 0; position < CAUSES; position++)
            if (has_cause(row->signature, cause_at(position)))
                costs.of[COST_FIRST_CAUSE + position] = costs.of[COST_CYCLES];
        if (costs.of[COST_CYCLES] || costs.of[COST_INSTRUCTIONS]) visit(context, row, &costs);
    }
}

void costs_add(struct costs *sum, const struct costs *costs) {
    for (unsigned i = 0; i < COSTS; i++) sum->of[i] += costs->of[i];
}
