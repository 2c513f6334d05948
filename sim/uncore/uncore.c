#include "sim/uncore/uncore.h"

#include "sim/uncore/chaos.h"
#include "sim/uncore/clint.h"
#include "sim/uncore/contention.h"
#include "sim/uncore/directory.h"
#include "sim/uncore/port.h"

#include <inttypes.h>
#include <string.h>

enum {
    OWN_DEVICE_CYCLES = 10,
    READ_HOLD_CYCLES = 12, /* enough for a load that missed to replay */
};

struct uncore {
    uint64_t due[SINK_MAX_CORES];
    struct uncore_options options;
    struct port *ports;
    uint64_t requests, random_draws;
    uint64_t recall_start, recall_end;
    uint64_t watched;
    bool has_used_clint;
    struct directory directory;
    uint64_t (*access_routed)(void *context, const struct core_request *request); /* or NULL */
    void *routed_context;
};

struct uncore *uncore_create(const struct uncore_options *options) {
    struct uncore *uncore = g_new0(struct uncore, 1);
    uncore->options = *options;
    uncore->ports = g_new0(struct port, options->cores);
    uncore->watched = MEMORY_END;
    directory_init(&uncore->directory);
    for (unsigned core = 0; core < options->cores; core++) {
        port_init(&uncore->ports[core]);
        uncore->due[core] = UNCORE_NEVER;
    }
    return uncore;
}

void uncore_destroy(struct uncore *uncore) {
    if (!uncore) return;
    for (unsigned core = 0; core < uncore->options.cores; core++) port_clear(&uncore->ports[core]);
    directory_clear(&uncore->directory);
    g_free(uncore->ports);
    g_free(uncore);
}

const uint64_t *uncore_due(const struct uncore *uncore) {
    return uncore->due;
}

static void schedule(struct uncore *uncore, struct transaction *transaction, uint64_t due) {
    transaction->due = due;
    uncore->due[transaction->core] = MIN(uncore->due[transaction->core], due);
}

static void queue_probe(struct uncore *uncore, unsigned core, struct probe probe) {
    g_array_append_val(uncore->ports[core].probes, probe);
    uncore->due[core] = MIN(uncore->due[core], probe.due);
}

static struct transaction *open_transaction(struct uncore *uncore, unsigned core,
                                            const struct core_request *request) {
    struct transaction *transaction = port_open_transaction(&uncore->ports[core], request);
    transaction->core = core;
    transaction->age = uncore->requests++;
    return transaction;
}

/* Chaos */

static uint64_t random_below(struct uncore *uncore, uint64_t bound) {
    return chaos_random(uncore->options.chaos, uncore->random_draws++) % bound;
}

static uint64_t random_delay(struct uncore *uncore) {
    if (!uncore->options.chaos) return 0;
    return random_below(uncore, random_below(uncore, 16) ? 24 : 400);
}

/* Plans to take away a line that the core was given lately, often the one given just now. */
static void plan_theft(struct uncore *uncore, unsigned core, uint64_t address, uint64_t now) {
    struct port *port = &uncore->ports[core];
    if (port->transactions[PORT_CHAOS_TAG].request.valid) return;
    const uint64_t earlier = port->grants[random_below(uncore, PORT_GRANTS)].address;
    const struct core_request theft = {
        .valid = true,
        .kind = random_below(uncore, 2) ? CORE_READ_EXCLUSIVE : CORE_READ_SHARED,
        .tag = PORT_CHAOS_TAG,
        .address = earlier ? earlier : address,
    };
    schedule(uncore, open_transaction(uncore, core, &theft), now + 1 + random_below(uncore, 300));
}

/* From the cores */

static bool is_clint(const struct core_request *request) {
    return request->kind >= CORE_READ_DEVICE && clint_contains(request->address);
}

static bool is_routed(const struct uncore *uncore, const struct core_request *request) {
    return request->kind >= CORE_READ_DEVICE && uncore->access_routed &&
           memory_is_routed(request->address);
}

