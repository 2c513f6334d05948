#include "sim/machine/host_memory.h"

enum { MOST_RECALL_STEPS = 1000 }; /* many times what a page's probes take */

static bool recall_awaits(const struct cpu *cpu) {
    return uncore_recall_awaits(cpu->uncore) >> cpu->index & 1;
}

static void recall_from_halted(struct cpu *cpu) {
    for (unsigned i = 0; recall_awaits(cpu) && i < MOST_RECALL_STEPS; i++) {
        cpu->inputs.message = uncore_deliver_recall(cpu->uncore, cpu->index);
        cpu_step_halted(cpu);
    }
}

/* A running core cannot be stepped out of turn, so the whole machine runs on: until the probes are
 * answered, and then for as long as an answer takes to travel. */
static void recall_from_running(struct hardware *hardware) {
    const uint64_t latency = hardware->options->settings.probe_latency;
    const uint64_t deadline = hardware->course.now + latency + MOST_RECALL_STEPS;
    while (uncore_recall_awaits(hardware->uncore) && hardware->course.now < deadline)
        clock_tick(&hardware->clock);
    for (uint64_t i = 0; i < latency / 2; i++) clock_tick(&hardware->clock);
}

static void recall(struct hardware *hardware, uint64_t address, size_t size, bool write) {
    struct clock *clock = &hardware->clock;
    if (hardware->course.outcome == MACHINE_FAILED) return;
    uncore_recall(hardware->uncore, address, size, write, hardware->course.now);
    for (unsigned i = 0; i < clock->cpu_count; i++)
        if (clock->cpus[i].state != CPU_RUNNING) recall_from_halted(&clock->cpus[i]);
    if (uncore_recall_awaits(hardware->uncore)) recall_from_running(hardware);
    for (unsigned i = 0; i < clock->cpu_count; i++)
        if (recall_awaits(&clock->cpus[i]))
            cpu_fail_head(&clock->cpus[i], "the core does not answer a probe", "");
    uncore_end_recall(hardware->uncore);
}

static bool is_in_served_space(const struct host_memory *host, const struct cpu *cpu) {
    return !host->serving || cpu->tlb_satp == host->serving->satp;
}

/* Halts the cores that run in the served address space and owe one of `flushes`, as an interrupt
 * from another core would. The machine runs on meanwhile. */
static void shoot_down(const struct host_memory *host, unsigned flushes) {
    struct hardware *hardware = host->hardware;
    for (bool awaits = host->serving; awaits && hardware->course.outcome != MACHINE_FAILED;) {
        awaits = false;
        for (struct cpu *cpu = host->served; cpu < host->served + host->served_count; cpu++) {
            if (cpu->state != CPU_RUNNING || !(cpu->flushes & flushes) ||
                !is_in_served_space(host, cpu))
                continue;
            cpu_drive(cpu, cpu->inputs.timer_interrupt, cpu->inputs.software_interrupt, true);
            cpu_watch_for_hang(cpu);
            awaits = true;
        }
        if (awaits) clock_tick(&hardware->clock);
    }
}

static bool is_watched(const struct host_memory *host) {
    return host->watcher.read && !host->bypassed && !host->closed;
}

static void before_read(struct host_memory *host, uint64_t address, size_t size) {
    const struct backing *backing = &host->hardware->backing;
    recall(host->hardware, address, size, false);
    if (backing->before_host_read)
        backing->before_host_read(backing->context, host->hardware->memory, address, size);
    if (is_watched(host)) host->watcher.read(host->watcher.context, host->served, address, size);
}

static void before_write(struct host_memory *host, uint64_t address, size_t size) {
    struct hardware *hardware = host->hardware;
    if (host->closed) return;
    shoot_down(host, MEMORY_FLUSH_CODE); /* this may be new code, in a frame that held other code */
    recall(hardware, address, size, true);
    const unsigned fetchers = uncore_take_fetchers(hardware->uncore, address);
    for (unsigned i = 0; fetchers >> i; i++)
        if (fetchers >> i & 1) hardware->clock.cpus[i].flushes |= MEMORY_FLUSH_CODE;
}

static void before_access(void *context, uint64_t address, size_t size, bool write) {
    (write ? before_write : before_read)(context, address, size);
}

static void tell_backing(const struct host_memory *host, uint64_t address, const void *data,
                         size_t size) {
    const struct backing *backing = &host->hardware->backing;
    if (backing->after_host_write && !host->closed)
        backing->after_host_write(backing->context, address, data, size);
}

static void after_write(void *context, uint64_t address, const void *data, size_t size) {
    const struct host_memory *host = context;
    tell_backing(host, address, data, size);
    if (is_watched(host)) host->watcher.written(host->watcher.context, address, data, size);
}

static void after_release(void *context, uint64_t frame) {
    static const uint8_t zeros[MEMORY_PAGE_BYTES];
    const struct host_memory *host = context;
    tell_backing(host, frame, zeros, sizeof zeros);
    if (is_watched(host)) host->watcher.released(host->watcher.context, frame);
}

/* Guests share no pages, so a flush concerns only the one that is being served. A TLB holds one
 * address space, but an L1I may hold the code of several. */
static void flush(void *context, unsigned what) {
    const struct host_memory *host = context;
    for (unsigned i = 0; i < host->served_count; i++) {
        struct cpu *cpu = &host->served[i];
        cpu->flushes |= is_in_served_space(host, cpu) ? what : what & MEMORY_FLUSH_CODE;
    }
    shoot_down(host, what);
}

void host_memory_init(struct host_memory *host, struct hardware *hardware) {
    *host = (struct host_memory){.hardware = hardware};
    memory_set_hooks(hardware->memory, &(struct memory_hooks){host, before_access, after_write,
                                                              after_release, flush});
}

void host_memory_begin_bypass(struct host_memory *host) {
    struct hardware *hardware = host->hardware;
    while (hardware->course.outcome != MACHINE_FAILED && clock_step_before(&hardware->clock, NEVER))
        continue;
    for (uint64_t page; uncore_take_exclusive_page(hardware->uncore, &page);)
        recall(hardware, page, MEMORY_PAGE_BYTES, false);
    host->bypassed = true;
}

void host_memory_end_bypass(struct host_memory *host) {
    host->bypassed = false;
    if (is_watched(host)) host->watcher.replaced(host->watcher.context);
}

void host_memory_take_line(struct host_memory *host, uint64_t address) {
    if (uncore_may_be_in_l1(host->hardware->uncore, address)) before_write(host, address, 1);
}
