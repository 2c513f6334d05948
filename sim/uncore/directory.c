#include "sim/uncore/directory.h"

enum { REGION_PAGES = 1 << (DIRECTORY_REGION_BITS - MEMORY_PAGE_BITS) };

void directory_init(struct directory *directory) {
    directory->exclusive_pages = g_array_new(false, false, sizeof(uint64_t));
}

void directory_clear(struct directory *directory) {
    for (size_t i = 0; i < G_N_ELEMENTS(directory->regions); i++) g_free(directory->regions[i]);
    g_array_unref(directory->exclusive_pages);
}

struct directory_line directory_find(struct directory *directory, uint64_t address) {
    struct directory_page **region = &directory->regions[address >> DIRECTORY_REGION_BITS];
    if (!*region) *region = g_new0(struct directory_page, REGION_PAGES);
    struct directory_page *page = &(*region)[(address >> MEMORY_PAGE_BITS) % REGION_PAGES];
    const unsigned line = address / CORE_LINE_BYTES % DIRECTORY_PAGE_LINES;
    return (struct directory_line){page, &page->holders[line], UINT64_C(1) << line};
}

void directory_grant(struct directory *directory, uint64_t address, unsigned core, bool exclusive) {
    const struct directory_line line = directory_find(directory, address);
    *line.holders |= 1U << core;
    line.page->exclusive &= ~line.bit;
    if (exclusive) line.page->exclusive |= line.bit;
    if (exclusive && !line.page->listed) {
        const uint64_t page = address - address % MEMORY_PAGE_BYTES;
        g_array_append_val(directory->exclusive_pages, page);
        line.page->listed = true;
    }
}

void directory_revoke(struct directory *directory, uint64_t address, unsigned core,
                      bool invalidated) {
    const struct directory_line line = directory_find(directory, address);
    if (*line.holders == 1U << core) line.page->exclusive &= ~line.bit;
    if (invalidated) *line.holders &= ~(1U << core);
}

bool directory_take_exclusive_page(struct directory *directory, uint64_t *address) {
    GArray *pages = directory->exclusive_pages;
    if (pages->len == 0) return false;
    *address = g_array_index(pages, uint64_t, pages->len - 1);
    g_array_set_size(pages, pages->len - 1);
    directory_find(directory, *address).page->listed = false;
    return true;
}
