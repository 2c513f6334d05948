/* The cache lines that cores fight over. */
#ifndef TEASIM_TEA_ANALYSIS_CONFLICTS_H
#define TEASIM_TEA_ANALYSIS_CONFLICTS_H

#include "tea/analysis/scope.h"

#include <glib.h>

/* One instruction's coherence misses on a line, in one thread. */
struct contender {
    uint32_t instruction, thread;
    double misses, cycles;
};

struct contended_line {
    uint32_t process;
    uint64_t address;
    const char *symbol; /* or "" */
    double misses, cycles;
    GArray *contenders; /* struct contender, the most cycles first */
};

/* A new array of struct contended_line, the most cycles first. */
GArray *conflicts_of(const struct scope *scope);

/* "0x7f040 (counters)", for g_free(). */
char *contended_line_name(const struct contended_line *line);

/* "queueing", "eviction" or "coherence"; and what that means. */
const char *contention_name(enum contention_cause cause);
const char *contention_meaning(enum contention_cause cause);

#endif
