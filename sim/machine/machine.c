#include "sim/machine/checker.h"
#include "sim/machine/clock.h"
#include "sim/machine/crew.h"
#include "sim/machine/events.h"
#include "sim/machine/fast_forward.h"
#include "sim/machine/host.h"
#include "sim/machine/inspect.h"
#include "sim/machine/plan.h"
#include "sim/machine/process.h"
#include "sim/uncore/contention.h"

#include <string.h>

/* Building */

static bool lay_out(struct machine *machine, struct error *error) {
    const struct machine_options *options = &machine->options;
    uint64_t cores = 0;
    if (!options->programs || options->program_count == 0)
        return error_set(error, "there is no program to run");
    for (size_t i = 0; i < options->program_count; i++) {
        const struct guest_options *program = &options->programs[i];
        if (!program->arguments || !program->arguments[0] || program->cpus == 0)
            return error_set(error, "each program needs a path, and at least one core");
        cores += program->cpus;
    }
    if (cores > MACHINE_MAX_CORES)
        return error_set(error, "the program and its co-runners need %s cores, and the limit is %d",
                         number_grouped(cores).text, MACHINE_MAX_CORES);

    for (unsigned number = 0; number < options->program_count; number++) {
        struct process *process = &machine->processes[machine->process_count++];
        *process = (struct process){.machine = machine,
                                    .number = number,
                                    .options = options->programs[number],
                                    .cpus = &machine->cpus[machine->cpu_count]};
        process->options.stack_bytes = options->settings.stack_bytes;
        process->options.silent = number > 0;
        for (unsigned local = 0; local < process->options.cpus; local++)
            process->cpus[local] = (struct cpu){
                .process = process, .index = machine->cpu_count++, .local = local, .wake = NEVER};
    }
    return true;
}

static void clint_written(void *context) {
    struct machine *machine = context;
    machine->next_event = 0;
}

/* The core is about to write `tohost`; stopping it lets the store finish first. */
static void watch_hit(void *context, unsigned core) {
    struct machine *machine = context;
    machine->cpus[core].wants_stop = true;
    machine->next_event = 0;
}

static bool build_memory_side(struct machine *machine, struct error *error) {
    const struct settings *settings = &machine->options.settings;
    machine->memory = memory_create(settings->memory_limit, error);
    if (!machine->memory) return false;
    if (machine->options.backing)
        machine->backing = *machine->options.backing;
    else if (!backing_open(&machine->backing, &settings->hierarchy, machine->memory, error))
        return false;
    if (machine->cpu_count > 1) {
        machine->contention = contention_create(&settings->hierarchy, machine->cpu_count, error);
        if (!machine->contention) return false;
    }
    clint_reset(&machine->clint);
    machine->uncore = uncore_create(&(struct uncore_options){
        .cores = machine->cpu_count,
        .probe_latency = settings->probe_latency,
        .hold_cycles = settings->hold_cycles,
        .chaos = settings->chaos,
        .backing = &machine->backing,
        .clint = &machine->clint,
        .contention = machine->contention,
        .context = machine,
        .clint_written = clint_written,
        .watch_hit = watch_hit,
    });
    machine->due = uncore_due(machine->uncore);
    host_attach_memory(machine);
    if (!machine->options.check) return true;
    machine->checker = checker_create(machine->processes[0].options.cpus > 1, error);
    return machine->checker != NULL;
}

static bool load_programs(struct machine *machine, struct error *error) {
    for (unsigned i = 0; i < machine->process_count; i++)
        if (!process_open(&machine->processes[i], error)) return false;
    const uint64_t tohost = guest_tohost(machine->processes[0].guest);
    if (tohost) uncore_watch(machine->uncore, tohost);
    return true;
}

static bool build_cores(struct machine *machine, struct error *error) {
    const struct machine_options *options = &machine->options;
    for (unsigned i = 0; i < machine->cpu_count; i++) {
        const struct core_options core_options = {
            .sizes = settings_core_sizes(&options->settings),
            .check = options->check,
            .pipeline = i == 0 && options->listener.pipeline,
            .wave_path = i == 0 ? options->wave_path : NULL,
        };
        machine->cpus[i].core = core_create(options->model, &core_options, error);
        if (!machine->cpus[i].core) return false;
        machine->cpus[i].outputs = core_outputs(machine->cpus[i].core);
    }
    if (options->settings.threads) machine->crew = crew_create(machine->cpu_count);
    return true;
}

struct machine *machine_create(const struct machine_options *options, struct error *error) {
    struct machine *machine = g_new0(struct machine, 1);
    machine->options = *options;
    if (lay_out(machine, error) && build_memory_side(machine, error) &&
        load_programs(machine, error) && build_cores(machine, error))
        return machine;
    machine_destroy(machine);
    return NULL;
}

void machine_destroy(struct machine *machine) {
    if (!machine) return;
    machine->finished = true;
    machine->sink = NULL;
    for (unsigned i = 0; i < machine->process_count; i++) process_close(&machine->processes[i]);
    for (unsigned i = 0; i < machine->cpu_count; i++)
        if (machine->cpus[i].core) core_destroy(machine->cpus[i].core);
    crew_destroy(machine->crew);
    plan_destroy(machine);
    checker_destroy(machine->checker);
    uncore_destroy(machine->uncore);
    contention_destroy(machine->contention);
    if (!machine->options.backing) backing_close(&machine->backing);
    memory_destroy(machine->memory);
    g_free(machine);
}

/* Ending */

void machine_end(struct machine *machine, enum machine_outcome outcome) {
    if (machine->outcome == MACHINE_RUNNING || outcome == MACHINE_FAILED)
        machine->outcome = outcome;
    machine->next_event = 0;
}

