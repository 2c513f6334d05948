/* Where a view's text goes, and what it may use there. */
#ifndef TEASIM_TEA_FORMAT_TERMINAL_H
#define TEASIM_TEA_FORMAT_TERMINAL_H

#include <stdbool.h>
#include <stdio.h>

struct terminal {
    FILE *out;
    unsigned width;    /* in columns */
    unsigned overflow; /* further columns that a table may take before its names are shortened */
    bool colour;
    bool unicode; /* it shows UTF-8 */
};

/* A terminal gets its own width and, unless NO_COLOR is set or TERM is dumb, colour. A file or a
 * pipe gets no colour, and $COLUMNS or else 80 columns that may overflow, so that grep finds whole
 * names. */
struct terminal terminal_detect(FILE *out);

/* Prints the text, made printable and wrapped, in bold where there is colour. */
void terminal_heading(const struct terminal *terminal, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Prints `lead`, then the text, made printable and wrapped to lines that start below its own. */
void terminal_paragraph(const struct terminal *terminal, const char *lead, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
