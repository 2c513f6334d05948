#include "sim/machine/events.h"

#include "sim/machine/checker.h"
#include "sim/machine/clock.h"
#include "sim/machine/host.h"
#include "sim/machine/plan.h"
#include "sim/machine/process.h"
#include "sim/machine/roi.h"

static bool any_in_state(const struct process *process, enum cpu_state state) {
    for (unsigned i = 0; i < process->options.cpus; i++)
        if (process->cpus[i].state == state) return true;
    return false;
}

static bool can_go_on(const struct process *process) {
    return process->machine->outcome == MACHINE_RUNNING && !guest_ending(process->guest);
}

/* Tells the guest why a core halted, unless that has to wait until its other cores have too. */
static void report_stop(struct cpu *cpu) {
    struct process *process = cpu->process;
    struct machine *machine = process->machine;
    const struct guest_trap trap = {cpu->outputs->stop.cause, cpu->outputs->stop.value,
                                    cpu->outputs->stop.pc, cpu->outputs->stop.mode};
    const bool is_pause = trap.cause == (CAUSE_INTERRUPT | CORE_INTERRUPT_HOST);
    /* The guest is asked only once: it steps the core to answer, which hurries a probe along. */
    cpu->needs_all = !is_pause && any_in_state(process, CPU_RUNNING) &&
                     (cpu->needs_all || guest_needs_all_stopped(process->guest, cpu->local, &trap));
    if (cpu->needs_all) return;

    struct mismatch mismatch;
    if (machine->checker && !checker_compare_stop(machine->checker, cpu->index, cpu->outputs,
                                                  machine->now, &mismatch)) {
        machine_fail_core(cpu, mismatch.pc, mismatch.bits, "check failed", mismatch.text);
        return;
    }
    cpu->state = CPU_READY;
    cpu->wants_stop = false;
    const struct machine_listener *listener = &machine->options.listener;
    if (listener->before_call && process->number == 0) listener->before_call(listener->context);
    if (is_pause)
        guest_pause(process->guest, cpu->local, trap.pc, trap.mode, machine->now);
    else
        guest_trap(process->guest, cpu->local, &trap, machine->now);
}

static void resume(struct cpu *cpu) {
    struct process *process = cpu->process;
    struct machine *machine = process->machine;
    const struct guest_turn turn = guest_resume(process->guest, cpu->local, machine->now);
    if (turn.action != GUEST_RUN) {
        process_leave_thread(cpu, cpu->last_pc);
        cpu->state = CPU_IDLE;
        return;
    }
    if (!cpu->prepared) {
        host_write_csr(cpu, CORE_CSR_HOST_TRAPS, guest_host_traps(process->guest));
        host_write_csr(cpu, CSR_MHARTID, cpu->local);
        cpu->prepared = true;
    }
    process_enter_thread(cpu, turn.thread);
    process_tell_news(process, cpu->local, turn.thread);
    if (machine->roi && process->number == 0)
        roi_resume(machine->roi, cpu->local, turn.thread, turn.pc);
    host_resume(cpu, turn.pc, turn.mode);
}

static bool is_due(const struct cpu *cpu) {
    return guest_deadline(cpu->process->guest, cpu->local) <= cpu->process->machine->now;
}

static bool may_resume(const struct process *process) {
    for (unsigned i = 0; i < process->options.cpus; i++)
        if (process->cpus[i].needs_all) return false;
    return !process->machine->halting;
}

/* Serving one core can take cycles, in which another halts. That one is left for the next call. */
static void serve(struct process *process) {
    struct machine *machine = process->machine;
    struct cpu *const end = process->cpus + process->options.cpus;
    machine->served = process;
    for (struct cpu *cpu = process->cpus; cpu < end && can_go_on(process); cpu++)
        if (cpu->state == CPU_STOPPED) report_stop(cpu);
    for (struct cpu *cpu = process->cpus; cpu < end && can_go_on(process); cpu++) {
        const bool waits = cpu->state == CPU_READY || (cpu->state == CPU_IDLE && is_due(cpu));
        if (waits && may_resume(process)) resume(cpu);
    }
    if (machine->outcome != MACHINE_RUNNING || !guest_ending(process->guest)) return;
    if (process->number == 0)
        machine_end(machine, MACHINE_ENDED);
    else if (!any_in_state(process, CPU_RUNNING))
        process_restart(process);
}

