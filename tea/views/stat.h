/* `teasim stat`: whole-run counters and stall analysis. */
#ifndef TEASIM_TEA_VIEWS_STAT_H
#define TEASIM_TEA_VIEWS_STAT_H

#include "tea/analysis/scope.h"
#include "tea/format/table.h"

void stat_print(const struct terminal *terminal, enum table_format format,
                const struct scope *scope);

/* What it prints as JSON, as a new object. */
cJSON *stat_json(const struct scope *scope);

#endif
