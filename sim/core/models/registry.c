/* Finds the models that were built into this program. */
#include "sim/core/core.h"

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
