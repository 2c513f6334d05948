#include "sim/core/model.h"

#include <string.h>

/* models.def has a MODEL(symbol) line for each model in this build. */
#define MODEL(symbol) extern const struct core_model symbol;
#include "models.def"
#undef MODEL

static const struct core_model *const models[] = {
#define MODEL(symbol) &(symbol),
#include "models.def"
#undef MODEL
    NULL,
};

const struct core_model *core_model_at(size_t index) {
    const struct core_model *const *model = models;
    for (; *model && index > 0; index--) model++;
    return *model;
}

const struct core_model *core_model_find(const char *name) {
    const struct core_model *const *model = models;
    while (*model && strcmp((*model)->name, name) != 0) model++;
    return *model;
}

struct core *core_create(const struct core_model *model, const struct core_options *options,
                         struct error *error) {
    return model->functions->create(options, error);
}

void core_destroy(struct core *core) {
    if (core) core->functions->destroy(core);
}

struct core_outputs *core_outputs(struct core *core) {
    return &core->outputs;
}

void core_step(struct core *core, const struct core_inputs *inputs) {
    core->functions->step(core, inputs);
}

void core_read_counters(const struct core *core, uint64_t counters[TRACE_COUNTERS]) {
    core->functions->read_counters(core, counters);
}

bool core_read_head(const struct core *core, uint64_t *pc, uint32_t *bits) {
    return core->functions->read_head(core, pc, bits);
}

void core_record_waves(struct core *core, bool on, uint64_t cycle) {
    core->functions->record_waves(core, on, cycle);
}
