#include "sim/machine/host.h"

#include "sim/machine/checker.h"
#include "sim/machine/clock.h"

enum {
    MOST_RESUME_STEPS = 4,
    MOST_RECALL_STEPS = 1000, /* many times what a page's probes take */
};

static uint64_t operate(struct cpu *cpu, enum core_host_op op, unsigned index, uint64_t value) {
    cpu->inputs.host.op = op;
    cpu->inputs.host.index = index;
    cpu->inputs.host.value = value;
    clock_step_halted(cpu);
    cpu->inputs.host.op = CORE_HOST_NONE;
    return cpu->outputs->host_value;
}

/* The core's twin in the checker, or NULL. */
static struct hart_state *twin_of(const struct cpu *cpu) {
    struct checker *checker = cpu->process->machine->checker;
    return checker ? checker_hart(checker, cpu->index) : NULL;
}

uint64_t host_read_register(struct cpu *cpu, unsigned index) {
    const uint64_t value = index ? operate(cpu, CORE_HOST_READ_REGISTER, index, 0) : 0;
    struct checker *checker = cpu->process->machine->checker;
    struct mismatch mismatch;
    if (checker && !checker_compare_register(checker, cpu->index, index, value, &mismatch))
        machine_fail_core(cpu, mismatch.pc, mismatch.bits, "check failed", mismatch.text);
    return value;
}

void host_write_register(struct cpu *cpu, unsigned index, uint64_t value) {
    if (index == REG_ZERO) return;
    operate(cpu, CORE_HOST_WRITE_REGISTER, index, value);
    if (twin_of(cpu)) twin_of(cpu)->registers[index] = value;
}

uint64_t host_read_csr(struct cpu *cpu, unsigned number) {
    return operate(cpu, CORE_HOST_READ_CSR, number, 0);
}

void host_write_csr(struct cpu *cpu, unsigned number, uint64_t value) {
    operate(cpu, CORE_HOST_WRITE_CSR, number, value);
    if (number == CSR_SATP) cpu->satp = value;
    if (!twin_of(cpu)) return;
    if (number == CORE_CSR_HOST_TRAPS)
        twin_of(cpu)->host_traps = value;
    else
        hart_write_csr(twin_of(cpu), number, value);
}

void host_resume(struct cpu *cpu, uint64_t pc, uint8_t mode) {
    const uint64_t now = cpu->process->machine->now;
    if (cpu->clock != now) {
        host_write_csr(cpu, CSR_MCYCLE, host_read_csr(cpu, CSR_MCYCLE) + now - cpu->clock);
        host_write_csr(cpu, CSR_TIME, now);
    }
    if (cpu->flushes & MEMORY_FLUSH_TLBS) operate(cpu, CORE_HOST_FLUSH_TLBS, 0, 0);
    if (cpu->flushes & MEMORY_FLUSH_CODE) operate(cpu, CORE_HOST_FLUSH_CODE, 0, 0);
    cpu->flushes = 0;
    if (twin_of(cpu)) {
        twin_of(cpu)->pc = pc;
        twin_of(cpu)->mode = mode;
    }

    operate(cpu, CORE_HOST_RESUME, mode, pc);
    for (unsigned i = 0; cpu->outputs->halted && i < MOST_RESUME_STEPS; i++) clock_step_halted(cpu);
    if (cpu->outputs->halted) machine_fail_core(cpu, pc, 0, "the core does not resume", "");
    cpu->state = CPU_RUNNING;
    cpu->wake = now;
    cpu->last_commit = now;
    cpu->last_pc = pc;
}

/* Memory */

static bool recall_awaits(const struct cpu *cpu) {
    return uncore_recall_awaits(cpu->process->machine->uncore) >> cpu->index & 1;
}

static void recall_from_halted(struct machine *machine, struct cpu *cpu) {
    for (unsigned i = 0; recall_awaits(cpu) && i < MOST_RECALL_STEPS; i++) {
        cpu->inputs.message = uncore_deliver_recall(machine->uncore, cpu->index);
        clock_step_halted(cpu);
    }
}

/* A running core cannot be stepped out of turn, so the whole machine runs on: until the probes are
 * answered, and then for as long as an answer takes to travel. */
