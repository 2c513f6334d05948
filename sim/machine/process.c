#include "sim/machine/process.h"

#include "sim/machine/clock.h"
#include "sim/machine/fast_forward.h"
#include "sim/machine/host.h"
#include "sim/machine/reverse_map.h"
#include "sim/machine/roi.h"

enum news_kind { SIGNAL_ENTERED, SIGNAL_RETURNED, THREAD_EXITED };

/* The sink needs a stack pointer, or the thread off its core, which the guest's call is too early
 * for. */
struct thread_news {
    enum news_kind kind;
    unsigned thread;
    uint64_t pc;
};

/* The guest's way to its CPUs */

/* The hart that stands in for a core, or NULL. */
static struct hart_state *stand_in(const struct process *process, unsigned local) {
    const struct machine *machine = process->machine;
    return machine->emulating && process->number == 0 ? fast_forward_hart(machine, local) : NULL;
}

static uint64_t read_register(void *context, unsigned local, unsigned index) {
    const struct process *process = context;
    const struct hart_state *hart = stand_in(process, local);
    return hart ? hart->registers[index] : host_read_register(&process->cpus[local], index);
}

static void write_register(void *context, unsigned local, unsigned index, uint64_t value) {
    const struct process *process = context;
    struct hart_state *hart = stand_in(process, local);
    if (hart) {
        if (index != REG_ZERO) hart->registers[index] = value;
        return;
    }
    host_write_register(&process->cpus[local], index, value);
    if (process->machine->roi && process->number == 0)
        roi_set_register(process->machine->roi, local, index, value);
}

static uint64_t read_csr(void *context, unsigned local, unsigned number) {
    const struct process *process = context;
    const struct hart_state *hart = stand_in(process, local);
    if (!hart) return host_read_csr(&process->cpus[local], number);
    uint64_t value = 0;
    hart_read_csr(hart, number, &value);
    return value;
}

static void write_csr(void *context, unsigned local, unsigned number, uint64_t value) {
    const struct process *process = context;
    struct hart_state *hart = stand_in(process, local);
    if (hart)
        hart_write_csr(hart, number, value);
    else
        host_write_csr(&process->cpus[local], number, value);
}

/* What the guest reports */

static void code_mapped(void *context, const struct guest_code *code) {
    struct process *process = context;
    struct sink *sink = process->machine->sink;
    if (code->is_program && !process->path) {
        process->path = g_strdup(code->host_path);
        process->bias = code->bias;
    }
    if (!code->host_path) return;
    struct sink_mapping mapping = {code->host_path, code->start, code->end - code->start,
                                   code->offset};
    if (sink) {
        sink->map(sink, process->number, &mapping);
    } else {
        mapping.path = g_strdup(mapping.path);
        g_array_append_val(process->mappings, mapping);
    }
}

static void code_unmapped(void *context, uint64_t start, uint64_t end) {
    const struct process *process = context;
    struct sink *sink = process->machine->sink;
    if (sink) sink->unmap(sink, process->number, start, end - start);
}

static void note(struct process *process, struct thread_news news) {
    g_array_append_val(process->thread_news, news);
}

static void thread_exited(void *context, unsigned thread) {
    note(context, (struct thread_news){THREAD_EXITED, thread, 0});
}

static void signal_entered(void *context, unsigned thread, uint64_t pc,
                           uint64_t handler G_GNUC_UNUSED) {
    note(context, (struct thread_news){SIGNAL_ENTERED, thread, pc});
}

static void signal_returned(void *context, unsigned thread, uint64_t pc) {
    note(context, (struct thread_news){SIGNAL_RETURNED, thread, pc});
}

static void system_call(void *context, const char *line) {
    const struct process *process = context;
    const struct machine_listener *listener = &process->machine->options.listener;
    listener->system_call(listener->context, line);
}

/* Loading */

static bool load(struct process *process, struct error *error) {
    struct machine *machine = process->machine;
    const struct guest_cpus cpus = {process, read_register, write_register, read_csr, write_csr};
    const bool traced = process->number == 0 && machine->options.listener.system_call;
    const struct guest_observer observer = {.context = process,
                                            .code_mapped = code_mapped,
                                            .code_unmapped = code_unmapped,
                                            .thread_exited = thread_exited,
                                            .signal_entered = signal_entered,
                                            .signal_returned = signal_returned,
                                            .system_call = traced ? system_call : NULL};
    machine->served = process;
    process->guest = guest_load(&process->options, machine->memory, &cpus, &observer, error);
    if (!process->guest) return false;
    process->bare_metal = guest_is_bare_metal(process->guest);
    if (process->bare_metal && machine->process_count > 1)
        return error_set(error, "%s: a bare-metal program cannot share the machine with another",
                         process->options.arguments[0]);
    return true;
}

