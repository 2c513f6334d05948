/* A profile in other tools' formats. The caller checks the stream for write errors. */
#ifndef TEASIM_TEA_EXPORT_EXPORT_H
#define TEASIM_TEA_EXPORT_EXPORT_H

#include "tea/analysis/scope.h"

#include <stdio.h>

void export_callgrind(FILE *out, const struct scope *scope, const struct profile_sampler *sampler);
void export_pprof(FILE *out, const struct scope *scope, const struct profile_sampler *sampler);
void export_folded(FILE *out, const struct scope *scope, const struct profile_sampler *sampler);

/* Chrome's trace format. It shows whole cores over time, from golden whatever the sampler. */
void export_trace(FILE *out, const struct scope *scope, const struct profile_sampler *sampler);

#endif
