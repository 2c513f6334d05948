#include "sim/machine/computer.h"

#include "sim/machine/service.h"

/* Building */

static bool count_cores(const struct machine_options *options, unsigned *count,
                        struct error *error) {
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
    *count = (unsigned)cores;
    return true;
}

static void lay_out(struct computer *computer) {
    const struct machine_options *options = &computer->options;
    struct cpu *cpus = computer->hardware.clock.cpus;
    computer->process_count = options->program_count;
    for (unsigned number = 0; number < computer->process_count; number++) {
        struct guest_options program = options->programs[number];
        program.stack_bytes = options->settings.stack_bytes;
        program.preset = options->model->preset;
        program.silent = number > 0;
        program.frequency = options->settings.hierarchy.frequency;
        program.caches = settings_guest_caches(&options->settings);
        program.kernel_costs = options->settings.kernel;
        /* Modelled time makes no traffic, so a co-runner would spare memory while it fills it. */
        if (number > 0) program.kernel_costs.page_fault = program.kernel_costs.copy = 0;
        process_init(&computer->processes[number], number, &program, cpus, &computer->host);
        cpus += program.cpus;
    }
}

struct computer *computer_create(const struct machine_options *options, struct error *error) {
    unsigned cores = 0;
    if (!count_cores(options, &cores, error)) return NULL;
    struct computer *computer = g_new0(struct computer, 1);
    computer->options = *options;
    if (!hardware_init(&computer->hardware, &computer->options, cores, error)) {
        computer_destroy(computer);
        return NULL;
    }
    host_memory_init(&computer->host, &computer->hardware);
    lay_out(computer);
    return computer;
}

void computer_destroy(struct computer *computer) {
    if (!computer) return;
    for (unsigned i = 0; i < computer->process_count; i++) process_clear(&computer->processes[i]);
    monitors_clear(&computer->monitors);
    hardware_clear(&computer->hardware);
    g_free(computer);
}

/* Such a program owns the machine, and ends with requests that do not trap. */
static bool prepare_for_bare_metal(struct computer *computer, struct error *error) {
    struct process *process = &computer->processes[0];
    if (computer->process_count > 1)
        return error_set(error, "%s: a bare-metal program cannot share the machine with another",
                         process->options.arguments[0]);
    board_connect(&computer->board, process, computer->hardware.uncore);
    return true;
}

bool computer_load(struct computer *computer, struct error *error) {
    struct hardware *hardware = &computer->hardware;
    if (!process_load(&computer->processes[0], error)) return false;
    if (guest_is_bare_metal(computer->processes[0].guest) &&
        !prepare_for_bare_metal(computer, error))
        return false;
    for (unsigned i = 1; i < computer->process_count; i++)
        if (!process_load(&computer->processes[i], error)) return false;

    if (hardware->contention) monitors_charge_contention(&computer->monitors, hardware);
    if (computer->options.listener.pipeline)
        monitors_show_pipeline(&computer->monitors, hardware->clock.cpus,
                               &computer->options.listener);
    return hardware_build_cores(hardware, error);
}

static void fall_silent(struct computer *computer) {
    computer->hardware.course.sink = NULL;
    computer->host.closed = true;
}

void computer_unload(struct computer *computer) {
    fall_silent(computer);
    for (unsigned i = 0; i < computer->process_count; i++) process_unload(&computer->processes[i]);
}

/* Running */

static struct mapped_area read_area(void *context, unsigned core, uint64_t address) {
    const struct computer *computer = context;
    const struct cpu *cpu = &computer->hardware.clock.cpus[core];
    return guest_find_area(computer->processes[cpu->account->process].guest, cpu->local, address);
}

void computer_start(struct computer *computer, struct sink *sink) {
    computer->hardware.course.sink = sink;
    sink->attach(sink, hardware_counter_reader(&computer->hardware));
    if (sink->attach_areas)
        sink->attach_areas(sink, (struct sink_area_reader){read_area, computer});
    for (unsigned i = 0; i < computer->process_count; i++)
        process_announce(&computer->processes[i]);
}

