#include "sim/machine/plan.h"

#include "sim/machine/clock.h"
#include "sim/machine/fast_forward.h"
#include "sim/machine/roi.h"
#include "sim/uncore/chaos.h"

#include <string.h>

enum {
    SAMPLING_SEED = 1,
    /* How long the RTL stays on outside the region of interest, in lead-ins and then some. A
     * rewind goes back up to two, and a call that follows soon finds the core warm. */
    LINGER_LEAD_INS = 3,
    LINGER_INSTRUCTIONS = 1000,
};

enum phase {
    SKIPPING, /* on the emulator, then in a lead-in, until `start` */
    SEEKING,  /* on the emulator, until the region of interest is called */
    MEASURING,
};

/* All positions count the main program's instructions. */
struct plan {
    enum phase phase;
    uint64_t skip, limit;
    bool sampled;
    uint64_t start, end; /* of the present or the next stretch of MEASURING */
    uint64_t periods, windows;
};

static uint64_t add_saturating(uint64_t a, uint64_t b) {
    return a + MIN(b, NEVER - a);
}

static uint64_t position(const struct machine *machine) {
    return machine->processes[0].instructions;
}

static uint64_t lead_in_start(const struct machine *machine) {
    const uint64_t start = machine->plan->start;
    return machine->roi ? start : start - MIN(start, machine->options.settings.lead_in);
}

static void set_mark(struct machine *machine) {
    const struct plan *plan = machine->plan;
    const uint64_t next = plan->phase == MEASURING ? plan->end : plan->start;
    machine->processes[0].mark = MIN(machine->halting ? NEVER : next, plan->limit);
}

/* Windows */

/* Where cycles go that still wait for an instruction as a window closes. */
static uint64_t resume_pc(const struct cpu *cpu) {
    uint64_t pc = 0;
    uint32_t bits = 0;
    return cpu->state == CPU_RUNNING && core_read_head(cpu->core, &pc, &bits) ? pc : cpu->last_pc;
}

static void set_window(struct cpu *cpu, bool open) {
    struct machine *machine = cpu->process->machine;
    if (cpu->in_window == open) return;
    cpu->in_window = open;
    machine->plan->windows += open && (cpu->index == 0 || machine->roi);
    if (open)
        machine->sink->open_window(machine->sink, cpu->index);
    else
        machine->sink->close_window(machine->sink, cpu->index, resume_pc(cpu));
}

static void set_windows(struct machine *machine, bool open) {
    for (unsigned i = 0; i < machine->cpu_count; i++) {
        clock_catch_up(&machine->cpus[i]);
        set_window(&machine->cpus[i], open);
    }
}

void plan_close_windows(struct machine *machine) {
    set_windows(machine, false);
}

uint64_t plan_windows(const struct machine *machine) {
    return machine->plan ? machine->plan->windows : 0;
}

/* Phases */

/* A window lies anywhere in its period, so that no loop can keep in step with the windows. */
static void choose_next_window(struct machine *machine) {
    const struct settings *settings = &machine->options.settings;
    struct plan *plan = machine->plan;
    const uint64_t period = settings->sample_period;
    const uint64_t window = MIN(settings->sample_window, period);
    const uint64_t offset = chaos_random(SAMPLING_SEED, plan->periods) % (period - window + 1);
    plan->start = add_saturating(plan->skip, plan->periods++ * period + offset);
    plan->end = add_saturating(MAX(plan->start, position(machine)), window);
    plan->phase = SKIPPING;
}

static void linger(struct machine *machine) {
    const uint64_t lead_in = machine->options.settings.lead_in;
    machine->plan->end = position(machine) + LINGER_LEAD_INS * lead_in + LINGER_INSTRUCTIONS;
    set_mark(machine);
}

static void reach_start(struct machine *machine) {
    machine->plan->phase = machine->roi ? SEEKING : MEASURING;
    if (machine->roi)
        fast_forward_seek(machine);
    else
        set_windows(machine, true);
}

void plan_start(struct machine *machine, const struct machine_plan *wanted) {
    const uint64_t most = machine->options.max_instructions;
    struct plan *plan = machine->plan = g_new(struct plan, 1);
    *plan = (struct plan){.skip = wanted->skip,
                          .limit = most ? add_saturating(wanted->skip, most) : NEVER,
                          .sampled = wanted->sampled,
                          .start = wanted->skip,
                          .end = NEVER};
    if (wanted->roi_entry_count)
        machine->roi =
            roi_create(wanted->roi_entries, wanted->roi_entry_count, machine->processes[0].bias);
    if (plan->sampled) choose_next_window(machine);
    if (machine->roi || lead_in_start(machine) > 0) fast_forward_begin(machine);
    if (plan->start == 0) reach_start(machine);
    set_mark(machine);
}

