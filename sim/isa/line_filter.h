/* A direct-mapped set of physical lines, each read or also written. All zeros is an empty one. */
#ifndef TEASIM_SIM_ISA_LINE_FILTER_H
#define TEASIM_SIM_ISA_LINE_FILTER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FILTER_LINES = 512, FILTER_LINE_BYTES = 64 };

struct line_filter {
    uint64_t entries[FILTER_LINES]; /* a line's number, doubled, plus one if it has been written */
};

/* A NULL filter has nothing. */
static inline bool line_filter_has(const struct line_filter *filter, uint64_t address, bool write) {
    const uint64_t line = address / FILTER_LINE_BYTES;
    return filter && (filter->entries[line % FILTER_LINES] | !write) == 2 * line + 1;
}

static inline void line_filter_put(struct line_filter *filter, uint64_t address, bool write) {
    const uint64_t line = address / FILTER_LINE_BYTES;
    filter->entries[line % FILTER_LINES] = 2 * line + write;
}

/* Gives the address of each line that it has, and returns their number. */
static inline size_t line_filter_list(const struct line_filter *filter,
                                      uint64_t addresses[FILTER_LINES]) {
    size_t count = 0;
    for (size_t i = 0; i < FILTER_LINES; i++)
        if (filter->entries[i]) addresses[count++] = filter->entries[i] / 2 * FILTER_LINE_BYTES;
    return count;
}

#endif
