/* The other end of the cores' memory ports: keeps the L1Ds coherent, holds the CLINT, and hands
 * all else to a backing.
 *
 * A request first takes the backing's time. It then locks its line, if other caches are in the
 * way, and probes them. Only as the reply is delivered is the line's data read, so no reply is
 * ever stale. Requests for a locked line take their turns oldest first, and a core keeps a line for
 * a while before it is probed: together these let contended stores and LR/SC loops progress. */
#ifndef TEASIM_SIM_UNCORE_UNCORE_H
#define TEASIM_SIM_UNCORE_UNCORE_H

#include "sim/uncore/backing.h"

#ifdef __cplusplus
extern "C" {
#endif

#define UNCORE_NEVER UINT64_MAX

struct clint;
struct contention;
struct directory;

/* What it points to must outlive the uncore. */
struct uncore_options {
    unsigned cores;
    uint64_t probe_latency; /* what probing other cores adds to a request */
    uint64_t hold_cycles;   /* for which a core keeps a line that it has asked to write */
    uint64_t chaos;         /* a seed for random delays, probes and shared grants; 0 for none */
    const struct backing *backing;
    struct clint *clint;
    struct contention *contention; /* or NULL */

    void *context;
    void (*clint_written)(void *context);
    void (*watch_hit)(void *context, unsigned core);
};

struct uncore;

struct uncore *uncore_create(const struct uncore_options *options);
void uncore_destroy(struct uncore *uncore);

/* A core's outputs in the cycle `now`, the release first. A request's address is below
 * MEMORY_END. Each returns false, and does nothing, if the core has broken the port's rules: a
 * tag that is in use, an answer to no probe, or a dirty line that the core may not write. */
bool uncore_release(struct uncore *uncore, unsigned core, const struct core_release *release,
                    uint64_t now);
bool uncore_request(struct uncore *uncore, unsigned core, const struct core_request *request,
                    uint64_t now);

/* Finishes a request that the backing left pending. A `ready` in the past means at once. */
void uncore_complete(struct uncore *uncore, unsigned core, unsigned tag, struct service service);

/* For each core, the next cycle in which to call uncore_deliver(), or UNCORE_NEVER. The array
 * stays where it is, and any call may change it. */
const uint64_t *uncore_due(const struct uncore *uncore);

/* The message that the core must be given as the cycle `now` ends, or NULL. It lasts until the next
 * one for that core. */
const struct core_message *uncore_deliver(struct uncore *uncore, unsigned core, uint64_t now);

/* Starts pulling a range within one page out of the L1Ds, for the host to read or to write. None
 * of its lines is granted again until uncore_end_recall(). */
void uncore_recall(struct uncore *uncore, uint64_t address, size_t size, bool write, uint64_t now);

/* The set of cores that have yet to answer the recall. */
unsigned uncore_recall_awaits(const struct uncore *uncore);

/* As uncore_deliver(), but only the recall's probes, and at once: for a core that is halted. */
const struct core_message *uncore_deliver_recall(struct uncore *uncore, unsigned core);

void uncore_end_recall(struct uncore *uncore);

/* Gives a page that an L1D may hold dirty lines of, for the caller to recall, until it returns
 * false. Then the L1Ds are clean, if nothing was delivered meanwhile. */
bool uncore_take_exclusive_page(struct uncore *uncore, uint64_t *address);

/* Whether an L1D may hold the line around an address, or an L1I some of its page. */
bool uncore_may_be_in_l1(struct uncore *uncore, uint64_t address);

/* The set of cores that have fetched code from a page since the last call for it. */
unsigned uncore_take_fetchers(struct uncore *uncore, uint64_t address);

/* From now on, accesses to the devices at memory_is_routed() addresses go to `access`, which
 * returns what a read gives. */
void uncore_route(struct uncore *uncore,
                  uint64_t (*access)(void *context, const struct core_request *request),
                  void *context);

/* From now on, `watch_hit` is called whenever a core gains the right to write this line. */
void uncore_watch(struct uncore *uncore, uint64_t address);

/* For cures. The core's request for a line, under way or the next, ends within `cycles` of now or
 * of its start, if it would wait for DRAM. With 0 cycles that holds whatever it would wait for. */
void uncore_hurry(struct uncore *uncore, unsigned core, uint64_t address, uint64_t cycles,
                  uint64_t now);

/* A cure may enter in the directory a line that it gives an L1, unless that is withheld. */
struct directory *uncore_directory(struct uncore *uncore);
bool uncore_withholds(const struct uncore *uncore, uint64_t address);

/* Whether any core has read or written the timer. */
bool uncore_has_used_clint(const struct uncore *uncore);

/* Describes the core's requests under way, for a report of a hang. Free with g_free(). */
char *uncore_describe(const struct uncore *uncore, unsigned core);

#ifdef __cplusplus
}
#endif

#endif
