/* The store that last wrote each byte of physical memory. Only written pages take room. A page has
 * an entry for each 8 bytes, until a store to part of an entry splits all of them. */
#ifndef TEASIM_SIM_IDEAL_WRITERS_H
#define TEASIM_SIM_IDEAL_WRITERS_H

#include "sim/ideal/chains.h"
#include "sim/memory/memory.h"

#include <glib.h>

enum { WRITERS_CACHE_ENTRIES = 8192 };

struct page_writers {
    link_id *ids;        /* NULL if it has none; page 0 never has */
    uint32_t page;       /* its number */
    uint32_t grain_bits; /* an entry stands for 2 ** grain_bits bytes */
};

struct writers {
    GHashTable *pages; /* from a page's number to its struct page_writers */
    struct page_writers cache[WRITERS_CACHE_ENTRIES];
};

void writers_init(struct writers *writers);
void writers_clear(struct writers *writers);

/* For the functions below. */
void writers_fill_cache(struct writers *writers, uint32_t page);
bool writers_refine(struct writers *writers, uint64_t address, size_t size);

static inline const struct page_writers *writers_page(struct writers *writers, uint64_t address) {
    const uint32_t page = address / MEMORY_PAGE_BYTES;
    const struct page_writers *cached = &writers->cache[page % WRITERS_CACHE_ENTRIES];
    if (G_UNLIKELY(cached->page != page)) writers_fill_cache(writers, page);
    return cached;
}

/* In all that follow, a range lies within one page and is not empty. */

/* The entries that overlap a range, if any. They stay in place until the next change. */
static inline struct link_span writers_find(struct writers *writers, uint64_t address,
                                            size_t size) {
    const struct page_writers *page = writers_page(writers, address);
    const size_t offset = address % MEMORY_PAGE_BYTES, first = offset >> page->grain_bits;
    if (!page->ids) return (struct link_span){NULL, 0};
    return (struct link_span){page->ids + first,
                              ((offset + size - 1) >> page->grain_bits) - first + 1};
}

/* Each returns false if the host has too little memory. The second makes the range count as there
 * from the start. */
static inline bool writers_set(struct writers *writers, uint64_t address, size_t size, link_id id) {
    const struct page_writers *page = writers_page(writers, address);
    const bool fits = page->ids && ((address | size) & ((1U << page->grain_bits) - 1)) == 0;
    if (G_UNLIKELY(!fits) && !writers_refine(writers, address, size)) return false;
    const struct link_span span = writers_find(writers, address, size);
    for (size_t i = 0; i < span.count; i++) span.ids[i] = id;
    return true;
}

bool writers_forget(struct writers *writers, uint64_t address, size_t size);

/* Appends a struct link_span for each page. */
void writers_list(const struct writers *writers, GArray *spans);

#endif
