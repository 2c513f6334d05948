/* The timing of all that lies behind the L1s: each core's own L2 and prefetcher, the last-level
 * cache that they share, and DRAM. It holds no data.
 *
 * The caches are write-back, and neither inclusive nor exclusive of those before them. Calls come
 * in the order of their `now`. */
#ifndef TEASIM_SIM_UNCORE_HIERARCHY_H
#define TEASIM_SIM_UNCORE_HIERARCHY_H

#include "base/error.h"
#include "sim/uncore/hierarchy_types.h"
#include "tea/sink.h"

#ifdef __cplusplus
extern "C" {
#endif

struct hierarchy;

struct hierarchy *hierarchy_create(const struct hierarchy_settings *settings, struct error *error);
void hierarchy_destroy(struct hierarchy *hierarchy);

/* What an L1 of `core` asks for, and a dirty line that its L1D gives up. */
struct service hierarchy_read(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                              uint64_t now);
void hierarchy_write_back(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                          uint64_t now);

/* A read's reply is going to the core's L1D, after any probes. The other L2s give the line up if
 * it is `for_writing`, and else clean it. With one core this does nothing. */
void hierarchy_grant(struct hierarchy *hierarchy, unsigned core, uint64_t address, bool for_writing,
                     uint64_t now);

/* An emulated access: it changes what the caches hold, takes no time and is not counted. The second
 * is for core 0. */
void hierarchy_warm_core(struct hierarchy *hierarchy, unsigned core, uint64_t address, bool write);
void hierarchy_warm(struct hierarchy *hierarchy, uint64_t address, bool write);

/* Puts a line in the last-level cache, in no time, unless that or the core's L2 has it. */
void hierarchy_bring_near(struct hierarchy *hierarchy, unsigned core, uint64_t address);

/* Fills in the entries of enum sink_counter. */
void hierarchy_read_counters(const struct hierarchy *hierarchy, unsigned core,
                             uint64_t counters[SINK_COUNTERS]);

/* Before an emulated access warms a line: lets the prefetcher learn of it, and fetch in no time.
 * `instructions` counts those that the core's stand-in has run, and is the only clock. */
void hierarchy_train(struct hierarchy *hierarchy, unsigned core, uint64_t address,
                     uint64_t instructions);

#ifdef __cplusplus
}
#endif

#endif
