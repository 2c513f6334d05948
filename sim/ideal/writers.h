/* The store that last wrote each byte of physical memory. Only written pages take room, and
 * their entries never move. */
#ifndef TEASIM_SIM_IDEAL_WRITERS_H
#define TEASIM_SIM_IDEAL_WRITERS_H

#include "sim/ideal/chains.h"
#include "sim/memory/memory.h"

#include <glib.h>

enum { WRITERS_CACHE_ENTRIES = 8192 };

struct writers {
    GHashTable *pages; /* from a page's number to a link_id for each of its bytes */
    struct cached_writers {
        uint64_t page;
        link_id *ids; /* NULL if it has none; page 0 never has */
    } cache[WRITERS_CACHE_ENTRIES];
};

void writers_init(struct writers *writers);
void writers_clear(struct writers *writers);

/* The writers of the bytes from `address` to its page's end, or NULL if the page has none. */
static inline link_id *writers_find(struct writers *writers, uint64_t address) {
    const uint64_t page = address / MEMORY_PAGE_BYTES;
    struct cached_writers *cached = &writers->cache[page % WRITERS_CACHE_ENTRIES];
    if (cached->page != page)
        *cached = (struct cached_writers){
            page, g_hash_table_lookup(writers->pages, GSIZE_TO_POINTER(page))};
    return cached->ids ? cached->ids + address % MEMORY_PAGE_BYTES : NULL;
}

/* As writers_find(), for a page that has none yet. NULL if the host has too little memory. */
link_id *writers_add(struct writers *writers, uint64_t address);

/* Makes a range within one page count as there from the start. */
void writers_forget(struct writers *writers, uint64_t address, size_t size);

/* Appends a struct link_span for each page. */
void writers_list(const struct writers *writers, GArray *spans);

#endif
