/* The hottest instructions, each with golden's bar above a sampler's. */
#ifndef TEASIM_TEA_VIEWS_PAIRS_H
#define TEASIM_TEA_VIEWS_PAIRS_H

#include "tea/analysis/scope.h"
#include "tea/format/terminal.h"

/* Prints at most `top` of them, and the legend. */
void pairs_print(const struct terminal *terminal, const struct scope *scope,
                 const struct profile_sampler *sampler, uint64_t top);

#endif
