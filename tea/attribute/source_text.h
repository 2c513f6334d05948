/* Copies source lines into a profile. */
#ifndef TEASIM_TEA_ATTRIBUTE_SOURCE_TEXT_H
#define TEASIM_TEA_ATTRIBUTE_SOURCE_TEXT_H

#include "tea/profile/profile.h"

/* Fills in the lines around the profile's locations, from whichever files can be read. `paths`
 * has each file's path as the file system spells it. */
void source_text_export(struct profile *profile, const char *const *paths);

#endif
