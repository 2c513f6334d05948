/* A profile as one HTML file that needs nothing else. */
#ifndef TEASIM_TEA_PAGE_PAGE_H
#define TEASIM_TEA_PAGE_PAGE_H

#include "tea/analysis/scope.h"

#include <stdio.h>

/* `tea` is the sampler shown beside golden. The caller checks the stream for write errors. */
void page_write(FILE *out, const struct scope *scope, const struct profile_sampler *tea);

#endif
