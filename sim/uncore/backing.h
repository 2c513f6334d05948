/* What lies behind the cores' memory ports, once coherence and the CLINT are dealt with.
 *
 * The built-in backing is a `struct hierarchy` for the timing and the machine's own memory for
 * the data. Another one, such as a SystemC platform, may keep the data elsewhere: the machine's
 * memory is then only the host's copy, which the two functions for the host keep in step. */
#ifndef TEASIM_SIM_UNCORE_BACKING_H
#define TEASIM_SIM_UNCORE_BACKING_H

#include "sim/core/core.h"
#include "sim/memory/memory.h"
#include "sim/uncore/hierarchy.h"

#ifdef __cplusplus
extern "C" {
#endif

#define BACKING_PENDING UINT64_MAX

struct backing {
    void *context;

    /* Starts on a request for a line or for a device. If the answer's `ready` is BACKING_PENDING,
     * uncore_complete() must give the real one later. */
    struct service (*request)(void *context, unsigned core, const struct core_request *request,
                              uint64_t now);

    /* The reply is being delivered, perhaps later than `ready`. Fills in the line as it is now,
     * after every write-back and host write so far, or the value read from a device. */
    void (*read)(void *context, unsigned core, const struct core_request *request,
                 uint8_t data[CORE_LINE_BYTES]);

    void (*write_back)(void *context, unsigned core, uint64_t address,
                       const uint8_t data[CORE_LINE_BYTES], uint64_t now);

    /* Each of the rest may be NULL. */

    void (*read_counters)(void *context, unsigned core, uint64_t counters[SINK_COUNTERS]);
    void (*warm)(void *context, uint64_t address, bool write);

    /* The host is about to read a range within one page of `memory`, which no L1D holds dirty. */
    void (*before_host_read)(void *context, struct memory *memory, uint64_t address, size_t size);
    void (*after_host_write)(void *context, uint64_t address, const void *data, size_t size);

    /* The reply to a request for the L1D is being delivered; other L1Ds are out of its way. */
    void (*grant)(void *context, unsigned core, const struct core_request *request, uint64_t now);
    /* Called in place of `warm`, for a backing in which it matters whose access it is. */
    void (*warm_core)(void *context, unsigned core, uint64_t address, bool write);
    /* For cures: as hierarchy_bring_near(). */
    void (*bring_near)(void *context, unsigned core, uint64_t address);
    /* For warming: as hierarchy_train(). */
    void (*train)(void *context, unsigned core, uint64_t address, uint64_t instructions);
};

/* Passes on an emulated access, if the backing takes them. */
static inline void backing_warm(const struct backing *backing, unsigned core, uint64_t address,
                                bool write) {
    if (backing->warm_core)
        backing->warm_core(backing->context, core, address, write);
    else if (backing->warm)
        backing->warm(backing->context, address, write);
}

/* The built-in backing. Reads of its devices give 0. Returns false and fills `error` on failure. */
bool backing_open(struct backing *backing, const struct hierarchy_settings *settings,
                  struct memory *memory, struct error *error);
void backing_close(struct backing *backing);

#ifdef __cplusplus
}
#endif

#endif
