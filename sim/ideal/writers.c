#include "sim/ideal/writers.h"

#include <string.h>

void writers_init(struct writers *writers) {
    *writers = (struct writers){.pages = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
}

void writers_clear(struct writers *writers) {
    g_hash_table_unref(writers->pages);
}

link_id *writers_add(struct writers *writers, uint64_t address) {
    const uint64_t page = address / MEMORY_PAGE_BYTES;
    link_id *ids = g_try_new0(link_id, MEMORY_PAGE_BYTES);
    if (!ids) return NULL;
    g_hash_table_insert(writers->pages, GSIZE_TO_POINTER(page), ids);
    writers->cache[page % WRITERS_CACHE_ENTRIES] = (struct cached_writers){page, ids};
    return ids + address % MEMORY_PAGE_BYTES;
}

void writers_forget(struct writers *writers, uint64_t address, size_t size) {
    link_id *ids = writers_find(writers, address);
    if (ids) memset(ids, 0, size * sizeof *ids);
}

void writers_list(const struct writers *writers, GArray *spans) {
    GHashTableIter pages;
    void *ids;
    g_hash_table_iter_init(&pages, writers->pages);
    while (g_hash_table_iter_next(&pages, NULL, &ids)) {
        const struct link_span span = {ids, MEMORY_PAGE_BYTES};
        g_array_append_val(spans, span);
    }
}
