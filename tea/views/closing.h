/* What `teasim run` shows when the program has ended. */
#ifndef TEASIM_TEA_VIEWS_CLOSING_H
#define TEASIM_TEA_VIEWS_CLOSING_H

#include "tea/format/terminal.h"

struct profile;

/* Prints the run's totals, its hottest instructions as stacked bars with golden beside TEA, a
 * legend, TEA's error, and what to type next about the profile saved at `path`. */
void closing_print(const struct terminal *terminal, const struct profile *profile,
                   const char *path);

#endif
