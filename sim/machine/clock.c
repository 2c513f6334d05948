#include "sim/machine/clock.h"

#include "sim/machine/crew.h"
#include "sim/machine/inspect.h"
#include "sim/machine/plan.h"
#include "sim/uncore/chaos.h"

#include <inttypes.h>

enum {
    ANSWER_CYCLES = 2,     /* after a message, until its release is out */
    HALTED_CYCLES = 8,     /* for which a halted core is stepped after anything has stirred it */
    MISPREDICT_ODDS = 32,  /* under chaos, one cycle in so many */
    ECALL_BITS = 0x000073, /* the one instruction that counts as executed when it traps */
};

static unsigned executed_in(const struct trace_record *record) {
    if (!record->trap) return record->commits;
    return !record->interrupt && record->commit[0].bits == ECALL_BITS;
}

/* Hands on the record that stands for the core's next `repeat` cycles. */
static void report(struct machine *machine, struct cpu *cpu, uint64_t repeat) {
    struct trace_record *record = &cpu->outputs->trace;
    struct process *process = cpu->process;
    record->repeat = repeat;
    if (G_UNLIKELY(!machine->sink)) return;
    if (machine->inspects) inspect_record(cpu, record);
    if (record->commits) {
        cpu->last_commit = cpu->now;
        cpu->last_pc = record->commit[record->commits - 1].pc;
        process->instructions += executed_in(record);
        if (G_UNLIKELY(process->instructions >= process->mark)) {
            plan_reach_mark(cpu, record);
            return;
        }
    }
    machine->sink->record(machine->sink, cpu->index, record);
}

static G_GNUC_NO_INLINE void refuse(struct cpu *cpu, const char *what, uint64_t address) {
    g_autofree char *detail = g_strdup_printf("%s, at physical address 0x%" PRIx64, what, address);
    machine_fail_head(cpu, "the core broke the rules of its memory port", detail);
}

/* Passes on what a step has put on the core's memory port. Returns whether there was anything. */
static bool take_outputs(struct machine *machine, struct cpu *cpu, uint64_t now) {
    const struct core_outputs *outputs = cpu->outputs;
    if (outputs->release.valid &&
        !uncore_release(machine->uncore, cpu->index, &outputs->release, now))
        refuse(cpu,
               outputs->release.answers_probe ? "an answer that fits no probe"
                                              : "a write-back of a line that it does not own",
               outputs->release.address);
    if (outputs->request.valid &&
        !uncore_request(machine->uncore, cpu->index, &outputs->request, now))
        refuse(cpu, "a request with a tag that is in use", outputs->request.address);
    if (G_UNLIKELY(outputs->failure)) machine_fail_head(cpu, "assertion failed", outputs->failure);
    return outputs->release.valid || outputs->request.valid;
}

static uint64_t cycles_in_one_record(const struct machine *machine, const struct cpu *cpu,
                                     uint64_t until) {
    const uint64_t cycles = MIN(until - cpu->now, UINT32_MAX);
    if (cycles == 1 || !machine->sink) return cycles;
    const uint64_t horizon = machine->sink->horizon(machine->sink, cpu->index);
    return MIN(cycles, horizon);
}

/* A halted core that has a thread waits for other cores, which is the cost of its last trap. */
static void catch_up_halted(struct machine *machine, struct cpu *cpu) {
    struct trace_record waiting = {
        .rob_empty = true,
        .blocking_tag = TRACE_NO_REQUEST,
        .tea = {.state = TEA_FLUSHED, .flusher_signature = 1 << TEA_FL_EX},
    };
    if (machine->sink && !cpu->has_thread)
        machine->sink->idle(machine->sink, cpu->index, machine->now - cpu->now);
    while (machine->sink && cpu->has_thread && cpu->now < machine->now) {
        waiting.repeat = cycles_in_one_record(machine, cpu, machine->now);
        machine->sink->record(machine->sink, cpu->index, &waiting);
        cpu->now += waiting.repeat;
    }
    cpu->now = machine->now;
}

static void step_quiet(struct machine *machine, struct cpu *cpu, uint64_t cycles) {
    report(machine, cpu, cycles);
    cpu->inputs.elapsed = cycles;
    cpu->inputs.message = NULL;
    core_step(cpu->core, &cpu->inputs);
    cpu->now += cycles;
}

