/* Finds the name that a user most likely meant. */
#ifndef TEASIM_BASE_NEAREST_H
#define TEASIM_BASE_NEAREST_H

#include <stddef.h>

/* A search under way: start with `(struct nearest){.wanted = text}`, then offer each candidate. */
struct nearest {
    const char *wanted;
    const char *name; /* the closest so far, the first among equals; NULL before any offer */
    size_t distance;
};

/* `candidate` must outlive the search. */
void nearest_offer(struct nearest *nearest, const char *candidate);

/* The closest name if it is close enough to be a slip or an abbreviation, else NULL. */
const char *nearest_plausible(const struct nearest *nearest);

/* The insertions, deletions, changes and swaps of neighbours that turn one name into the other,
 * letter case aside. Only the first 255 bytes of each count. */
size_t name_distance(const char *a, const char *b);

#endif
