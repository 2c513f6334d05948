/* The few things that cost a run the most, by the rules in docs/diagnosis.md. */
#ifndef TEASIM_TEA_ANALYSIS_DIAGNOSIS_H
#define TEASIM_TEA_ANALYSIS_DIAGNOSIS_H

#include "tea/analysis/advice.h"
#include "tea/analysis/scope.h"

#include <glib.h>

struct finding {
    const struct advice *advice;
    double share;
    char *place;          /* as it follows the share: "in walk, a.c:12" */
    uint32_t instruction; /* the costliest there, or PROFILE_NONE */
    unsigned signature;   /* that instruction's, or 0 */
    char *evidence;       /* a source line, an instruction or a cache line; or NULL */
};

/* A new array of struct finding, from golden: the largest share first. */
GArray *diagnosis_of(const struct scope *scope);

#endif
