#include "sim/machine/hardware.h"

#include "base/processors.h"
#include "sim/machine/crew.h"
#include "sim/machine/relay.h"
#include "sim/uncore/contention.h"

#include <string.h>

static void clint_written(void *context) {
    struct hardware *hardware = context;
    course_ask_attention(&hardware->course);
}

/* The core is about to write `tohost`; stopping it lets the store finish first. */
static void watch_hit(void *context, unsigned core) {
    struct hardware *hardware = context;
    cpu_request_stop(&hardware->clock.cpus[core]);
}

static bool build_memory_side(struct hardware *hardware, unsigned cpu_count, struct error *error) {
    const struct machine_options *options = hardware->options;
    const struct settings *settings = &options->settings;
    hardware->memory = memory_create(settings->memory_limit, error);
    if (!hardware->memory) return false;
    if (options->backing)
        hardware->backing = *options->backing;
    else if (!backing_open(&hardware->backing, &settings->hierarchy, hardware->memory, error))
        return false;
    if (cpu_count > 1) {
        hardware->contention = contention_create(&settings->hierarchy, cpu_count, error);
        if (!hardware->contention) return false;
    }
    clint_reset(&hardware->clint);
    hardware->uncore = uncore_create(&(struct uncore_options){
        .cores = cpu_count,
        .probe_latency = settings->probe_latency,
        .hold_cycles = settings->hold_cycles,
        .chaos = settings->chaos,
        .backing = &hardware->backing,
        .clint = &hardware->clint,
        .contention = hardware->contention,
        .context = hardware,
        .clint_written = clint_written,
        .watch_hit = watch_hit,
    });
    return true;
}

bool hardware_init(struct hardware *hardware, const struct machine_options *options,
                   unsigned cpu_count, struct error *error) {
    hardware->options = options;
    if (!build_memory_side(hardware, cpu_count, error)) return false;
    hardware->course.memory = hardware->memory;
    struct clock *clock = &hardware->clock;
    clock->course = &hardware->course;
    clock->due = uncore_due(hardware->uncore);
    clock->cpu_count = cpu_count;
    for (unsigned i = 0; i < cpu_count; i++)
        cpu_init(&clock->cpus[i], i, &hardware->course, &options->settings, hardware->uncore);
    return true;
}

void hardware_clear(struct hardware *hardware) {
    if (!hardware->options) return;
    for (unsigned i = 0; i < hardware->clock.cpu_count; i++) cpu_clear(&hardware->clock.cpus[i]);
    crew_destroy(hardware->clock.crew);
    relay_destroy(hardware->clock.relay);
    uncore_destroy(hardware->uncore);
    contention_destroy(hardware->contention);
    if (!hardware->options->backing) backing_close(&hardware->backing);
    memory_destroy(hardware->memory);
}

bool hardware_may_use_thread(const struct hardware *hardware) {
    return hardware->options->settings.threads && processors_usable() > 1;
}

bool hardware_build_cores(struct hardware *hardware, struct error *error) {
    const struct machine_options *options = hardware->options;
    struct clock *clock = &hardware->clock;
    for (unsigned i = 0; i < clock->cpu_count; i++) {
        const struct core_options core_options = {
            .sizes = settings_core_sizes(&options->settings),
            .check = options->check,
            .pipeline = i == 0 && options->listener.pipeline,
            .wave_path = i == 0 ? options->wave_path : NULL,
            .commit_trace_path = i == 0 ? options->commit_trace_path : NULL,
            .seed = options->settings.chaos,
        };
        clock->cpus[i].core = core_create(options->model, &core_options, error);
        if (!clock->cpus[i].core) return false;
        clock->cpus[i].outputs = core_outputs(clock->cpus[i].core);
    }
    if (options->settings.threads) clock->crew = crew_create(clock->cpu_count);
    if (clock->cpu_count == 1 && !options->backing)
        clock->relay = relay_create(hardware_may_use_thread(hardware));
    return true;
}

static void read_counters(void *context, unsigned core, uint64_t counters[SINK_COUNTERS]) {
    const struct hardware *hardware = context;
    memset(counters, 0, SINK_COUNTERS * sizeof *counters);
    const struct core *counted = hardware->clock.cpus[core].core;
    core_read_counters(counted, counters);
    core_read_full_cycles(counted, &counters[COUNTER_ISSUE_QUEUE_FULL]);
    core_read_vector_counters(counted, &counters[COUNTER_VECTOR_INSTRUCTIONS]);
    if (hardware->backing.read_counters)
        hardware->backing.read_counters(hardware->backing.context, core, counters);
}

struct sink_counter_reader hardware_counter_reader(struct hardware *hardware) {
    return (struct sink_counter_reader){read_counters, hardware};
}
