/* The ideal machine's schedule in the user's terms: tables, and a data-flow graph. */
#ifndef TEASIM_TEA_ILP_ILP_H
#define TEASIM_TEA_ILP_ILP_H

#include "base/ideal_schedule.h"
#include "tea/attribute/code.h"
#include "tea/format/table.h"

struct ilp_report {
    const struct ideal_schedule *schedule; /* whose sites are numbered as those of `code` */
    const struct code *code;
    const struct profile *profile; /* for the achieved IPC; or NULL */
    const char *program;
    const char *roi; /* or NULL */
    uint64_t window; /* or 0 */
    bool core_latencies, complete;
};

enum ilp_table { ILP_ALL_TABLES = -1, ILP_FUNCTIONS, ILP_HISTOGRAM, ILP_PATH, ILP_TABLES };

/* JSON holds every table, whichever is asked for, and CSV the functions unless one is. `top`
 * limits the functions and the critical path. */
void ilp_print(const struct terminal *terminal, enum table_format format,
               const struct ilp_report *report, enum ilp_table which, uint64_t top);

/* Graphviz: a row for each cycle, with the longest chain in bold. */
void ilp_write_graph(FILE *out, const struct ilp_report *report);

/* Whether a profile ran this very file, as far as build ids can tell. */
bool ilp_profile_has(const struct profile *profile, const struct code_object *object);

#endif
