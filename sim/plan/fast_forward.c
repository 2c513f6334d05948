#include "sim/plan/fast_forward.h"

#include "sim/machine/host_port.h"
#include "sim/plan/backlog.h"
#include "sim/plan/rewind.h"
#include "sim/plan/warming.h"
#include "sim/uncore/contention.h"

enum { MOST_AT_ONCE = 1 << 22 }; /* instructions, so that limits and signals are noticed */
enum { NOTED_LINES = 1 << 16 };  /* of code; further ones share their flags */

_Static_assert((int)FILTER_LINE_BYTES == CORE_LINE_BYTES,
               "the filters stand for the core's caches");

static const uint16_t MOVED_CSRS[] = {CSR_MSTATUS,  CSR_FCSR,   CSR_MIE,      CSR_MTVEC,
                                      CSR_MSCRATCH, CSR_MEPC,   CSR_MCAUSE,   CSR_MTVAL,
                                      CSR_SATP,     CSR_MCYCLE, CSR_MINSTRET, CSR_MENVCFG};

struct fast_forward {
    struct hardware *hardware;
    struct process *process; /* the main program */
    struct emulation *emulation;
    struct backlog *backlog;
    struct roi *roi;                             /* while there is a region of interest to find */
    struct rewind *rewind;                       /* likewise */
    struct line_filter code_filter, data_filter; /* they keep from the LLC what the L1s would */
    struct warming *warmings[GUEST_MAX_CPUS];
    enum scout_attention attention;
    bool counts;
    uint64_t last_pc;
    bool missed; /* the present instruction's data was not in the filter */
    bool noted[NOTED_LINES];
};

static void touch(struct fast_forward *forward, struct line_filter *filter, uint64_t address,
                  bool write) {
    const struct hardware *hardware = forward->hardware;
    if (line_filter_has(filter, address, write)) return;
    line_filter_put(filter, address, write);
    forward->missed |= filter == &forward->data_filter;
    if (write) host_memory_take_line(forward->process->host, address);
    struct warming *warming = forward->warmings[forward->emulation->cpu];
    /* The L1D has several ways, so it keeps lines that collide in the filter. */
    if (forward->attention == SCOUT_FAR && filter == &forward->data_filter)
        warming_note_line(warming, address);
    if (forward->attention != SCOUT_FAR && hardware->backing.train)
        hardware->backing.train(hardware->backing.context, forward->emulation->cpu, address,
                                warming_followed(warming));
    backing_warm(&hardware->backing, forward->emulation->cpu, address, write);
    if (hardware->contention)
        contention_warm(hardware->contention, forward->emulation->cpu, address, write);
}

static void observe_access(void *context, uint64_t address, enum access_kind kind) {
    struct fast_forward *forward = context;
    if (kind != ACCESS_STORE) {
        touch(forward, kind == ACCESS_FETCH ? &forward->code_filter : &forward->data_filter,
              address, false);
        return;
    }
    if (forward->rewind) rewind_note_store(forward->rewind, address);
    touch(forward, &forward->data_filter, address, true);
    /* A store's size is unknown here, and one near its line's end may reach into the next. */
    if (address % CORE_LINE_BYTES > CORE_LINE_BYTES - sizeof(uint64_t))
        host_memory_take_line(forward->process->host, address + sizeof(uint64_t));
}

static struct sink *sink_of(const struct fast_forward *forward) {
    return forward->hardware->course.sink;
}

static struct sink_thread thread_of(const struct fast_forward *forward) {
    return (struct sink_thread){0, forward->emulation->thread};
}

static void observe_jump(void *context, const struct hart_state *hart, uint64_t pc, uint32_t bits) {
    const struct fast_forward *forward = context;
    backlog_add_jump(forward->backlog, hart, pc, bits);
}