static bool was_taken(struct port *port, const struct core_request *request) {
    const struct grant *grant = port_grant(port, request->address);
    if (grant->address != request->address) return false;
    if (request->kind == CORE_READ_EXCLUSIVE) return grant->left < RIGHT_WRITE;
    return request->kind == CORE_READ_SHARED && grant->left < RIGHT_READ;
}

static void hurry_up(struct uncore *uncore, struct transaction *transaction, uint64_t cycles,
                     uint64_t now) {
    if (cycles > 0 && !transaction->from_dram) return;
    transaction->from_dram = false;
    transaction->is_instant |= cycles == 0;
    if (transaction->due != UNCORE_NEVER)
        schedule(uncore, transaction, MIN(transaction->due, now + cycles));
}

bool uncore_request(struct uncore *uncore, unsigned core, const struct core_request *request,
                    uint64_t now) {
    const struct uncore_options *options = &uncore->options;
    struct port *port = &uncore->ports[core];
    if (request->tag >= CORE_TAGS || port->transactions[request->tag].request.valid) return false;

    open_transaction(uncore, core, request);
    if (options->contention)
        contention_request(options->contention, core, request, was_taken(port, request), now);
    const struct service service =
        is_clint(request) || is_routed(uncore, request)
            ? (struct service){.ready = now + OWN_DEVICE_CYCLES}
            : options->backing->request(options->backing->context, core, request, now);
    if (service.ready != BACKING_PENDING) uncore_complete(uncore, core, request->tag, service);
    struct hurry *hurry = port_hurry(port, request->address);
    if (hurry->address == request->address) {
        hurry_up(uncore, &port->transactions[request->tag], hurry->cycles, now);
        hurry->address = 0;
    }
    return true;
}

void uncore_complete(struct uncore *uncore, unsigned core, unsigned tag, struct service service) {
    struct transaction *transaction = &uncore->ports[core].transactions[tag];
    transaction->from_dram = service.from_dram;
    if (service.from_peer) service.ready += uncore->options.probe_latency;
    schedule(uncore, transaction, service.ready + random_delay(uncore));
    if (uncore->options.contention)
        contention_served(uncore->options.contention, core, tag, service);
}

static uint64_t probe_latency(const struct uncore *uncore, const struct transaction *transaction) {
    return transaction->is_instant ? 0 : uncore->options.probe_latency;
}

static void take_answer(struct uncore *uncore, unsigned core, const struct probe *probe, bool dirty,
                        uint64_t now) {
    struct transaction *transaction = probe->transaction;
    if (!transaction) {
        uncore->ports[core].recall_probes--;
        return;
    }
    if (transaction->core != core) {
        struct grant *grant = port_grant(&uncore->ports[core], probe->address);
        if (grant->address == probe->address)
            grant->left = MIN(grant->left, probe->invalidate ? RIGHT_NONE : RIGHT_READ);
    }
    if (dirty) transaction->from_dram = false;
    if (--transaction->probes == 0)
        schedule(uncore, transaction, now + probe_latency(uncore, transaction) / 2);
}

bool uncore_release(struct uncore *uncore, unsigned core, const struct core_release *release,
                    uint64_t now) {
    const struct uncore_options *options = &uncore->options;
    const struct directory_line line = directory_find(&uncore->directory, release->address);
    if (release->dirty && directory_conflicts(line, false) != 1U << core) return false;
    struct probe probe = {0};
    if (release->answers_probe) {
        if (!port_answer_probe(&uncore->ports[core], release->address, &probe)) return false;
        take_answer(uncore, core, &probe, release->dirty, now);
    }
    if (release->dirty) {
        options->backing->write_back(options->backing->context, core, release->address,
                                     release->data, now);
        if (options->contention)
            contention_write_back(options->contention, core, release->address, now);
    }
    directory_revoke(&uncore->directory, release->address, core, probe.invalidate);
    return true;
}