void machine_fail(struct machine *machine, const char *format, ...) {
    if (machine->outcome == MACHINE_FAILED) return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* A store that was lost for want of memory explains whatever went wrong after it. */
    if (memory_check(machine->memory, &machine->failure.error) &&
        (!machine->checker ||
         memory_check(checker_memory(machine->checker), &machine->failure.error)))
        error_set(&machine->failure.error, "%s", message);
    machine_end(machine, MACHINE_FAILED);
}

void machine_fail_core(struct cpu *cpu, uint64_t pc, uint32_t bits, const char *what,
                       const char *detail) {
    struct machine *machine = cpu->process->machine;
    if (machine->outcome == MACHINE_FAILED) return;
    machine_fail(machine,
                 "%s (core %u, cycle %" G_GUINT64_FORMAT ", after %" G_GUINT64_FORMAT
                 " instructions)%s%s",
                 what, cpu->index, machine_rtl_cycle(machine, machine->now),
                 cpu->process->instructions, *detail ? ": " : "", detail);
    machine->failure.has_place = g_str_has_prefix(machine->failure.error.message, what);
    machine->failure.process = cpu->process->number;
    machine->failure.pc = pc;
    machine->failure.bits = bits;
}

void machine_fail_head(struct cpu *cpu, const char *what, const char *detail) {
    uint64_t pc = 0;
    uint32_t bits = 0;
    const bool has_head = core_read_head(cpu->core, &pc, &bits);
    g_autofree char *more =
        g_strconcat(detail,
                    has_head ? "\n  the ROB's head is the instruction below"
                             : "\n  the ROB is empty since the instruction below",
                    NULL);
    machine_fail_core(cpu, has_head ? pc : cpu->last_pc, has_head ? bits : 0, what, more);
}

static void finish(struct machine *machine) {
    plan_close_windows(machine);
    for (unsigned i = 0; i < machine->cpu_count; i++)
        process_leave_thread(&machine->cpus[i], machine->cpus[i].last_pc);
    machine->sink = NULL;
    machine->finished = true;
}

/* Running */

static void read_counters(void *context, unsigned core, uint64_t counters[SINK_COUNTERS]) {
    const struct machine *machine = context;
    memset(counters, 0, SINK_COUNTERS * sizeof *counters);
    core_read_counters(machine->cpus[core].core, counters);
    if (machine->backing.read_counters)
        machine->backing.read_counters(machine->backing.context, core, counters);
}

void machine_start(struct machine *machine, struct sink *sink, const struct machine_plan *plan) {
    machine->unabridged = plan && plan->sampled ? plan->unabridged : NULL;
    machine->both = sink_pair_of(sink, machine->unabridged);
    machine->sink = machine->unabridged ? &machine->both.sink : sink;
    machine->sink->attach(machine->sink, (struct sink_counter_reader){read_counters, machine});
    for (unsigned i = 0; i < machine->process_count; i++) process_announce(&machine->processes[i]);
    plan_start(machine, plan ? plan : &(struct machine_plan){0});
    machine->inspects = inspect_is_needed(machine);
}

static bool may_go_on(struct machine *machine) {
    const struct machine_listener *listener = &machine->options.listener;
    struct error error;
    if (!memory_check(machine->memory, &error)) machine_fail(machine, "%s", error.message);
    if (listener->interrupted && listener->interrupted(listener->context))
        machine_end(machine, MACHINE_INTERRUPTED);
    return machine->outcome == MACHINE_RUNNING;
}

bool machine_advance(struct machine *machine, uint64_t cycles) {
    const uint64_t until = machine->now + MIN(cycles, NEVER - machine->now);
    while (may_go_on(machine) && machine->now < until) {
        if (machine->emulating) {
            plan_emulate(machine);
            continue;
        }
        events_handle(machine);
        if (!may_go_on(machine) || machine->emulating) continue;
        const uint64_t next = events_next(machine);
        machine->next_event = MIN(next, until);
        clock_run(machine);
    }
    if (machine->outcome != MACHINE_RUNNING && !machine->finished) finish(machine);
    return !machine->finished;
}

void machine_stop(struct machine *machine) {
    machine_end(machine, MACHINE_INTERRUPTED);
    if (!machine->finished) finish(machine);
}

uint64_t machine_next_activity(const struct machine *machine) {
    if (machine->emulating || machine->next_event == 0) return machine->now;
    const uint64_t event = events_next(machine);
    const uint64_t step = clock_next_step(machine);
    return MIN(event, step);
}

struct machine_status machine_status(const struct machine *machine) {
    return (struct machine_status){.outcome = machine->outcome,
                                   .now = machine->now,
                                   .cycles = machine_rtl_cycle(machine, machine->now),
                                   .instructions = machine->processes[0].instructions,
                                   .windows = plan_windows(machine),
                                   .unabridged = machine->unabridged != NULL};
}

const struct machine_failure *machine_failure(const struct machine *machine) {
    return &machine->failure;
}

const struct guest *machine_guest(const struct machine *machine) {
    return machine->processes[0].guest;
}

const char *machine_program_path(const struct machine *machine, unsigned process) {
    const struct process *owner = &machine->processes[process];
    return owner->path ? owner->path : owner->options.arguments[0];
}

unsigned machine_cores(const struct machine *machine) {
    return machine->cpu_count;
}

struct memory *machine_memory(struct machine *machine) {
    return machine->memory;
}

struct uncore *machine_uncore(struct machine *machine) {
    return machine->uncore;
}
