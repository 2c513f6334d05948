/* `teasim report`: where the cycles went. */
#ifndef TEASIM_TEA_VIEWS_REPORT_H
#define TEASIM_TEA_VIEWS_REPORT_H

#include "tea/analysis/breakdown.h"
#include "tea/format/table.h"

/* Prints the `top` costliest entries, and the diagnosis. The query must name its sampler. */
void report_print(const struct terminal *terminal, enum table_format format,
                  const struct scope *scope, struct breakdown_query query, uint64_t top);

#endif
