/* `teasim compare`: each sampler's error, then golden beside one of them. */
#ifndef TEASIM_TEA_VIEWS_COMPARE_H
#define TEASIM_TEA_VIEWS_COMPARE_H

#include "tea/analysis/scope.h"
#include "tea/format/table.h"

struct comparison {
    const struct profile_sampler *sampler; /* shown beside golden; it gives the main period */
    uint64_t top;
    const unsigned *event_sets; /* signature bits: also score TEA as if it tracked only these */
    size_t event_set_count;
};

void compare_print(const struct terminal *terminal, enum table_format format,
                   const struct scope *scope, const struct comparison *comparison);

/* The keys that JSON has before "rows", as a new object. */
cJSON *compare_summary_json(const struct scope *scope, const struct comparison *comparison);

#endif
