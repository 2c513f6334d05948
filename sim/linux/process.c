#include "sim/linux/process.h"

#include "base/number.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { STACK_GUARD_BYTES = 256 << 20 }; /* a fault this far below the stack is taken for overflow */

static void set_limits(struct process *process) {
    struct rlimit *limits = process->limits;
    for (int i = 0; i < RLIM_NLIMITS; i++)
        limits[i] = (struct rlimit){RLIM_INFINITY, RLIM_INFINITY};
    limits[RLIMIT_STACK].rlim_cur = STACK_END - process->space.stack_start;
    limits[RLIMIT_CORE].rlim_cur = 0;
    limits[RLIMIT_NOFILE] = (struct rlimit){MAX_DESCRIPTORS, MAX_DESCRIPTORS};
    limits[RLIMIT_NPROC] = (struct rlimit){GUEST_MAX_THREADS, GUEST_MAX_THREADS};
    limits[RLIMIT_SIGPENDING] = (struct rlimit){MAX_QUEUED_SIGNALS, MAX_QUEUED_SIGNALS};
}

static void start_main_thread(struct process *process, unsigned cpus) {
    scheduler_init(&process->scheduler, process->platform, CLAMP(cpus, 1, GUEST_MAX_CPUS),
                   page_table_satp(process->space.table));
    struct thread *thread =
        scheduler_spawn(&process->scheduler, process->file_system->program_name, NULL);
    thread->pc = process->exec.entry;
    thread->registers[REG_SP] = process->exec.stack_pointer;
}

static void locate_ending(void *context, struct guest_ending *ending) {
    const struct process *process = context;
    const struct area *area = address_space_find(&process->space, ending->pc);
    const struct file *file = area ? area->file : NULL;
    if (!file ||
        !elf_link_address(file->host, area->offset + (ending->pc - area->start), &ending->address))
        return;
    if (file == process->file_system->program) return;
    g_autofree char *name = g_path_get_basename(file->place.path);
    g_strlcpy(ending->library, name, sizeof ending->library);
}

struct process *process_create(struct descriptors *descriptors, const struct elf_image *image,
                               const struct guest_options *options, struct error *error) {
    struct file_system *system = descriptors->system;
    struct process *process = g_new0(struct process, 1);
    process->platform = system->platform;
    process->file_system = system;
    process->descriptors = descriptors;
    process->timers = timers_create();
    if (!address_space_init(&process->space, process->platform, error) ||
        !exec_load(&process->exec, &process->space, system, image, options, error)) {
        process_destroy(process);
        return NULL;
    }
    set_limits(process);
    start_main_thread(process, options->cpus);
    system->build_tree = process_build_tree;
    system->tree_context = process;
    process->platform->locate = locate_ending;
    process->platform->locate_context = process;
    return process;
}

void process_destroy(struct process *process) {
    process->file_system->build_tree = NULL;
    process->platform->locate = NULL;
    scheduler_clear(&process->scheduler);
    g_queue_clear_full(&process->signals.pending, g_free);
    g_array_unref(process->timers);
    exec_clear(&process->exec);
    address_space_clear(&process->space);
    g_free(process);
}

static void focus(const struct process *process, const struct thread *thread) {
    process->platform->thread = thread->id;
    process->platform->pc = thread->pc;
}

static void catch_up(struct process *process) {
    scheduler_advance(&process->scheduler);
    timers_advance(process);
}

static void report_deadlock(struct process *process) {
    enum { LISTED = 4 };
    static const char *const waits[] = {
        [WAIT_SLEEP] = "sleeps for good",
        [WAIT_FUTEX] = "waits on the futex at",
        [WAIT_FILE] = "waits for a descriptor or a signal", /* pause() is a poll of nothing */
        [WAIT_SIGNAL] = "waits for a signal",
    };
    const GPtrArray *threads = process->scheduler.threads;
    g_autoptr(GString) text = g_string_new("nothing can wake any thread");
    for (guint i = 0; i < MIN(threads->len, LISTED); i++) {
        const struct thread *thread = threads->pdata[i];
        g_string_append_printf(text, "; thread %u %s", thread->id, waits[thread->wait.kind]);
        if (thread->wait.kind == WAIT_FUTEX)
            g_string_append_printf(text, " 0x%" PRIx64, thread->wait.address);
    }
    if (threads->len > LISTED)
        g_string_append_printf(text, "; %u more wait", threads->len - LISTED);
    focus(process, g_queue_peek_tail(&process->scheduler.waiting));
    platform_deadlock(process->platform, text->str);
}

