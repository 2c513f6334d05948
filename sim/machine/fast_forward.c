#include "sim/machine/fast_forward.h"

#include "sim/machine/checker.h"
#include "sim/machine/host.h"
#include "sim/machine/primer.h"
#include "sim/machine/process.h"
#include "sim/machine/rewind.h"
#include "sim/machine/roi.h"
#include "sim/uncore/contention.h"

enum { MOST_AT_ONCE = 1 << 20 }; /* instructions, so that limits and signals are noticed */

_Static_assert((int)FILTER_LINE_BYTES == CORE_LINE_BYTES,
               "the filters stand for the core's caches");

static const uint16_t MOVED_CSRS[] = {CSR_MSTATUS,  CSR_FCSR,   CSR_MIE,     CSR_MTVEC,
                                      CSR_MSCRATCH, CSR_MEPC,   CSR_MCAUSE,  CSR_MTVAL,
                                      CSR_SATP,     CSR_MCYCLE, CSR_MINSTRET};

struct emulator_side {
    struct machine *machine;
    struct emulation *emulation;
    struct rewind *rewind;                       /* while there is a region of interest to find */
    struct line_filter code_filter, data_filter; /* they keep from the LLC what the L1s would */
    uint64_t misses, first_instruction;          /* of the filters, and since when */
};

static void touch(struct emulator_side *side, struct line_filter *filter, uint64_t address,
                  bool write) {
    struct machine *machine = side->machine;
    if (line_filter_has(filter, address, write)) return;
    line_filter_put(filter, address, write);
    side->misses++;
    if (write) host_take_line(machine, address);
    if (machine->backing.warm) machine->backing.warm(machine->backing.context, address, write);
    if (machine->contention)
        contention_warm(machine->contention, side->emulation->cpu, address, write);
}

static void observe_access(void *context, uint64_t address, enum access_kind kind) {
    struct emulator_side *side = context;
    if (kind != ACCESS_STORE) {
        touch(side, kind == ACCESS_FETCH ? &side->code_filter : &side->data_filter, address, false);
        return;
    }
    if (side->rewind) rewind_note_store(side->rewind, address);
    touch(side, &side->data_filter, address, true);
    /* A store's size is unknown here, and one near its line's end may reach into the next. */
    if (address % CORE_LINE_BYTES > CORE_LINE_BYTES - sizeof(uint64_t))
        host_take_line(side->machine, address + sizeof(uint64_t));
}

static void observe_jump(void *context, const struct hart_state *hart, uint64_t pc, uint32_t bits) {
    const struct emulator_side *side = context;
    struct sink *sink = side->machine->sink;
    const struct sink_jump jump = {pc, hart->pc, hart->x[REG_SP], bits};
    if (side->rewind)
        rewind_note_jump(side->rewind, &jump);
    else
        sink->emulated_jump(sink, (struct sink_thread){0, side->emulation->thread}, &jump);
}

/* A rewind must hear of every store. */
static void set_observer(struct emulator_side *side) {
    const struct emulator_observer observer = {
        .context = side,
        .access = observe_access,
        .jump = observe_jump,
        .known = {[ACCESS_FETCH] = &side->code_filter,
                  [ACCESS_LOAD] = &side->data_filter,
                  [ACCESS_STORE] = side->rewind ? NULL : &side->data_filter},
    };
    emulator_set_observer(side->emulation->emulator, &observer);
}

static struct emulator_side *create_side(struct machine *machine) {
    struct emulator_side *side = g_new0(struct emulator_side, 1);
    side->machine = machine;
    side->emulation = emulation_create(machine->memory, machine->processes[0].options.cpus);
    side->emulation->before_call = machine->options.listener.before_call;
    side->emulation->context = machine->options.listener.context;
    set_observer(side);
    return side;
}

void fast_forward_destroy(struct machine *machine) {
    if (!machine->emulator_side) return;
    rewind_destroy(machine->emulator_side->rewind);
    emulation_destroy(machine->emulator_side->emulation);
    g_free(machine->emulator_side);
}

struct hart_state *fast_forward_hart(const struct machine *machine, unsigned local) {
    return &machine->emulator_side->emulation->harts[local];
}

static void move_to_hart(struct cpu *cpu, struct hart_state *hart) {
    for (unsigned i = 0; i < HART_REGISTERS; i++) hart->registers[i] = host_read_register(cpu, i);
    for (size_t i = 0; i < G_N_ELEMENTS(MOVED_CSRS); i++)
        hart_write_csr(hart, MOVED_CSRS[i], host_read_csr(cpu, MOVED_CSRS[i]));
    hart->time = cpu->clock;
    hart->reservation = 0;
}

