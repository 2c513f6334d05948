/* The figures of a page, which assets/model.js reads. */
#ifndef TEASIM_TEA_PAGE_DATA_H
#define TEASIM_TEA_PAGE_DATA_H

#include "tea/analysis/scope.h"

#include <stdio.h>

/* Writes them as <script> elements of JSON, which hold data and never run. */
void page_write_data(FILE *out, const struct scope *scope, const struct profile_sampler *tea);

#endif