static void update_deadlines(struct process *process) {
    const struct scheduler *scheduler = &process->scheduler;
    if (process->platform->ended) return;
    uint64_t wake = scheduler_next_wake(scheduler), signal = timers_next_signal(process);
    uint64_t event = MIN(wake, signal);
    if (event == GUEST_NEVER && scheduler->waiting.length == scheduler->threads->len) {
        report_deadlock(process);
        return;
    }
    bool all_busy = scheduler_busy_cpus(scheduler) == scheduler->cpu_count;
    for (unsigned cpu = 0; cpu < scheduler->cpu_count; cpu++) {
        const struct thread *thread = scheduler->cpus[cpu].thread;
        uint64_t deadline = scheduler_next_switch(scheduler, cpu);
        /* An idle CPU keeps the time if there is one, so that no thread is disturbed for it. */
        if (!thread || (all_busy && cpu == 0)) deadline = MIN(deadline, event);
        if (thread && signal_is_due(process, thread)) deadline = process->platform->now;
        process->deadlines[cpu] = deadline;
    }
}

/* Does what must come before a CPU's thread runs on. Returns false if it has left the CPU. */
static bool settle(struct process *process, struct thread *thread) {
    focus(process, thread);
    if (thread->in_call && !call_attempt(&thread->call)) return false;
    signal_deliver(process, thread);
    return true;
}

struct guest_turn process_resume(struct process *process, unsigned cpu) {
    catch_up(process);
    struct thread *thread = NULL;
    while (!process->platform->ended && (thread = scheduler_pick(&process->scheduler, cpu)) &&
           !settle(process, thread))
        continue;
    update_deadlines(process);
    if (process->platform->ended) return (struct guest_turn){.action = GUEST_ENDED};
    if (!thread) return (struct guest_turn){.action = GUEST_IDLE};
    return (struct guest_turn){GUEST_RUN, thread->id, thread->pc, MODE_USER};
}

void process_pause(struct process *process, unsigned cpu, uint64_t pc) {
    struct thread *thread = process->scheduler.cpus[cpu].thread;
    if (thread) {
        thread->pc = pc;
        focus(process, thread);
    }
    catch_up(process);
    update_deadlines(process);
}

static unsigned access_of(uint64_t cause) {
    switch (cause) {
    case CAUSE_FETCH_PAGE_FAULT: return PROT_EXEC;
    case CAUSE_LOAD_PAGE_FAULT: return PROT_READ;
    case CAUSE_STORE_PAGE_FAULT: return PROT_WRITE;
    default: return 0;
    }
}

static char *explain_page(const struct process *process, uint64_t address, unsigned access,
                          enum page_outcome outcome) {
    uint64_t stack = process->space.stack_start;
    if (outcome == PAGE_PAST_FILE) return g_strdup("beyond the end of the mapped file");
    if (outcome == PAGE_FORBIDDEN && address_space_find(&process->space, address)->protection == 0)
        return g_strdup("in a guard page, such as ends a thread's stack");
    if (outcome == PAGE_FORBIDDEN && access == PROT_EXEC) return g_strdup("which is not code");
    if (outcome == PAGE_FORBIDDEN)
        return g_strdup(access == PROT_WRITE ? "which is read-only" : "which is not readable");
    if (address < stack && stack - address <= STACK_GUARD_BYTES)
        return g_strdup_printf("so the stack has overflowed its %s (the setting guest.stack)",
                               number_size(STACK_END - stack).text);
    return g_strdup("where nothing is mapped");
}

static void serve_exception(struct process *process, struct thread *thread,
                            const struct guest_trap *trap) {
    unsigned access = access_of(trap->cause);
    uint64_t frame = 0;
    enum page_outcome outcome =
        access ? address_space_touch(&process->space, trap->value, access, &frame) : PAGE_UNMAPPED;
    if (outcome == PAGE_PRESENT || outcome == PAGE_NO_MEMORY) return;

    g_autofree char *reason = explain_page(process, trap->value, access, outcome);
    struct fault fault = fault_describe(trap, reason);
    if (access && outcome == PAGE_UNMAPPED) fault.code = SEGV_MAPERR;
    if (outcome == PAGE_PAST_FILE) {
        fault.signal = SIGBUS;
        fault.code = BUS_ADRERR;
    }
    signal_fault(process, thread, &fault);
}

void process_trap(struct process *process, unsigned cpu, const struct guest_trap *trap) {
    struct thread *thread = process->scheduler.cpus[cpu].thread;
    thread->pc = trap->pc;
    focus(process, thread);
    catch_up(process);
    if (process->platform->ended) return;
    if (trap->cause == CAUSE_USER_ECALL)
        call_begin(process, thread);
    else
        serve_exception(process, thread, trap);
    if (!process->platform->ended) settle(process, thread);
    update_deadlines(process);
}

bool process_needs_all_stopped(const struct process *process, unsigned cpu,
                               const struct guest_trap *trap) {
    return trap->cause == CAUSE_USER_ECALL && scheduler_busy_cpus(&process->scheduler) > 1 &&
           call_changes_memory(platform_register(process->platform, cpu, REG_A7));
}
