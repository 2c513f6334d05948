/* Zeroed host pages for guest memory. Running out is an ordinary failure. */
#ifndef TEASIM_SIM_MEMORY_PAGE_POOL_H
#define TEASIM_SIM_MEMORY_PAGE_POOL_H

#include <glib.h>
#include <stdint.h>

struct page_pool {
    GPtrArray *chunks;
    uint8_t *fresh, *fresh_end; /* what is left of the last chunk */
    void *returned;             /* a list, linked through each page's first word */
};

void page_pool_init(struct page_pool *pool);
void page_pool_clear(struct page_pool *pool);

/* Returns NULL while the host still has room for teasim to report that and end in good order. */
uint8_t *page_pool_take(struct page_pool *pool);
void page_pool_return(struct page_pool *pool, uint8_t *page);

#endif
