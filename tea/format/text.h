/* Text that came from a user's program or files, made safe for where it is shown.
 * Each function that returns `char *` returns a new string for g_free(). */
#ifndef TEASIM_TEA_FORMAT_TEXT_H
#define TEASIM_TEA_FORMAT_TEXT_H

#include <stdint.h>

enum { TEXT_NUMBER_SIZE = 32 };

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

/* Each writes into `buffer` and returns it. */
const char *text_grouped(uint64_t value, char buffer[TEXT_NUMBER_SIZE]); /* "1,234,567" */
const char *text_percent(double share, char buffer[TEXT_NUMBER_SIZE]);   /* "12.3%" */
/* For machines: every digit of a whole number, and 12 digits of any other. */
const char *text_exact(double value, char buffer[TEXT_NUMBER_SIZE]);
/* Three digits and an SI prefix: "12.3 uJ". */
const char *text_si(double value, const char *unit, char buffer[TEXT_NUMBER_SIZE]);

#endif