static void observe_jump_for_rewind(void *context, const struct hart_state *hart, uint64_t pc,
                                    uint32_t bits) {
    const struct fast_forward *forward = context;
    const struct sink_jump jump = emulation_jump(hart, pc, bits);
    rewind_note_jump(forward->rewind, &jump);
}

static uint32_t function_at(void *context, uint64_t pc) {
    const struct fast_forward *forward = context;
    backlog_flush(forward->backlog);
    return sink_of(forward)->function_at(sink_of(forward), thread_of(forward), pc);
}

static void observe_count(void *context, uint64_t pc, uint32_t bits, uint64_t times) {
    const struct fast_forward *forward = context;
    backlog_add_count(forward->backlog, pc, bits, times);
}

static void observe_end(void *context) {
    const struct fast_forward *forward = context;
    backlog_flush(forward->backlog);
}

static void observe_instruction(void *context, const struct hart_state *hart G_GNUC_UNUSED,
                                const struct executed *executed) {
    struct fast_forward *forward = context;
    forward->last_pc = executed->pc;
    if (forward->attention == SCOUT_WITHIN)
        forward->noted[executed->pc / CORE_LINE_BYTES % NOTED_LINES] = true;
    warming_follow(forward->warmings[forward->emulation->cpu], executed, forward->missed);
    forward->missed = false;
}

/* A rewind must hear of every store. */
static void set_observer(struct fast_forward *forward) {
    const struct emulator_observer observer = {
        .context = forward,
        .access = observe_access,
        .jump = forward->rewind ? observe_jump_for_rewind : observe_jump,
        .instruction = forward->attention == SCOUT_FAR ? NULL : observe_instruction,
        .function_at = sink_of(forward)->function_at ? function_at : NULL,
        .count = forward->counts ? observe_count : NULL,
        .end = observe_end,
        .known = {[ACCESS_FETCH] = &forward->code_filter,
                  [ACCESS_LOAD] = &forward->data_filter,
                  [ACCESS_STORE] = forward->rewind ? NULL : &forward->data_filter},
    };
    emulator_set_observer(forward->emulation->emulator, &observer);
}

struct fast_forward *fast_forward_create(struct computer *computer) {
    struct fast_forward *forward = g_new0(struct fast_forward, 1);
    forward->hardware = &computer->hardware;
    forward->process = &computer->processes[0];
    forward->emulation = emulation_create(computer->hardware.memory, forward->process->options.cpus,
                                          isa_of_preset(computer->options.model->preset));
    forward->backlog = backlog_create(forward->hardware, forward->emulation);
    forward->emulation->before_call = computer->options.listener.before_call;
    forward->emulation->context = computer->options.listener.context;
    for (unsigned i = 0; i < forward->process->options.cpus; i++)
        forward->warmings[i] = warming_create(forward->hardware, &forward->process->cpus[i],
                                              &forward->emulation->harts[i]);
    set_observer(forward);
    return forward;
}

void fast_forward_destroy(struct fast_forward *forward) {
    if (!forward) return;
    rewind_destroy(forward->rewind);
    for (unsigned i = 0; i < GUEST_MAX_CPUS; i++) g_free(forward->warmings[i]);
    emulation_destroy(forward->emulation);
    backlog_destroy(forward->backlog);
    g_free(forward);
}

/* Only bare metal can write these, and so must find them again. */
static void move_counters_to_hart(struct cpu *cpu, struct hart_state *hart) {
    for (unsigned i = 0; i < HPM_COUNTERS; i++)
        hart->hpmcounters[i] = host_read_csr(cpu, CSR_MHPMCOUNTER3 + i);
}

static void move_counters_to_core(const struct hart_state *hart, struct cpu *cpu) {
    for (unsigned i = 0; i < HPM_COUNTERS; i++)
        host_write_csr(cpu, CSR_MHPMCOUNTER3 + i, hart->hpmcounters[i]);
}

