#include "sim/machine/plan.h"

#include "sim/machine/clock.h"
#include "sim/machine/fast_forward.h"
#include "sim/machine/roi.h"
#include "sim/machine/sampling.h"

#include <string.h>

enum {
    /* How long the RTL stays on outside the region of interest, in lead-ins and then some. A
     * rewind goes back up to two, and a call that follows soon finds the core warm. */
    LINGER_LEAD_INS = 3,
    LINGER_INSTRUCTIONS = 1000,
};

enum phase {
    SKIPPING, /* on the emulator, then in a lead-in, until `start` */
    WAITING,  /* likewise, for a window of a sampled run */
    SEEKING,  /* on the emulator, until the region of interest is called */
    MEASURING,
};

/* All positions count the main program's instructions. */
struct plan {
    enum phase phase;
    uint64_t skip, limit;
    bool sampled;
    uint64_t start, end; /* of the present or the next stretch of MEASURING */
    uint64_t lead_in;    /* before that stretch */
    uint64_t windows;
    struct sampling sampling;
    uint64_t prologue_end; /* of a sampled run */
};

static uint64_t add_saturating(uint64_t a, uint64_t b) {
    return a + MIN(b, NEVER - a);
}

static uint64_t position(const struct machine *machine) {
    return machine->processes[0].instructions;
}

static uint64_t lead_in_start(const struct plan *plan) {
    return plan->start - MIN(plan->start, plan->lead_in);
}

static void set_mark(struct machine *machine) {
    const struct plan *plan = machine->plan;
    uint64_t next = plan->phase == MEASURING ? plan->end : plan->start;
    if (plan->phase == WAITING && position(machine) < plan->prologue_end)
        next = MIN(next, plan->prologue_end);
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

/* The one window that follows the skip. The sink ignores a second opening. */
static void open_after_skip(struct cpu *cpu) {
    struct machine *machine = cpu->process->machine;
    if (!machine->plan->sampled)
        set_window(cpu, true);
    else if (machine->unabridged)
        machine->unabridged->open_window(machine->unabridged, cpu->index);
}

void plan_close_windows(struct machine *machine) {
    set_windows(machine, false);
    for (unsigned i = 0; machine->unabridged && i < machine->cpu_count; i++)
        machine->unabridged->close_window(machine->unabridged, i, resume_pc(&machine->cpus[i]));
}

uint64_t plan_windows(const struct machine *machine) {
    return machine->plan ? machine->plan->windows : 0;
}

/* Phases */

static void choose_next_window(struct machine *machine) {
    struct plan *plan = machine->plan;
    const struct sampling_window window =
        sampling_next(&plan->sampling, &machine->options.settings);
    plan->start = add_saturating(plan->skip, window.start);
    plan->end = add_saturating(MAX(plan->start, position(machine)), window.length);
    plan->lead_in = window.lead_in;
    plan->phase = WAITING;
}

static void linger(struct machine *machine) {
    const uint64_t lead_in = machine->options.settings.lead_in;
    machine->plan->end = position(machine) + LINGER_LEAD_INS * lead_in + LINGER_INSTRUCTIONS;
    set_mark(machine);
}

static void finish_skipping(struct machine *machine) {
    if (machine->roi) {
        machine->plan->phase = SEEKING;
        fast_forward_seek(machine);
        return;
    }
    for (unsigned i = 0; i < machine->cpu_count; i++) {
        clock_catch_up(&machine->cpus[i]);
        open_after_skip(&machine->cpus[i]);
    }
    machine->plan->phase = MEASURING;
    if (machine->plan->sampled) choose_next_window(machine);
}

void plan_start(struct machine *machine, const struct machine_plan *wanted) {
    const struct settings *settings = &machine->options.settings;
    const uint64_t most = machine->options.max_instructions;
    if (wanted->roi_entry_count)
        machine->roi =
            roi_create(wanted->roi_entries, wanted->roi_entry_count, machine->processes[0].bias);
    struct plan *plan = machine->plan = g_new(struct plan, 1);
    *plan =
        (struct plan){.skip = wanted->skip,
                      .limit = most ? add_saturating(wanted->skip, most) : NEVER,
                      .sampled = wanted->sampled,
                      .start = wanted->skip,
                      .end = NEVER,
                      .lead_in = machine->roi ? 0 : settings->lead_in,
                      .prologue_end = add_saturating(wanted->skip, sampling_prologue(settings))};
    if (machine->roi || lead_in_start(plan) > 0) fast_forward_begin(machine);
    if (plan->skip == 0) finish_skipping(machine);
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
    }
}

static bool is_far_from_window(const struct machine *machine) {
    return position(machine) >= machine->plan->prologue_end &&
           add_saturating(position(machine), LINGER_INSTRUCTIONS) < lead_in_start(machine->plan);
}

static void wait_for_window(struct machine *machine) {
    machine->halting = is_far_from_window(machine);
    if (position(machine) < machine->plan->start) return;
    machine->plan->phase = MEASURING;
    set_windows(machine, true);
}

static void hand_to_emulator(struct machine *machine) {
    machine->halting = false;
    if (machine->roi && roi_is_occupied(machine->roi)) return; /* called while the cores drained */
    if (machine->roi) machine->plan->phase = SEEKING;
    set_windows(machine, false);
    if (machine->unabridged) machine->sink = machine->both.sinks[0];
    machine->unabridged = NULL;
    fast_forward_begin(machine);
}

void plan_review(struct machine *machine) {
    struct plan *plan = machine->plan;
    if (!machine->halting && plan->phase == MEASURING && position(machine) >= plan->end)
        reach_end(machine);
    if (plan->phase == SKIPPING && position(machine) >= plan->start) finish_skipping(machine);
    if (!machine->halting && plan->phase == WAITING) wait_for_window(machine);
    if (machine->halting && all_reported(machine)) hand_to_emulator(machine);
    set_mark(machine);
}

void plan_emulate(struct machine *machine) {
    struct plan *plan = machine->plan;
    const uint64_t goal = plan->phase == SEEKING ? NEVER : lead_in_start(plan);
    if (position(machine) >= plan->limit) {
        machine_end(machine, MACHINE_INSTRUCTION_LIMIT);
    } else if (position(machine) < goal) {
        if (!fast_forward_run(machine, MIN(goal, plan->limit) - position(machine))) return;
        fast_forward_end(machine, 0); /* a call may directly follow a system call */
        plan->phase = MEASURING;
        linger(machine);
    } else if (machine->roi) {
        finish_skipping(machine);
    } else {
        fast_forward_end(machine, plan->lead_in);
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
    if (plan->phase == SKIPPING && past_start && past_start < record->commits) {
        send_front(cpu, record, record->commits - past_start);
        open_after_skip(cpu);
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