static void recall_from_running(struct machine *machine) {
    const uint64_t latency = machine->options.settings.probe_latency;
    const uint64_t deadline = machine->now + latency + MOST_RECALL_STEPS;
    while (uncore_recall_awaits(machine->uncore) && machine->now < deadline) clock_tick(machine);
    for (uint64_t i = 0; i < latency / 2; i++) clock_tick(machine);
}

static void recall(struct machine *machine, uint64_t address, size_t size, bool write) {
    if (machine->outcome == MACHINE_FAILED) return;
    uncore_recall(machine->uncore, address, size, write, machine->now);
    for (unsigned i = 0; i < machine->cpu_count; i++)
        if (machine->cpus[i].state != CPU_RUNNING) recall_from_halted(machine, &machine->cpus[i]);
    if (uncore_recall_awaits(machine->uncore)) recall_from_running(machine);
    for (unsigned i = 0; i < machine->cpu_count; i++)
        if (recall_awaits(&machine->cpus[i]))
            machine_fail_head(&machine->cpus[i], "the core does not answer a probe", "");
    uncore_end_recall(machine->uncore);
}

static bool is_checking(const struct machine *machine) {
    return machine->checker && !machine->emulating && !machine->finished;
}

static void before_read(struct machine *machine, uint64_t address, size_t size) {
    const struct backing *backing = &machine->backing;
    recall(machine, address, size, false);
    if (backing->before_host_read)
        backing->before_host_read(backing->context, machine->memory, address, size);
    struct cpu *cpu = machine->served->cpus;
    struct mismatch mismatch;
    if (is_checking(machine) && !checker_compare_memory(machine->checker, cpu->index,
                                                        machine->memory, address, size, &mismatch))
        machine_fail_core(cpu, mismatch.pc, mismatch.bits, "check failed", mismatch.text);
}

static void before_write(struct machine *machine, uint64_t address, size_t size) {
    if (machine->finished) return; /* no core will look again */
    recall(machine, address, size, true);
    const unsigned fetchers = uncore_take_fetchers(machine->uncore, address);
    for (unsigned i = 0; fetchers >> i; i++)
        if (fetchers >> i & 1) machine->cpus[i].flushes |= MEMORY_FLUSH_CODE;
}

static void before_access(void *context, uint64_t address, size_t size, bool write) {
    (write ? before_write : before_read)(context, address, size);
}

static void tell_backing(const struct machine *machine, uint64_t address, const void *data,
                         size_t size) {
    if (machine->backing.after_host_write && !machine->finished)
        machine->backing.after_host_write(machine->backing.context, address, data, size);
}

static void after_write(void *context, uint64_t address, const void *data, size_t size) {
    struct machine *machine = context;
    tell_backing(machine, address, data, size);
    if (is_checking(machine))
        checker_host_write(machine->checker, address, data, size, machine->now);
}

static void after_release(void *context, uint64_t frame) {
    static const uint8_t zeros[MEMORY_PAGE_BYTES];
    struct machine *machine = context;
    tell_backing(machine, frame, zeros, sizeof zeros);
    if (is_checking(machine)) memory_discard_page(checker_memory(machine->checker), frame);
}

/* Address spaces share no pages, so a flush concerns only the one that is being served. */
static void flush(void *context, unsigned what) {
    const struct machine *machine = context;
    for (unsigned i = 0; i < machine->served->options.cpus; i++)
        machine->served->cpus[i].flushes |= what;
}

void host_attach_memory(struct machine *machine) {
    memory_set_hooks(machine->memory, &(struct memory_hooks){machine, before_access, after_write,
                                                             after_release, flush});
}

void host_clean_caches(struct machine *machine) {
    while (machine->outcome != MACHINE_FAILED && clock_next_step(machine) != NEVER) {
        machine->now = clock_next_step(machine);
        clock_tick(machine);
    }
    for (uint64_t page; uncore_take_exclusive_page(machine->uncore, &page);)
        recall(machine, page, MEMORY_PAGE_BYTES, false);
}

void host_take_line(struct machine *machine, uint64_t address) {
    before_write(machine, address, 1);
}
