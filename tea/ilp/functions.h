/* The ideal machine's figures summed by function, beside a profile's. */
#ifndef TEASIM_TEA_ILP_FUNCTIONS_H
#define TEASIM_TEA_ILP_FUNCTIONS_H

#include "tea/ilp/ilp.h"

struct ilp_function {
    uint32_t number; /* in the report's `code` */
    uint64_t instructions, cycles;
    uint64_t critical_cycles;              /* of the whole run's critical path */
    double real_instructions, real_cycles; /* on the core, by the profile */
};

/* Those that ran, by falling cycles. Free with g_array_unref(). */
GArray *ilp_functions(const struct ilp_report *report);

#endif
