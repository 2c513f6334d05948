/* Small SVG plots. Each is one <svg> element that works as a file or inside a page, in light and
 * dark. Labels may hold any bytes. The caller checks the stream for write errors. */
#ifndef TEASIM_TEA_FORMAT_PLOT_H
#define TEASIM_TEA_FORMAT_PLOT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

struct plot_series {
    const char *name;   /* in the legend; NULL leaves it out */
    const char *colour; /* "#rrggbb", or NULL for the next of a colour-blind-safe cycle */
    const double *y;    /* a value for each x or category; NaN leaves a gap in a line */
    bool dashed;        /* lines only */
};

struct plot {
    const char *title, *x_label, *y_label; /* each may be NULL */
    const struct plot_series *series;
    size_t series_count;
    size_t count;                  /* of categories, or of x */
    const char *const *categories; /* bars only */
    const double *x;               /* lines and areas only; ascending */
    bool log_x, log_y;             /* lines only */
    const double *marks;           /* lines and areas only: x values to rule a vertical line at */
    size_t mark_count;
};

/* One horizontal bar for each category, with the series stacked. `x_label` names the values. */
void plot_bars(FILE *out, const struct plot *plot);
void plot_lines(FILE *out, const struct plot *plot);
/* The series stacked on each other, over x. */
void plot_areas(FILE *out, const struct plot *plot);

#endif
