#include "sim/machine/reverse_map.h"

#include "sim/memory/sv39.h"

#include <glib.h>

struct reverse_map {
    const struct memory *memory;
    GHashTable *pages; /* frame to virtual page, as of the last walk; each may have moved since */
};

struct reverse_map *reverse_map_create(const struct memory *memory) {
    struct reverse_map *map = g_new(struct reverse_map, 1);
    *map = (struct reverse_map){memory, g_hash_table_new(NULL, NULL)};
    return map;
}

void reverse_map_destroy(struct reverse_map *map) {
    if (!map) return;
    g_hash_table_unref(map->pages);
    g_free(map);
}

static void add_table(struct reverse_map *map, uint64_t table, int level, uint64_t start) {
    for (uint64_t index = 0; index < SV39_ENTRIES; index++) {
        const uint64_t address = start + index * sv39_span(level);
        const uint64_t entry = sv39_read(map->memory, sv39_slot(table, address, level));
        if (!(entry & PTE_VALID)) continue;
        if (level == 0)
            g_hash_table_insert(map->pages, GSIZE_TO_POINTER(pte_frame(entry)),
                                GSIZE_TO_POINTER(address));
        else if (!(entry & (PTE_READ | PTE_EXECUTE)))
            add_table(map, pte_frame(entry), level - 1, address);
    }
}

static uint64_t frame_of(const struct memory *memory, uint64_t root, uint64_t address) {
    uint64_t frame = root;
    for (int level = SV39_LEVELS - 1; level >= 0; level--)
        frame = pte_frame(sv39_read(memory, sv39_slot(frame, address, level)));
    return frame;
}

uint64_t reverse_map_find(struct reverse_map *map, uint64_t satp, uint64_t physical) {
    if (!(satp & SATP_SV39)) return physical;
    const uint64_t root = (satp & SATP_ROOT_MASK) << MEMORY_PAGE_BITS;
    const uint64_t offset = physical % MEMORY_PAGE_BYTES;
    void *const frame = GSIZE_TO_POINTER(physical - offset);

    uint64_t page = GPOINTER_TO_SIZE(g_hash_table_lookup(map->pages, frame));
    if (!page || frame_of(map->memory, root, page) != physical - offset) {
        g_hash_table_remove_all(map->pages);
        add_table(map, root, SV39_LEVELS - 1, 0);
        page = GPOINTER_TO_SIZE(g_hash_table_lookup(map->pages, frame));
    }
    return page ? page + offset : 0;
}