static void drive_inputs(struct machine *machine, struct cpu *cpu) {
    const struct process *process = cpu->process;
    const bool timer = machine->now >= machine->clint.compare[cpu->index];
    const bool software = machine->clint.software[cpu->index];
    const bool stop =
        cpu->state == CPU_RUNNING && (cpu->inputs.stop || cpu->wants_stop || !may_resume(process) ||
                                      guest_ending(process->guest) || is_due(cpu));
    if (timer == cpu->inputs.timer_interrupt && software == cpu->inputs.software_interrupt &&
        stop == cpu->inputs.stop)
        return;
    clock_catch_up(cpu);
    cpu->inputs.timer_interrupt = timer;
    cpu->inputs.software_interrupt = software;
    cpu->inputs.stop = stop;
}

static void watch_for_hang(struct machine *machine, struct cpu *cpu) {
    const uint64_t patience = machine->options.settings.watchdog;
    if (cpu->state != CPU_RUNNING || machine->now - cpu->last_commit < patience) return;
    g_autofree char *requests = uncore_describe(machine->uncore, cpu->index);
    g_autofree char *detail = g_strdup_printf("nothing has committed for %s cycles (sim.watchdog)\n"
                                              "  memory requests under way: %s",
                                              number_grouped(patience).text, requests);
    machine_fail_head(cpu, "the core hangs", detail);
}

static void switch_waves(struct machine *machine) {
    const struct machine_options *options = &machine->options;
    const uint64_t cycle = machine_rtl_cycle(machine, machine->now);
    const bool wanted = cycle >= options->wave_from && cycle < options->wave_to;
    if (!options->wave_path || wanted == machine->recording_waves) return;
    clock_catch_up(&machine->cpus[0]);
    core_record_waves(machine->cpus[0].core, wanted, cycle);
    machine->recording_waves = wanted;
}

void events_handle(struct machine *machine) {
    const uint64_t max_cycles = machine->options.max_cycles;
    for (unsigned i = 0; i < machine->process_count; i++) serve(&machine->processes[i]);
    if (max_cycles && machine_rtl_cycle(machine, machine->now) >= max_cycles)
        machine_end(machine, MACHINE_CYCLE_LIMIT);
    if (machine->outcome != MACHINE_RUNNING) return;
    plan_review(machine);
    if (machine->emulating) return;
    switch_waves(machine);
    for (unsigned i = 0; i < machine->cpu_count; i++) {
        drive_inputs(machine, &machine->cpus[i]);
        watch_for_hang(machine, &machine->cpus[i]);
    }
}

static uint64_t next_for_cpu(const struct machine *machine, const struct cpu *cpu) {
    const struct process *process = cpu->process;
    const uint64_t deadline = guest_deadline(process->guest, cpu->local);
    switch (cpu->state) {
    case CPU_READY: return may_resume(process) ? machine->now : NEVER;
    case CPU_IDLE: return may_resume(process) ? deadline : NEVER;
    case CPU_STOPPED:
        return cpu->needs_all && any_in_state(process, CPU_RUNNING) ? NEVER : machine->now;
    case CPU_RUNNING: break;
    }
    uint64_t next = cpu->last_commit + machine->options.settings.watchdog;
    if (!cpu->inputs.stop) next = MIN(next, deadline);
    if (!cpu->inputs.timer_interrupt) next = MIN(next, machine->clint.compare[cpu->index]);
    return next;
}

/* `next`, or an RTL cycle that is still to come if that is sooner. */
static uint64_t sooner(const struct machine *machine, uint64_t next, uint64_t cycle) {
    const bool to_come = cycle > machine_rtl_cycle(machine, machine->now);
    return to_come && cycle < machine_rtl_cycle(machine, next) ? cycle + machine->emulated_cycles
                                                               : next;
}

uint64_t events_next(const struct machine *machine) {
    uint64_t next = NEVER;
    for (unsigned i = 0; i < machine->cpu_count; i++) {
        const uint64_t own = next_for_cpu(machine, &machine->cpus[i]);
        next = MIN(next, MAX(own, machine->now));
    }
    next = sooner(machine, next, machine->options.max_cycles);
    next = sooner(machine, next, machine->options.wave_from);
    return sooner(machine, next, machine->options.wave_to);
}
