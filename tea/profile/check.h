/* Whether a profile's tables keep the promises of profile.h. */
#ifndef TEASIM_TEA_PROFILE_CHECK_H
#define TEASIM_TEA_PROFILE_CHECK_H

#include "tea/profile/profile.h"

/* Looks at no derived field. A string that is NULL becomes "". */
bool profile_check(struct profile *profile, struct error *error);

#endif
