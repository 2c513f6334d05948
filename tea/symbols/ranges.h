/* Searches arrays of structures whose first member is a uint64_t address. */
#ifndef TEASIM_TEA_SYMBOLS_RANGES_H
#define TEASIM_TEA_SYMBOLS_RANGES_H

#include <glib.h>
#include <stdint.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int ranges_compare(const void *a, const void *b) {
    return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* In an array sorted by address, the last element that starts at or before `address`, or NULL. */
static inline void *ranges_floor(GArray *array, uint64_t address) {
    const size_t size = g_array_get_element_size(array);
    size_t low = 0, high = array->len;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (ranges_compare(array->data + middle * size, &address) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? NULL : array->data + (low - 1) * size;
}

#endif
