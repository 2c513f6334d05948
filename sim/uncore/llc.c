#include "sim/uncore/llc.h"

#include "base/number.h"
#include "sim/core/core.h"

#include <stdlib.h>

/* A tag is 0 if empty, and else a line's number, which takes 30 bits, above these two flags. */
enum { VALID = 1, DIRTY = 2, FLAG_BITS = 2 };

bool llc_init(struct llc *llc, uint64_t bytes, unsigned ways, struct error *error) {
    const uint64_t lines = bytes / CORE_LINE_BYTES;
    *llc = (struct llc){lines / ways, ways, calloc(lines, sizeof *llc->tags)};
    return llc->tags ||
           error_set(error, "the host has no memory left to model a last-level cache of %s",
                     number_size(bytes).text);
}

void llc_clear(struct llc *llc) {
    free(llc->tags);
    llc->tags = NULL;
}

struct llc_outcome llc_touch(struct llc *llc, uint64_t address, bool write) {
    const uint32_t line = address / CORE_LINE_BYTES;
    const uint32_t wanted = line << FLAG_BITS | VALID;
    const uint32_t dirty = write ? DIRTY : 0;
    uint32_t *set = &llc->tags[(size_t)(line % llc->sets) * llc->ways];

    uint32_t displaced = wanted | dirty;
    for (uint32_t way = 0; way < llc->ways; way++) {
        const uint32_t tag = set[way];
        set[way] = displaced;
        if ((tag | DIRTY) == (wanted | DIRTY)) {
            set[0] = tag | dirty;
            return (struct llc_outcome){.hit = true};
        }
        displaced = tag;
    }
    return (struct llc_outcome){.evicted_dirty = displaced & DIRTY,
                                .evicted = (uint64_t)(displaced >> FLAG_BITS) * CORE_LINE_BYTES};
}