/* To the cores */

static void pass_lock_on(struct uncore *uncore, struct directory_line line, uint64_t address,
                         uint64_t now) {
    struct transaction *oldest = NULL;
    for (unsigned core = 0; core < uncore->options.cores; core++) {
        const struct port *port = &uncore->ports[core];
        for (unsigned i = 0; i < port->active_count; i++) {
            struct transaction *other = port->active[i];
            if (other->wants_lock && other->request.address == address &&
                (!oldest || other->age < oldest->age))
                oldest = other;
        }
    }
    if (!oldest) {
        line.page->locked &= ~line.bit;
        return;
    }
    oldest->wants_lock = false;
    oldest->has_lock = true;
    schedule(uncore, oldest, now + 1);
}

static void set_contested(struct uncore *uncore, struct transaction *transaction, bool contested,
                          uint64_t now) {
    if (transaction->contested == contested) return;
    transaction->contested = contested;
    if (uncore->options.contention && transaction->request.tag != PORT_CHAOS_TAG)
        contention_contested(uncore->options.contention, transaction->core,
                             transaction->request.tag, contested, now);
}

static void start_probes(struct uncore *uncore, struct transaction *transaction, unsigned cores,
                         uint64_t now) {
    const uint64_t address = transaction->request.address;
    const bool invalidate = transaction->request.kind == CORE_READ_EXCLUSIVE;
    for (unsigned core = 0; core < uncore->options.cores; core++) {
        if (!(cores >> core & 1)) continue;
        const struct grant *grant = port_grant(&uncore->ports[core], address);
        uint64_t due = now + (probe_latency(uncore, transaction) + 1) / 2;
        if (grant->address == address) due = MAX(due, grant->held_until);
        queue_probe(uncore, core, (struct probe){address, due, invalidate, transaction});
        transaction->probes++;
    }
}

/* Returns true if no cache is in the transaction's way. If one is, it is left waiting. */
static bool clear_way(struct uncore *uncore, struct transaction *transaction,
                      struct directory_line line, uint64_t now) {
    const struct core_request *request = &transaction->request;
    const unsigned self = 1U << transaction->core;
    const bool fills_l1d = request->kind <= CORE_READ_EXCLUSIVE && request->tag != PORT_CHAOS_TAG;
    unsigned conflicts = directory_conflicts(line, request->kind == CORE_READ_EXCLUSIVE);
    if (fills_l1d) conflicts &= ~self;

    if (request->address >= uncore->recall_start && request->address < uncore->recall_end) {
        transaction->due = now + 1;
        return false;
    }
    transaction->wants_lock = !transaction->has_lock && line.page->locked & line.bit;
    if (!transaction->wants_lock && !conflicts) return true;

    transaction->due = UNCORE_NEVER;
    if (*line.holders & ~self) set_contested(uncore, transaction, true, now);
    if (transaction->wants_lock) return false;
    transaction->has_lock = true;
    line.page->locked |= line.bit;
    start_probes(uncore, transaction, conflicts, now);
    return false;
}

/* Enters a line for an L1D in the directory. Returns whether it is exclusive. */
static bool grant_line(struct uncore *uncore, const struct transaction *transaction,
                       struct directory_line line, uint64_t now) {
    const struct uncore_options *options = &uncore->options;
    const unsigned core = transaction->core;
    const uint64_t address = transaction->request.address;
    const bool for_writing = transaction->request.kind == CORE_READ_EXCLUSIVE;
    const bool alone = !(*line.holders & ~(1U << core));
    const bool watched = address == uncore->watched;
    const bool withheld = watched || (options->chaos && random_below(uncore, 4) == 0);
    const bool exclusive = for_writing || (alone && !withheld);

    directory_grant(&uncore->directory, address, core, exclusive);
    *port_grant(&uncore->ports[core], address) = (struct grant){
        .address = address,
        .held_until = now + (for_writing ? options->hold_cycles : READ_HOLD_CYCLES),
        .left = alone ? RIGHT_WRITE : RIGHT_READ,
    };
    if (options->backing->grant)
        options->backing->grant(options->backing->context, core, &transaction->request, now);
    if (watched && exclusive) options->watch_hit(options->context, core);
    if (options->chaos) plan_theft(uncore, core, address, now);
    return exclusive;
}

