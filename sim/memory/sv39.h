/* The format of Sv39 page tables, for those who build them and those who walk them. */
#ifndef TEASIM_SIM_MEMORY_SV39_H
#define TEASIM_SIM_MEMORY_SV39_H

#include "sim/memory/memory.h"

enum { SV39_LEVELS = 3, SV39_INDEX_BITS = 9, SV39_ENTRIES = 1 << SV39_INDEX_BITS };

enum pte_field {
    PTE_VALID = 1 << 0,
    PTE_READ = 1 << 1,
    PTE_WRITE = 1 << 2,
    PTE_EXECUTE = 1 << 3,
    PTE_USER = 1 << 4,
    PTE_ACCESSED = 1 << 6,
    PTE_DIRTY = 1 << 7,
    PTE_FRAME_SHIFT = 10,
    PTE_BITS = 34, /* a higher bit makes an entry invalid */
};

#define SATP_SV39 (UINT64_C(8) << 60)
#define SATP_ROOT_MASK ((MEMORY_END >> MEMORY_PAGE_BITS) - 1)

/* The bytes that one entry covers. The root is at level 2. */
static inline uint64_t sv39_span(int level) {
    return (uint64_t)MEMORY_PAGE_BYTES << (level * SV39_INDEX_BITS);
}

/* Where the table at physical address `table` has its entry for `address`. */
static inline uint64_t sv39_slot(uint64_t table, uint64_t address, int level) {
    uint64_t index = (address >> (MEMORY_PAGE_BITS + level * SV39_INDEX_BITS)) % SV39_ENTRIES;
    return table + index * sizeof(uint64_t);
}

static inline uint64_t sv39_read(const struct memory *memory, uint64_t slot) {
    const uint64_t *table = (const uint64_t *)memory_find_page(memory, slot);
    return table ? table[slot / sizeof *table % SV39_ENTRIES] : 0;
}

static inline uint64_t pte_frame(uint64_t entry) {
    return entry >> PTE_FRAME_SHIFT << MEMORY_PAGE_BITS;
}

static inline uint64_t pte_make(uint64_t frame, unsigned flags) {
    return frame >> MEMORY_PAGE_BITS << PTE_FRAME_SHIFT | flags;
}

#endif
