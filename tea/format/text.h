/* Text that came from a user's program or files, made safe for where it is shown.
 * Each function that returns `char *` returns a new string for g_free(). */
#ifndef TEASIM_TEA_FORMAT_TEXT_H
#define TEASIM_TEA_FORMAT_TEXT_H

#include "base/number.h"

/* Valid UTF-8. A byte that is not part of a valid sequence is read as Latin-1. */
char *text_utf8(const char *text);

/* As text_utf8(), on one line: tabs are expanded, and other control characters are spelt out as
 * \x1b or \u202e. It is safe for a terminal. */
char *text_printable(const char *text);

/* As text_printable(), and escaped for HTML and SVG, in content and in attributes. */
char *text_markup(const char *text);

/* The terminal columns that printable text takes. */
unsigned text_width(const char *printable);

/* Printable text of `width` columns at most, with ".." in place of its middle if need be. */
char *text_fit(const char *printable, unsigned width);

/* Likewise, with ".." in place of its end. */
char *text_cut(const char *printable, unsigned width);

/* Likewise for "function, file:line": the function gives way first, and then goes. */
char *text_fit_place(const char *printable, unsigned width);

/* "12.3%" */
struct number_text text_percent(double share);
/* Rounded, with its digits grouped: "-1,234.5". */
struct number_text text_decimal(double value, unsigned decimals);
/* Three digits and an SI prefix: "12.3 uJ". */
struct number_text text_si(double value, const char *unit);
/* For machines: every digit of a whole number, and 15 digits of any other. */
struct number_text text_exact(double value);

struct count_text {
    char text[64];
};

/* Rounded and grouped, with a noun whose plural adds an s: "1 cycle", "1,200 cycles". */
struct count_text text_count(double count, const char *noun);

#endif