/* A Linux thread has no vector state until it turns the unit on. A board's is always there. */
static bool has_vector_state(const struct hart_state *hart, bool bare_metal) {
    return hart->vector.vlenb && (bare_metal || hart->mstatus & MSTATUS_VS);
}

static void move_to_hart(struct cpu *cpu, struct hart_state *hart, bool bare_metal) {
    for (unsigned i = 0; i < HART_REGISTERS; i++) hart->registers[i] = host_read_register(cpu, i);
    for (size_t i = 0; i < G_N_ELEMENTS(MOVED_CSRS); i++)
        hart_write_csr(hart, MOVED_CSRS[i], host_read_csr(cpu, MOVED_CSRS[i]));
    if (has_vector_state(hart, bare_metal)) host_read_vectors(cpu, &hart->vector);
    hart->time = cpu->clock;
    hart->reservation = 0;
}

/* Writing satp empties the TLBs. Only a program that changes its own page tables needs that, as
 * the host's changes are flushed anyway. */
static void move_to_core(const struct hart_state *hart, struct cpu *cpu, bool bare_metal) {
    for (size_t i = 0; i < G_N_ELEMENTS(MOVED_CSRS); i++) {
        uint64_t value = 0;
        hart_read_csr(hart, MOVED_CSRS[i], &value);
        const bool keeps_tlbs = MOVED_CSRS[i] == CSR_SATP && value == cpu->satp;
        if (!keeps_tlbs || bare_metal) host_write_csr(cpu, MOVED_CSRS[i], value);
    }
    for (unsigned i = 0; i < HART_REGISTERS; i++) host_write_register(cpu, i, hart->registers[i]);
    if (has_vector_state(hart, bare_metal)) host_write_vectors(cpu, &hart->vector);
    host_write_csr(cpu, CSR_TIME, hart->time + cpu->time_offset);
    cpu->clock = hart->time;
    cpu->state = CPU_READY;
}

void fast_forward_begin(struct fast_forward *forward) {
    struct process *process = forward->process;
    struct emulation *emulation = forward->emulation;
    for (unsigned i = 0; i < process->options.cpus; i++) {
        threads_leave(&process->cpus[i]);
        move_to_hart(&process->cpus[i], &emulation->harts[i], guest_is_bare_metal(process->guest));
    }
    if (guest_is_bare_metal(process->guest)) move_counters_to_hart(process->cpus, emulation->harts);
    host_memory_begin_bypass(process->host);
    forward->code_filter = forward->data_filter = (struct line_filter){0};
    emulator_flush(emulation->emulator);
    emulation->instructions = process->account.instructions;
    emulation->clint = forward->hardware->clint;
    if (forward->rewind) rewind_retire_all(forward->rewind);
    process->stand_in = emulation_cpus(emulation);
}

/* The filter cannot tell several cores' lines apart. */
static void fill_core(const struct fast_forward *forward, unsigned cpu) {
    if (forward->hardware->options->settings.lead_in == 0) return;
    if (forward->attention == SCOUT_FAR && forward->process->options.cpus == 1)
        warming_note_lines(forward->warmings[cpu], &forward->data_filter);
    host_settle(&forward->process->cpus[cpu]);
    warming_fill(forward->warmings[cpu]);
}

void fast_forward_end(struct fast_forward *forward) {
    struct process *process = forward->process;
    struct emulation *emulation = forward->emulation;
    const bool bare_metal = guest_is_bare_metal(process->guest);
    emulation->now = process_now(process);
    emulation_pause(emulation, process->guest);
    process->stand_in = NULL;
    forward->hardware->clint = emulation->clint;
    for (unsigned i = 0; i < process->options.cpus; i++) {
        move_to_core(&emulation->harts[i], &process->cpus[i], bare_metal);
        fill_core(forward, i);
    }
    if (bare_metal) move_counters_to_core(emulation->harts, process->cpus);
    host_memory_end_bypass(process->host);
}

