/* Copies into a profile what its views need of the program, so that they can do without it. */
#ifndef TEASIM_TEA_ATTRIBUTE_LISTING_H
#define TEASIM_TEA_ATTRIBUTE_LISTING_H

#include "tea/attribute/code.h"

/* Fills in the objects, functions, instructions, locations, files and lines of every function that
 * holds a `used` site. Returns each used site's instruction, in an array to be freed with g_free().
 */
uint32_t *listing_export(const struct code *code, const bool *used, struct profile *profile);

#endif
