/* Numbers as users type and read them. Nothing here depends on the locale. */
#ifndef TEASIM_BASE_NUMBER_H
#define TEASIM_BASE_NUMBER_H

#include "base/error.h"

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The parsers take the whole of `text`, blanks at either end aside, and any letter case. */

/* A whole number: 1500000, 1_500_000, 1,500,000, 1.5M, 1.5e6 or 0x16e360. k, M, G and T are powers
 * of 1,000. */
bool number_parse_count(const char *text, uint64_t *count, struct error *error);

/* A number of bytes: as a count, but 1M, 1MB and 1 MiB all mean 1,048,576. */
bool number_parse_size(const char *text, uint64_t *bytes, struct error *error);

/* A finite number, with or without `unit` (such as "%"; may be NULL) after it. */
bool number_parse_real(const char *text, const char *unit, double *value, struct error *error);

/* Returned by value, so that a call can be an argument: printf("%s", number_grouped(n).text). */
struct number_text {
    char text[32];
};

struct number_text number_grouped(uint64_t count); /* 1,234,567 */
struct number_text number_brief(double count);     /* 1.23M */
struct number_text number_size(uint64_t bytes);    /* 2MiB: exact, in the largest unit that fits */

#ifdef __cplusplus
}
#endif

#endif