void fast_forward_seek(struct fast_forward *forward, struct roi *roi) {
    const struct hardware *hardware = forward->hardware;
    if (roi == forward->roi) return;
    forward->roi = roi;
    rewind_destroy(forward->rewind);
    forward->rewind =
        roi ? rewind_create(forward->emulation, hardware->memory, hardware->course.sink) : NULL;
    emulator_set_breakpoints(forward->emulation->emulator, NULL, 0);
    set_observer(forward);
}

void fast_forward_count(struct fast_forward *forward) {
    const struct sink *sink = sink_of(forward);
    if (forward->counts || !sink->emulated_count || !sink->emulated_kernel) return;
    forward->counts = true;
    set_observer(forward);
}

void fast_forward_attend(struct fast_forward *forward, enum scout_attention attention) {
    if (attention == forward->attention) return;
    forward->attention = attention;
    set_observer(forward);
}

struct scout_view fast_forward_look(const struct fast_forward *forward) {
    const uint64_t pc = forward->emulation->harts[forward->emulation->cpu].pc;
    return (struct scout_view){
        forward->last_pc, .is_in_new_code = !forward->noted[pc / CORE_LINE_BYTES % NOTED_LINES]};
}

unsigned fast_forward_thread(const struct fast_forward *forward) {
    return forward->emulation->thread;
}

bool fast_forward_has_told_time(const struct fast_forward *forward) {
    return emulator_has_told_time(forward->emulation->emulator);
}

/* The entries change as libraries come and go. */
static void set_breakpoints(const struct fast_forward *forward) {
    size_t count = 0;
    const uint64_t *entries = roi_entries(forward->roi, forward->emulation->thread, &count);
    emulator_set_breakpoints(forward->emulation->emulator, entries, count);
}

static void keep_history(struct rewind *rewind, enum emulation_event event, uint64_t lead_in) {
    if (event == EMULATION_CALLED_OUT || lead_in == 0)
        rewind_retire_all(rewind);
    else if (event == EMULATION_BREAKPOINT)
        rewind_go_back(rewind);
    else if (rewind_recent(rewind) >= lead_in)
        rewind_retire_older(rewind);
}

bool fast_forward_run(struct fast_forward *forward, uint64_t budget) {
    struct process *process = forward->process;
    struct course *course = process->course;
    struct emulation *emulation = forward->emulation;
    const uint64_t lead_in = forward->hardware->options->settings.lead_in;
    budget = MIN(budget, MOST_AT_ONCE);
    if (forward->rewind && lead_in) budget = MIN(budget, lead_in - rewind_recent(forward->rewind));

    emulation->now = process_now(process);
    if (forward->roi && emulation->running) set_breakpoints(forward);
    process_attend(process);
    const uint64_t spent = guest_kernel_cycles(process->guest);
    const enum emulation_event event = emulation_advance(emulation, process->guest, budget);
    const uint64_t kernel_cycles = guest_kernel_cycles(process->guest) - spent;
    if (forward->counts && kernel_cycles > 0 && event != EMULATION_ENDED)
        sink_of(forward)->emulated_kernel(sink_of(forward), thread_of(forward),
                                          emulation->harts[emulation->cpu].pc, kernel_cycles);
    if (forward->rewind) keep_history(forward->rewind, event, lead_in);
    if (emulation->running) threads_tell_news(&process->threads, emulation->thread);

    if (forward->attention == SCOUT_FAR && emulation->instructions > process->account.instructions)
        warming_pass(forward->warmings[emulation->cpu],
                     emulation->instructions - process->account.instructions);
    process->account.instructions = emulation->instructions;
    const uint64_t start = course->now;
    course->now = emulation->now - process->clock_offset;
    clock_write_off(&forward->hardware->clock, start);
    if (event == EMULATION_ENDED) course_end(course, MACHINE_ENDED);
    return event == EMULATION_BREAKPOINT;
}
