/* What the terminal and the page both say of a fold. Each `char *` is a new string for g_free(). */
#ifndef TEASIM_TEA_VIEWS_FOLD_FIGURES_H
#define TEASIM_TEA_VIEWS_FOLD_FIGURES_H

#include "tea/analysis/fold.h"

struct fold_label {
    const char *amount_key, *rate_key; /* in CSV and JSON */
    const char *heading;               /* of its rate */
};

const struct fold_label *fold_label(enum fold_quantity quantity);

/* Between two positions: instructions a cycle, watts, or misses in 1,000 instructions. */
double fold_rate(const struct fold *fold, enum fold_quantity quantity, double from, double to);

/* Likewise from the exact curve, in one of its steps. */
double fold_exact_rate(const struct fold *fold, enum fold_quantity quantity, unsigned step);

char *fold_title(const struct fold *fold);
char *fold_summary(const struct fold *fold);

/* "fir.c:12", or else the function's name. */
char *fold_line_name(const struct fold *fold, const struct fold_line *line);
const char *fold_line_source(const struct fold *fold, const struct fold_line *line); /* or "" */

#define FOLD_MISS_NOTE "Misses are per 1,000 instructions."

#endif