static void access_clint(struct uncore *uncore, const struct core_request *request,
                         uint8_t data[CORE_LINE_BYTES], uint64_t now) {
    const struct uncore_options *options = &uncore->options;
    uncore->has_used_clint = true;
    if (request->kind == CORE_WRITE_DEVICE) {
        clint_write(options->clint, request->address, request->size, request->data, now);
        options->clint_written(options->context);
    }
    const uint64_t value = clint_read(options->clint, request->address, request->size, now);
    memcpy(data, &value, sizeof value);
}

static void access_routed(const struct uncore *uncore, const struct core_request *request,
                          uint8_t data[CORE_LINE_BYTES]) {
    const uint64_t value = uncore->access_routed(uncore->routed_context, request);
    memcpy(data, &value, sizeof value);
}

static const struct core_message *
reply(struct uncore *uncore, const struct transaction *transaction, bool exclusive, uint64_t now) {
    const struct backing *backing = uncore->options.backing;
    struct core_message *message = &uncore->ports[transaction->core].message;
    message->kind = CORE_REPLY;
    message->tag = transaction->request.tag;
    message->exclusive = exclusive;
    message->from_dram = transaction->from_dram;
    if (is_clint(&transaction->request))
        access_clint(uncore, &transaction->request, message->data, now);
    else if (is_routed(uncore, &transaction->request))
        access_routed(uncore, &transaction->request, message->data);
    else
        backing->read(backing->context, transaction->core, &transaction->request, message->data);
    return message;
}

/* Takes a transaction that is due a step further. Returns its reply if that finishes it. */
static const struct core_message *advance(struct uncore *uncore, struct transaction *transaction,
                                          uint64_t now) {
    const struct core_request *request = &transaction->request;
    const bool is_chaos = request->tag == PORT_CHAOS_TAG;
    bool exclusive = false;
    if (request->kind < CORE_READ_DEVICE) {
        const struct directory_line line = directory_find(&uncore->directory, request->address);
        if (!clear_way(uncore, transaction, line, now)) return NULL;
        set_contested(uncore, transaction, false, now);
        if (transaction->has_lock) pass_lock_on(uncore, line, request->address, now);
        if (request->kind == CORE_READ_CODE) line.page->fetchers |= 1U << transaction->core;
        if (request->kind <= CORE_READ_EXCLUSIVE && !is_chaos)
            exclusive = grant_line(uncore, transaction, line, now);
    }
    port_close_transaction(&uncore->ports[transaction->core], transaction);
    return is_chaos ? NULL : reply(uncore, transaction, exclusive, now);
}

const struct core_message *uncore_deliver(struct uncore *uncore, unsigned core, uint64_t now) {
    struct port *port = &uncore->ports[core];
    const struct core_message *message = NULL;
    for (;;) {
        struct probe *probe = port_next_probe(port, false);
        struct transaction *transaction = port_next_transaction(port);
        const uint64_t transaction_due = transaction ? transaction->due : UNCORE_NEVER;
        const bool probe_first = probe && probe->due <= transaction_due;
        uncore->due[core] = probe_first ? probe->due : transaction_due;
        if (message || uncore->due[core] > now) return message;
        message = probe_first ? port_send_probe(port, probe) : advance(uncore, transaction, now);
    }
}

/* For the host */

