/* An array that grows with the guest's data, and so may be more than the host can give. */
#ifndef TEASIM_SIM_IDEAL_SCRATCH_H
#define TEASIM_SIM_IDEAL_SCRATCH_H

#include <glib.h>
#include <stdbool.h>

struct scratch {
    void *data; /* free it with g_free() */
    size_t bytes;
};

/* What it adds is not set, and so takes no memory until it is used. */
static inline bool scratch_reserve(struct scratch *scratch, size_t bytes) {
    if (bytes <= scratch->bytes) return true;
    void *data = g_try_realloc(scratch->data, bytes + bytes / 4);
    if (!data) return false;
    *scratch = (struct scratch){data, bytes + bytes / 4};
    return true;
}

#endif