void computer_finish(struct computer *computer) {
    struct clock *clock = &computer->hardware.clock;
    for (unsigned i = 0; i < clock->cpu_count; i++) threads_leave(&clock->cpus[i]);
    fall_silent(computer);
}

bool computer_is_finished(const struct computer *computer) {
    return computer->host.closed;
}

bool computer_may_go_on(struct computer *computer) {
    const struct machine_listener *listener = &computer->options.listener;
    struct course *course = &computer->hardware.course;
    struct error error;
    if (!memory_check(computer->hardware.memory, &error)) course_fail(course, "%s", error.message);
    if (listener->interrupted && listener->interrupted(listener->context))
        course_end(course, MACHINE_INTERRUPTED);
    return course->outcome == MACHINE_RUNNING;
}

bool computer_serve(struct computer *computer) {
    const uint64_t max_cycles = computer->options.max_cycles;
    struct course *course = &computer->hardware.course;
    for (unsigned i = 0; i < computer->process_count; i++)
        service_halted_cpus(&computer->processes[i]);
    if (max_cycles && course_rtl_cycle(course, course->now) >= max_cycles)
        course_end(course, MACHINE_CYCLE_LIMIT);
    return course->outcome == MACHINE_RUNNING;
}

static void switch_waves(struct computer *computer) {
    const struct machine_options *options = &computer->options;
    struct cpu *cpu = &computer->hardware.clock.cpus[0];
    const uint64_t cycle = course_rtl_cycle(cpu->course, cpu->course->now);
    const bool wanted = cycle >= options->wave_from && cycle < options->wave_to;
    if (!options->wave_path || wanted == computer->recording_waves) return;
    cpu_catch_up(cpu);
    core_record_waves(cpu->core, wanted, cycle);
    computer->recording_waves = wanted;
}

void computer_prepare(struct computer *computer) {
    switch_waves(computer);
    for (unsigned i = 0; i < computer->process_count; i++)
        service_drive_cpus(&computer->processes[i], &computer->hardware.clint);
}

/* `next`, or an RTL cycle that is still to come if that is sooner. */
static uint64_t sooner(const struct course *course, uint64_t next, uint64_t cycle) {
    const bool to_come = cycle > course_rtl_cycle(course, course->now);
    return to_come && cycle < course_rtl_cycle(course, next) ? cycle + course->emulated_cycles
                                                             : next;
}

static uint64_t next_event(const struct computer *computer) {
    const struct course *course = &computer->hardware.course;
    uint64_t next = NEVER;
    for (unsigned i = 0; i < computer->process_count; i++) {
        const uint64_t own = service_next(&computer->processes[i], &computer->hardware.clint);
        next = MIN(next, own);
    }
    next = sooner(course, next, computer->options.max_cycles);
    next = sooner(course, next, computer->options.wave_from);
    return sooner(course, next, computer->options.wave_to);
}

void computer_run(struct computer *computer, uint64_t until) {
    const uint64_t event = next_event(computer);
    computer->hardware.course.next_event = MIN(event, until);
    clock_run(&computer->hardware.clock);
}

uint64_t computer_next_activity(const struct computer *computer) {
    const struct course *course = &computer->hardware.course;
    if (course->next_event == 0) return course->now;
    const uint64_t event = next_event(computer);
    const uint64_t step = clock_next_step(&computer->hardware.clock);
    return MIN(event, step);
}

void computer_detach(struct computer *computer) {
    computer->options.listener = computer->monitors.listener = (struct machine_listener){0};
    computer->options.wave_from = computer->options.wave_to = 0;
    computer->hardware.clock.crew = NULL;
    computer->options.settings.threads = false;
}

void computer_hold(struct computer *computer, bool held) {
    for (unsigned i = 0; i < computer->process_count; i++) computer->processes[i].held = held;
}

bool computer_is_at_rest(const struct computer *computer) {
    const struct clock *clock = &computer->hardware.clock;
    for (unsigned i = 0; i < clock->cpu_count; i++)
        if (clock->cpus[i].state == CPU_RUNNING || clock->cpus[i].state == CPU_STOPPED)
            return false;
    return true;
}