static void clear_mapping(void *mapping) {
    g_free((char *)((struct sink_mapping *)mapping)->path);
}

bool process_open(struct process *process, struct error *error) {
    process->mark = NEVER;
    process->mappings = g_array_new(false, false, sizeof(struct sink_mapping));
    g_array_set_clear_func(process->mappings, clear_mapping);
    process->thread_news = g_array_new(false, false, sizeof(struct thread_news));
    process->reverse_map = reverse_map_create(process->machine->memory);
    return load(process, error);
}

void process_close(struct process *process) {
    if (!process->mappings) return;
    process->machine->served = process;
    if (process->guest) guest_destroy(process->guest);
    g_free(process->path);
    g_array_unref(process->mappings);
    g_array_unref(process->thread_news);
    reverse_map_destroy(process->reverse_map);
}

void process_announce(struct process *process) {
    struct sink *sink = process->machine->sink;
    for (unsigned i = 0; i < process->mappings->len; i++)
        sink->map(sink, process->number, &g_array_index(process->mappings, struct sink_mapping, i));
}

void process_restart(struct process *process) {
    struct machine *machine = process->machine;
    const struct guest_ending *ending = guest_ending(process->guest);
    const char *name = process->options.arguments[0];
    if (ending->fate != GUEST_EXITED) {
        g_autofree char *text = guest_describe_ending(ending, NULL);
        machine_fail(machine, "co-runner %s: %s", name, text);
        return;
    }
    if (ending->status != 0) {
        machine_fail(machine, "co-runner %s exited with status %d; run it alone to see why", name,
                     ending->status);
        return;
    }
    for (unsigned i = 0; i < process->options.cpus; i++) {
        struct cpu *cpu = &process->cpus[i];
        if (cpu->has_thread) thread_exited(process, cpu->thread);
        process_leave_thread(cpu, cpu->last_pc);
        cpu->state = CPU_READY;
        cpu->needs_all = false;
        cpu->flushes = MEMORY_FLUSH_TLBS | MEMORY_FLUSH_CODE;
    }
    process_tell_news(process, 0, 0);
    guest_destroy(process->guest);
    code_unmapped(process, 0, NEVER);
    struct error error;
    if (!load(process, &error)) machine_fail(machine, "co-runner %s", error.message);
}

/* Threads */

void process_leave_thread(struct cpu *cpu, uint64_t resume_pc) {
    struct sink *sink = cpu->process->machine->sink;
    clock_catch_up(cpu);
    if (cpu->has_thread) sink->suspend(sink, cpu->index, resume_pc);
    cpu->has_thread = false;
}

void process_enter_thread(struct cpu *cpu, unsigned thread) {
    struct process *process = cpu->process;
    struct sink *sink = process->machine->sink;
    clock_catch_up(cpu);
    if (cpu->has_thread && cpu->thread == thread) return;
    for (unsigned i = 0; i < process->options.cpus; i++) {
        struct cpu *other = &process->cpus[i];
        if (other == cpu || other->thread == thread) process_leave_thread(other, other->last_pc);
    }
    cpu->has_thread = true;
    cpu->thread = thread;
    sink->resume(sink, cpu->index, (struct sink_thread){process->number, thread},
                 host_read_register(cpu, REG_SP));
}

static void tell_exit(struct process *process, unsigned thread) {
    struct machine *machine = process->machine;
    for (unsigned i = 0; i < process->options.cpus; i++) {
        struct cpu *cpu = &process->cpus[i];
        if (!cpu->has_thread || cpu->thread != thread) continue;
        if (cpu->state == CPU_RUNNING) return; /* the whole program is ending */
        process_leave_thread(cpu, cpu->last_pc);
    }
    if (machine->roi && process->number == 0) roi_forget_thread(machine->roi, thread);
    machine->sink->exit_thread(machine->sink, (struct sink_thread){process->number, thread});
}

void process_tell_news(struct process *process, unsigned local, unsigned thread) {
    struct sink *sink = process->machine->sink;
    const struct sink_thread who = {process->number, thread};
    for (unsigned i = 0; i < process->thread_news->len;) {
        const struct thread_news news = g_array_index(process->thread_news, struct thread_news, i);
        if (news.kind != THREAD_EXITED && news.thread != thread) {
            i++;
            continue;
        }
        g_array_remove_index(process->thread_news, i);
        if (news.kind == THREAD_EXITED)
            tell_exit(process, news.thread);
        else if (news.kind == SIGNAL_ENTERED)
            sink->enter_signal(sink, who, news.pc, read_register(process, local, REG_SP));
        else
            sink->leave_signal(sink, who, read_register(process, local, REG_SP));
    }
}