static void move_to_core(const struct hart_state *hart, struct cpu *cpu) {
    struct roi *roi = cpu->process->machine->roi;
    for (size_t i = 0; i < G_N_ELEMENTS(MOVED_CSRS); i++) {
        uint64_t value = 0;
        hart_read_csr(hart, MOVED_CSRS[i], &value);
        const bool keeps_tlbs = MOVED_CSRS[i] == CSR_SATP && value == cpu->satp;
        if (!keeps_tlbs || cpu->process->bare_metal) host_write_csr(cpu, MOVED_CSRS[i], value);
    }
    for (unsigned i = 0; i < HART_REGISTERS; i++) {
        host_write_register(cpu, i, hart->registers[i]);
        if (roi) roi_set_register(roi, cpu->local, i, hart->registers[i]);
    }
    host_write_csr(cpu, CSR_TIME, hart->time);
    cpu->clock = hart->time;
    cpu->state = CPU_READY;
}

void fast_forward_begin(struct machine *machine) {
    struct process *process = &machine->processes[0];
    if (!machine->emulator_side) machine->emulator_side = create_side(machine);
    struct emulator_side *side = machine->emulator_side;
    struct emulation *emulation = side->emulation;

    for (unsigned i = 0; i < process->options.cpus; i++) {
        process_leave_thread(&process->cpus[i], process->cpus[i].last_pc);
        move_to_hart(&process->cpus[i], &emulation->harts[i]);
    }
    host_clean_caches(machine);
    side->code_filter = side->data_filter = (struct line_filter){0};
    emulator_flush(emulation->emulator);
    emulation->now = machine->now;
    emulation->instructions = process->instructions;
    side->misses = 0;
    side->first_instruction = process->instructions;
    emulation->clint = machine->clint;
    if (side->rewind) rewind_retire_all(side->rewind);
    machine->emulating = true;
}

static bool fills_l1d(const struct machine *machine, uint64_t lead_in) {
    const struct emulator_side *side = machine->emulator_side;
    const uint64_t instructions = machine->processes[0].instructions - side->first_instruction;
    return side->misses * lead_in > instructions * FILTER_LINES;
}

/* The filter cannot tell several cores' lines apart, and waves would show the loading. */
static void prime_l1d(struct machine *machine, uint64_t lead_in) {
    const struct process *process = &machine->processes[0];
    if (process->bare_metal || process->options.cpus > 1 || machine->options.wave_path ||
        machine->options.settings.lead_in == 0 || fills_l1d(machine, lead_in))
        return;
    uint64_t addresses[FILTER_LINES];
    const size_t count = line_filter_list(&machine->emulator_side->data_filter, addresses);
    primer_load_lines(process->cpus, addresses, count);
}

void fast_forward_end(struct machine *machine, uint64_t lead_in) {
    struct process *process = &machine->processes[0];
    struct emulation *emulation = machine->emulator_side->emulation;
    emulation_pause(emulation, process->guest);
    machine->emulating = false;
    machine->clint = emulation->clint;
    prime_l1d(machine, lead_in);
    for (unsigned i = 0; i < process->options.cpus; i++)
        move_to_core(&emulation->harts[i], &process->cpus[i]);
    if (machine->checker && !memory_copy(checker_memory(machine->checker), machine->memory))
        machine_fail(machine, "no memory is left for the checker");
}

void fast_forward_seek(struct machine *machine) {
    struct emulator_side *side = machine->emulator_side;
    size_t count = 0;
    const uint64_t *entries = roi_entries(machine->roi, &count);
    for (size_t i = 0; i < count; i++)
        emulator_add_breakpoint(side->emulation->emulator, entries[i]);
    side->rewind = rewind_create(side->emulation, machine->memory, machine->sink);
    set_observer(side);
}

static void keep_history(struct rewind *rewind, enum emulation_event event, uint64_t lead_in) {
    if (event == EMULATION_CALLED_OUT || lead_in == 0)
        rewind_retire_all(rewind);
    else if (event == EMULATION_BREAKPOINT)
        rewind_go_back(rewind);
    else if (rewind_recent(rewind) >= lead_in)
        rewind_retire_older(rewind);
}

bool fast_forward_run(struct machine *machine, uint64_t budget) {
    struct process *process = &machine->processes[0];
    const struct emulator_side *side = machine->emulator_side;
    struct emulation *emulation = side->emulation;
    const uint64_t lead_in = machine->options.settings.lead_in;
    budget = MIN(budget, MOST_AT_ONCE);
    if (side->rewind && lead_in) budget = MIN(budget, lead_in - rewind_recent(side->rewind));

    machine->served = process;
    const enum emulation_event event = emulation_advance(emulation, process->guest, budget);
    if (side->rewind) keep_history(side->rewind, event, lead_in);
    if (emulation->running) process_tell_news(process, emulation->cpu, emulation->thread);

    process->instructions = emulation->instructions;
    machine->emulated_cycles += emulation->now - machine->now;
    machine->now = emulation->now;
    for (unsigned i = 0; i < machine->cpu_count; i++) machine->cpus[i].now = machine->now;
    if (event == EMULATION_ENDED) machine_end(machine, MACHINE_ENDED);
    return event == EMULATION_BREAKPOINT;
}
