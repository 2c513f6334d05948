#include "sim/uncore/backing.h"

#include <glib.h>
#include <string.h>

struct built_in {
    struct hierarchy *hierarchy;
    struct memory *memory;
    uint64_t device_cycles;
};

static struct service start_request(void *context, unsigned core,
                                    const struct core_request *request, uint64_t now) {
    const struct built_in *built_in = context;
    if (request->kind >= CORE_READ_DEVICE)
        return (struct service){.ready = now + built_in->device_cycles};
    return hierarchy_read(built_in->hierarchy, core, request->address, now);
}

static void read_data(void *context, unsigned core G_GNUC_UNUSED,
                      const struct core_request *request, uint8_t data[CORE_LINE_BYTES]) {
    const struct built_in *built_in = context;
    if (request->kind >= CORE_READ_DEVICE)
        memset(data, 0, CORE_LINE_BYTES);
    else
        memory_read(built_in->memory, request->address, data, CORE_LINE_BYTES);
}

/* A page that the memory refuses shows in memory_check(), which the machine calls. */
static void write_back(void *context, unsigned core, uint64_t address,
                       const uint8_t data[CORE_LINE_BYTES], uint64_t now) {
    const struct built_in *built_in = context;
    memory_write(built_in->memory, address, data, CORE_LINE_BYTES);
    hierarchy_write_back(built_in->hierarchy, core, address, now);
}

static void read_counters(void *context, unsigned core, uint64_t counters[SINK_COUNTERS]) {
    const struct built_in *built_in = context;
    hierarchy_read_counters(built_in->hierarchy, core, counters);
}

static void warm(void *context, uint64_t address, bool write) {
    const struct built_in *built_in = context;
    hierarchy_warm(built_in->hierarchy, address, write);
}

static void grant(void *context, unsigned core, const struct core_request *request, uint64_t now) {
    const struct built_in *built_in = context;
    hierarchy_grant(built_in->hierarchy, core, request->address,
                    request->kind == CORE_READ_EXCLUSIVE, now);
}

static void warm_core(void *context, unsigned core, uint64_t address, bool write) {
    const struct built_in *built_in = context;
    hierarchy_warm_core(built_in->hierarchy, core, address, write);
}

static void bring_near(void *context, unsigned core, uint64_t address) {
    const struct built_in *built_in = context;
    hierarchy_bring_near(built_in->hierarchy, core, address);
}

static void train(void *context, unsigned core, uint64_t address, uint64_t instructions) {
    const struct built_in *built_in = context;
    hierarchy_train(built_in->hierarchy, core, address, instructions);
}

bool backing_open(struct backing *backing, const struct hierarchy_settings *settings,
                  struct memory *memory, struct error *error) {
    struct hierarchy *hierarchy = hierarchy_create(settings, error);
    if (!hierarchy) return false;
    struct built_in *built_in = g_new(struct built_in, 1);
    *built_in =
        (struct built_in){hierarchy, memory, hierarchy_own_cycles(settings, settings->llc_latency)};
    *backing = (struct backing){.context = built_in,
                                .request = start_request,
                                .read = read_data,
                                .write_back = write_back,
                                .read_counters = read_counters,
                                .warm = warm,
                                .grant = grant,
                                .warm_core = warm_core,
                                .bring_near = bring_near,
                                .train = train};
    return true;
}

void backing_close(struct backing *backing) {
    struct built_in *built_in = backing->context;
    if (built_in) hierarchy_destroy(built_in->hierarchy);
    g_free(built_in);
    *backing = (struct backing){0};
}