void plan_destroy(struct machine *machine) {
    fast_forward_destroy(machine);
    roi_destroy(machine->roi);
    g_free(machine->plan);
}

static bool all_reported(const struct machine *machine) {
    for (unsigned i = 0; i < machine->cpu_count; i++)
        if (machine->cpus[i].state == CPU_RUNNING || machine->cpus[i].state == CPU_STOPPED)
            return false;
    return true;
}

static void reach_end(struct machine *machine) {
    if (machine->roi && roi_is_occupied(machine->roi)) {
        linger(machine);
    } else if (machine->roi) {
        machine->halting = true;
    } else {
        set_windows(machine, false);
        choose_next_window(machine);
        machine->halting =
            add_saturating(position(machine), LINGER_INSTRUCTIONS) < lead_in_start(machine);
    }
}

static void hand_to_emulator(struct machine *machine) {
    machine->halting = false;
    if (machine->roi && roi_is_occupied(machine->roi)) return; /* called while the cores drained */
    if (machine->roi) machine->plan->phase = SEEKING;
    set_windows(machine, false);
    fast_forward_begin(machine);
}

void plan_review(struct machine *machine) {
    struct plan *plan = machine->plan;
    if (!machine->halting && plan->phase == MEASURING && position(machine) >= plan->end)
        reach_end(machine);
    if (!machine->halting && plan->phase == SKIPPING && position(machine) >= plan->start)
        reach_start(machine);
    if (machine->halting && all_reported(machine)) hand_to_emulator(machine);
    set_mark(machine);
}

void plan_emulate(struct machine *machine) {
    struct plan *plan = machine->plan;
    const uint64_t goal = plan->phase == SEEKING ? NEVER : lead_in_start(machine);
    if (position(machine) >= plan->limit) {
        machine_end(machine, MACHINE_INSTRUCTION_LIMIT);
    } else if (position(machine) < goal) {
        if (!fast_forward_run(machine, MIN(goal, plan->limit) - position(machine))) return;
        fast_forward_end(machine);
        plan->phase = MEASURING;
        linger(machine);
    } else if (machine->roi) {
        reach_start(machine);
    } else {
        fast_forward_end(machine);
    }
}

/* Records */

void plan_follow_roi(struct cpu *cpu, const struct trace_record *record) {
    struct machine *machine = cpu->process->machine;
    const bool inside = roi_follow(machine->roi, cpu->local, record);
    if (cpu->in_window && !inside) linger(machine);
    set_window(cpu, inside);
}

/* Sends the first `count` commits as a cycle of their own, and leaves the rest in the record. */
static void send_front(struct cpu *cpu, struct trace_record *record, unsigned count) {
    struct sink *sink = cpu->process->machine->sink;
    struct trace_record front = *record;
    front.commits = count;
    front.dispatched = 0;
    front.squashed = 0;
    sink->record(sink, cpu->index, &front);
    record->commits -= count;
    memmove(record->commit, record->commit + count, record->commits * sizeof *record->commit);
    memmove(record->tea.signatures, record->tea.signatures + count,
            record->commits * sizeof *record->tea.signatures);
}

/* The skip and the limit are exact, also where they fall among the commits of one cycle. */
void plan_reach_mark(struct cpu *cpu, struct trace_record *record) {
    struct process *process = cpu->process;
    struct machine *machine = process->machine;
    const struct plan *plan = machine->plan;
    machine->next_event = 0;

    const uint64_t past_start = process->instructions - plan->start;
    if (plan->phase == SKIPPING && !plan->sampled && past_start && past_start < record->commits) {
        send_front(cpu, record, record->commits - past_start);
        set_window(cpu, true);
    }
    if (process->instructions >= plan->limit) {
        const uint64_t excess = process->instructions - plan->limit;
        if (excess < record->commits) {
            record->commits -= excess;
            process->instructions -= excess;
        }
        machine_end(machine, MACHINE_INSTRUCTION_LIMIT);
    }
    machine->sink->record(machine->sink, cpu->index, record);
}
