#include "sim/ideal/writers.h"

enum { COARSEST_GRAIN = 8 };

_Static_assert(MEMORY_END / MEMORY_PAGE_BYTES <= UINT32_MAX, "a page's number has 32 bits");

static void free_page(void *page) {
    g_free(((struct page_writers *)page)->ids);
    g_free(page);
}

void writers_init(struct writers *writers) {
    *writers = (struct writers){.pages = g_hash_table_new_full(NULL, NULL, NULL, free_page)};
}

void writers_clear(struct writers *writers) {
    g_hash_table_unref(writers->pages);
}

void writers_fill_cache(struct writers *writers, uint32_t page) {
    const struct page_writers *found = g_hash_table_lookup(writers->pages, GUINT_TO_POINTER(page));
    writers->cache[page % WRITERS_CACHE_ENTRIES] =
        found ? *found : (struct page_writers){.page = page};
}

static size_t entry_count(const struct page_writers *page) {
    return MEMORY_PAGE_BYTES >> page->grain_bits;
}

/* Gives the page entries that are just fine enough for the range to consist of whole ones. */
bool writers_refine(struct writers *writers, uint64_t address, size_t size) {
    const struct page_writers old = *writers_page(writers, address);
    struct page_writers page = {.page = old.page,
                                .grain_bits = g_bit_nth_lsf(address | size | COARSEST_GRAIN, -1)};
    page.ids = g_try_new0(link_id, entry_count(&page));
    if (!page.ids) return false;
    for (size_t i = 0; old.ids && i < entry_count(&page); i++)
        page.ids[i] = old.ids[i >> (old.grain_bits - page.grain_bits)];
    g_hash_table_insert(writers->pages, GUINT_TO_POINTER(page.page), g_memdup2(&page, sizeof page));
    writers_fill_cache(writers, page.page);
    return true;
}

bool writers_forget(struct writers *writers, uint64_t address, size_t size) {
    const struct page_writers page = *writers_page(writers, address);
    if (!page.ids) return true;
    if (size < MEMORY_PAGE_BYTES) return writers_set(writers, address, size, 0);
    g_hash_table_remove(writers->pages, GUINT_TO_POINTER(page.page));
    writers_fill_cache(writers, page.page);
    return true;
}

void writers_list(const struct writers *writers, GArray *spans) {
    GHashTableIter pages;
    void *value;
    g_hash_table_iter_init(&pages, writers->pages);
    while (g_hash_table_iter_next(&pages, NULL, &value)) {
        const struct page_writers *page = value;
        const struct link_span span = {page->ids, entry_count(page)};
        g_array_append_val(spans, span);
    }
}