void uncore_recall(struct uncore *uncore, uint64_t address, size_t size, bool write, uint64_t now) {
    const uint64_t due = now + uncore->options.probe_latency / 2;
    uncore->recall_start = address - address % CORE_LINE_BYTES;
    uncore->recall_end = MIN(address + size, MEMORY_END);
    for (uint64_t at = uncore->recall_start; at < uncore->recall_end; at += CORE_LINE_BYTES) {
        const unsigned cores = directory_conflicts(directory_find(&uncore->directory, at), write);
        for (unsigned core = 0; cores >> core; core++) {
            if (!(cores >> core & 1)) continue;
            queue_probe(uncore, core, (struct probe){at, due, write, NULL});
            uncore->ports[core].recall_probes++;
        }
    }
}

unsigned uncore_recall_awaits(const struct uncore *uncore) {
    unsigned cores = 0;
    for (unsigned core = 0; core < uncore->options.cores; core++)
        if (uncore->ports[core].recall_probes) cores |= 1U << core;
    return cores;
}

const struct core_message *uncore_deliver_recall(struct uncore *uncore, unsigned core) {
    struct probe *probe = port_next_probe(&uncore->ports[core], true);
    return probe ? port_send_probe(&uncore->ports[core], probe) : NULL;
}

void uncore_end_recall(struct uncore *uncore) {
    uncore->recall_end = 0;
}

bool uncore_take_exclusive_page(struct uncore *uncore, uint64_t *address) {
    return directory_take_exclusive_page(&uncore->directory, address);
}

bool uncore_may_be_in_l1(struct uncore *uncore, uint64_t address) {
    if (address >= MEMORY_END) return false;
    const struct directory_line line = directory_find(&uncore->directory, address);
    return *line.holders || line.page->fetchers;
}

unsigned uncore_take_fetchers(struct uncore *uncore, uint64_t address) {
    if (address >= MEMORY_END) return 0;
    struct directory_page *page = directory_find(&uncore->directory, address).page;
    const unsigned fetchers = page->fetchers;
    page->fetchers = 0;
    return fetchers;
}

void uncore_route(struct uncore *uncore,
                  uint64_t (*access)(void *context, const struct core_request *request),
                  void *context) {
    uncore->access_routed = access;
    uncore->routed_context = context;
}

void uncore_watch(struct uncore *uncore, uint64_t address) {
    uncore->watched = address - address % CORE_LINE_BYTES;
}

/* For cures */

void uncore_hurry(struct uncore *uncore, unsigned core, uint64_t address, uint64_t cycles,
                  uint64_t now) {
    struct port *port = &uncore->ports[core];
    for (unsigned i = 0; i < port->active_count; i++) {
        const struct core_request *request = &port->active[i]->request;
        if (request->address != address || request->tag == PORT_CHAOS_TAG) continue;
        hurry_up(uncore, port->active[i], cycles, now);
        return;
    }
    *port_hurry(port, address) = (struct hurry){address, cycles};
}

struct directory *uncore_directory(struct uncore *uncore) {
    return &uncore->directory;
}

bool uncore_withholds(const struct uncore *uncore, uint64_t address) {
    return address == uncore->watched ||
           (address >= uncore->recall_start && address < uncore->recall_end);
}

/* Reports */

bool uncore_has_used_clint(const struct uncore *uncore) {
    return uncore->has_used_clint;
}

char *uncore_describe(const struct uncore *uncore, unsigned core) {
    static const char *const kinds[] = {"read",       "read-exclusive", "code read",
                                        "table read", "device read",    "device write"};
    const struct port *port = &uncore->ports[core];
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < port->active_count; i++) {
        const struct core_request *request = &port->active[i]->request;
        if (request->tag == PORT_CHAOS_TAG) continue;
        g_string_append_printf(text, "%s%s of 0x%" PRIx64 " (tag %u)", text->len ? ", " : "",
                               kinds[request->kind], request->address, request->tag);
    }
    if (!text->len) g_string_append(text, "none");
    if (port->sent_count) g_string_append_printf(text, "; %u probes unanswered", port->sent_count);
    return g_string_free(text, false);
}
