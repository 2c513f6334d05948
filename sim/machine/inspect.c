#include "sim/machine/inspect.h"

#include "sim/machine/checker.h"
#include "sim/machine/plan.h"
#include "sim/machine/reverse_map.h"
#include "sim/uncore/contention.h"

enum { JUMP_TO_ITSELF = 0x0000006f, COMPRESSED_JUMP_TO_ITSELF = 0xa001 };

bool inspect_is_needed(const struct machine *machine) {
    return machine->checker || machine->contention || machine->roi ||
           machine->options.listener.pipeline || machine->processes[0].bare_metal;
}

static void check(struct machine *machine, struct cpu *cpu, const struct trace_record *record) {
    struct mismatch mismatch;
    if (!checker_follow(machine->checker, cpu->index, record, cpu->now, &mismatch))
        machine_fail_core(cpu, mismatch.pc, mismatch.bits, "check failed", mismatch.text);
}

static void charge_contention(struct machine *machine, const struct cpu *cpu,
                              const struct trace_record *record) {
    const struct contention_charge charge =
        contention_account(machine->contention, cpu->index, record, cpu->now);
    if (!charge.cycles) return;
    uint64_t line = 0;
    if (charge.cause == CONTENTION_COHERENCE)
        line = reverse_map_find(cpu->process->reverse_map, cpu->satp, charge.address);
    machine->sink->contention(machine->sink, cpu->index, charge.cause, charge.cycles, line);
}

/* `j .` ends a bare-metal program unless an interrupt can follow, which the guest decides. */
static void look_for_spin(struct machine *machine, struct cpu *cpu,
                          const struct trace_record *record) {
    const uint32_t bits = record->commit[record->commits - 1].bits;
    const bool spinning = bits == JUMP_TO_ITSELF || bits == COMPRESSED_JUMP_TO_ITSELF;
    if (spinning && (!cpu->spinning || record->commit[0].pc != cpu->last_pc)) {
        cpu->wants_stop = true;
        machine->next_event = 0;
    }
    cpu->spinning = spinning;
}

static void show_pipeline(struct machine *machine, const struct cpu *cpu,
                          const struct trace_record *record) {
    struct machine_listener *listener = &machine->options.listener;
    if (!listener->pipeline(listener->context, machine_rtl_cycle(machine, cpu->now), cpu->now,
                            record, &cpu->outputs->pipeline))
        listener->pipeline = NULL;
}

void inspect_record(struct cpu *cpu, const struct trace_record *record) {
    struct machine *machine = cpu->process->machine;
    if (machine->checker && (record->commits || record->store_written)) check(machine, cpu, record);
    if (machine->roi && cpu->process->number == 0) plan_follow_roi(cpu, record);
    if (machine->contention) charge_contention(machine, cpu, record);
    if (cpu->process->bare_metal && record->commits && !record->trap)
        look_for_spin(machine, cpu, record);
    if (cpu->index == 0 && machine->options.listener.pipeline) show_pipeline(machine, cpu, record);
}