void clock_catch_up(struct cpu *cpu) {
    struct machine *machine = cpu->process->machine;
    if (cpu->state != CPU_RUNNING) {
        if (cpu->now < machine->now) catch_up_halted(machine, cpu);
        return;
    }
    while (cpu->now < machine->now)
        step_quiet(machine, cpu, cycles_in_one_record(machine, cpu, machine->now));
    cpu->wake = machine->now;
}

void clock_step_halted(struct cpu *cpu) {
    struct machine *machine = cpu->process->machine;
    cpu->inputs.elapsed = 0;
    core_step(cpu->core, &cpu->inputs);
    take_outputs(machine, cpu, machine->now);
    cpu->inputs.message = NULL;
}

/* Reports the core's cycles up to and including the present one, and sets how many the coming step
 * stands for. */
static void report_through_now(struct machine *machine, struct cpu *cpu) {
    const uint64_t end = machine->now + 1;
    uint64_t cycles = cycles_in_one_record(machine, cpu, end);
    for (; cpu->now + cycles < end; cycles = cycles_in_one_record(machine, cpu, end))
        step_quiet(machine, cpu, cycles);
    report(machine, cpu, cycles);
    cpu->inputs.elapsed = cycles;
    cpu->now = end;

    const uint64_t seed = machine->options.settings.chaos;
    if (G_UNLIKELY(seed))
        cpu->inputs.mispredict =
            !cpu->outputs->quiet &&
            chaos_random(~seed + cpu->index, machine->now) % MISPREDICT_ODDS == 0;
}

/* Sets the core's inputs for the present cycle. Returns false if it can stay asleep. */
static bool begin_cycle(struct machine *machine, struct cpu *cpu) {
    const uint64_t now = machine->now;
    const struct core_message *message =
        machine->due[cpu->index] <= now ? uncore_deliver(machine->uncore, cpu->index, now) : NULL;
    if (!message && cpu->wake > now) return false;
    const bool running = cpu->state == CPU_RUNNING;
    if (running)
        report_through_now(machine, cpu);
    else
        cpu->inputs.elapsed = 0;
    if (message) cpu->busy_until = now + (running ? ANSWER_CYCLES : HALTED_CYCLES);
    cpu->inputs.message = message;
    return true;
}

static void end_cycle(struct machine *machine, struct cpu *cpu) {
    const uint64_t next = machine->now + 1;
    bool stirred = take_outputs(machine, cpu, next);
    cpu->inputs.message = NULL;
    if (G_LIKELY(!cpu->outputs->halted)) {
        const bool sleeps = cpu->outputs->quiet && machine->options.settings.jump && !stirred &&
                            next >= cpu->busy_until && !cpu->inputs.mispredict;
        cpu->wake = sleeps ? NEVER : next;
        return;
    }
    if (cpu->state == CPU_RUNNING) {
        cpu->state = CPU_STOPPED;
        cpu->clock = next;
        cpu->inputs.stop = false;
        cpu->inputs.mispredict = false;
        machine->next_event = 0;
        stirred = true;
    }
    if (stirred) cpu->busy_until = next + HALTED_CYCLES;
    cpu->wake = next < cpu->busy_until ? next : NEVER;
}

/* No core sees anything that another does in the same cycle, so their order is of no account. */
static inline void run_cycle(struct machine *machine) {
    struct cpu *awake[MACHINE_MAX_CORES];
    unsigned count = 0;
    for (unsigned i = 0; i < machine->cpu_count; i++)
        if (begin_cycle(machine, &machine->cpus[i])) awake[count++] = &machine->cpus[i];
    if (count > 1 && machine->crew)
        crew_step(machine->crew, awake, count);
    else
        for (unsigned i = 0; i < count; i++) core_step(awake[i]->core, &awake[i]->inputs);
    for (unsigned i = 0; i < count; i++) end_cycle(machine, awake[i]);
    machine->now++;
}

uint64_t clock_next_step(const struct machine *machine) {
    uint64_t next = NEVER;
    for (unsigned i = 0; i < machine->cpu_count; i++)
        next = MIN(next, MIN(machine->cpus[i].wake, machine->due[i]));
    return MAX(next, machine->now);
}

void clock_run(struct machine *machine) {
    while (machine->now < machine->next_event) {
        const uint64_t next = clock_next_step(machine);
        machine->now = MIN(next, machine->next_event);
        if (next < machine->next_event) run_cycle(machine);
    }
}

void clock_tick(struct machine *machine) {
    run_cycle(machine);
}
