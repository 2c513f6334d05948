/* The recorder's life, and the sink through which it is fed. */
#include "tea/attribute/recorder.h"

#include "tea/attribute/recording.h"

enum { DEFAULT_MAX_CELLS = 500000 };

static struct recorder *recorder_of(struct sink *sink) {
    return (struct recorder *)sink;
}

static struct recorded_core *core_of(struct sink *sink, unsigned core) {
    return &recorder_of(sink)->cores[core];
}

static void *thread_key(struct sink_thread name) {
    return GSIZE_TO_POINTER((uint64_t)name.process << 32 | name.id);
}

static uint32_t extend_path(void *tree, uint32_t path, uint32_t site, uint32_t function) {
    return call_tree_call(tree, path, site, function);
}

static uint32_t unknown_path(void *tree) {
    return call_tree_call(tree, PROFILE_NONE, SITE_UNKNOWN, SITE_UNKNOWN);
}

static void free_visit(void *visit) {
    region_visit_clear(visit);
    g_free(visit);
}

static void free_blocks(void *blocks) {
    blocks_destroy(blocks);
}

static struct blocks *blocks_of(const struct recorded_process *process, unsigned pid) {
    return g_hash_table_lookup(process->blocks, GUINT_TO_POINTER(pid));
}

static struct recorded_process *process_of(struct recorder *recorder, unsigned number) {
    GPtrArray *processes = recorder->processes;
    if (number >= processes->len) g_ptr_array_set_size(processes, (int)number + 1);
    if (processes->pdata[number]) return processes->pdata[number];

    struct recorded_process *process = processes->pdata[number] = g_new(struct recorded_process, 1);
    process->view = code_view_create(recorder->code, number, recorder->options.region);
    process->calls = call_processes_create(
        &process->view->calls, &(struct call_paths){&recorder->tree, extend_path, unknown_path});
    process->paused_visits = g_hash_table_new_full(NULL, NULL, NULL, free_visit);
    process->blocks = g_hash_table_new_full(NULL, NULL, NULL, free_blocks);
    g_hash_table_insert(process->blocks, GUINT_TO_POINTER(FIRST_PROCESS), blocks_create());
    call_processes_watch_region(process->calls);
    return process;
}

static void free_process(void *pointer) {
    struct recorded_process *process = pointer;
    if (!process) return;
    g_hash_table_unref(process->paused_visits);
    g_hash_table_unref(process->blocks);
    call_processes_destroy(process->calls);
    code_view_destroy(process->view);
    g_free(process);
}

static G_GNUC_NO_INLINE struct recorded_thread *look_up_thread(struct recorder *recorder,
                                                               struct sink_thread name) {
    struct recorded_thread *thread = g_hash_table_lookup(recorder->threads, thread_key(name));
    if (!thread) {
        thread = g_new0(struct recorded_thread, 1);
        thread->name = name;
        thread->emulated_lane = PROFILE_NONE;
        thread->process = process_of(recorder, name.process);
        thread->pid = call_processes_owner(thread->process->calls, name.id);
        thread->space = code_space_of(recorder->code, name.process, thread->pid);
        thread->blocks = blocks_of(thread->process, thread->pid);
        thread->stack = call_processes_thread(thread->process->calls, name.id);
        g_hash_table_insert(recorder->threads, thread_key(name), thread);
    }
    return recorder->last_thread = thread;
}

static inline struct recorded_thread *thread_of(struct sink *sink, struct sink_thread name) {
    struct recorded_thread *last = recorder_of(sink)->last_thread;
    const bool is_last = last && last->name.id == name.id && last->name.process == name.process;
    return is_last ? last : look_up_thread(recorder_of(sink), name);
}

static void free_thread(void *pointer) {
    struct recorded_thread *thread = pointer;
    call_processes_end_thread(thread->process->calls, thread->name.id);
    region_visit_clear(&thread->visit);
    g_free(thread);
}

static void attach(struct sink *sink, struct sink_counter_reader reader) {
    recorder_of(sink)->reader = reader;
}

static void attach_areas(struct sink *sink, struct sink_area_reader reader) {
    recorder_of(sink)->area_reader = reader;
}

static void set_register(struct sink *sink, unsigned core, unsigned index, uint64_t value) {
    recorded_core_set_register(core_of(sink, core), index, value);
}

static void map(struct sink *sink, unsigned process, const struct sink_mapping *mapping) {
    struct code *code = recorder_of(sink)->code;
    code_map(code, code_space(code, process), mapping);
}

static void unmap(struct sink *sink, unsigned process, uint64_t address, uint64_t size) {
    code_unmap(code_space(recorder_of(sink)->code, process), address, size);
}

static void open_window(struct sink *sink, unsigned core) {
    recorded_core_open_window(core_of(sink, core));
}

static void close_window(struct sink *sink, unsigned core, uint64_t resume_pc) {
    if (recorder_of(sink)->costs) costs_break(recorder_of(sink)->costs, core);
    recorded_core_close_window(core_of(sink, core), resume_pc);
}

static void resume(struct sink *sink, unsigned core, struct sink_thread name, uint64_t sp) {
    struct recorded_thread *thread = thread_of(sink, name);
    thread->stack->sp = sp;
    recorded_core_resume(core_of(sink, core), thread);
}

static void suspend(struct sink *sink, unsigned core, uint64_t resume_pc) {
    if (recorder_of(sink)->costs) costs_break(recorder_of(sink)->costs, core);
    recorded_core_suspend(core_of(sink, core), resume_pc);
}

static void record(struct sink *sink, unsigned core, const struct trace_record *cycles) {
    recorded_core_record(core_of(sink, core), cycles);
}

static void idle(struct sink *sink, unsigned core, uint64_t cycles) {
    recorded_core_idle(core_of(sink, core), cycles);
}

static void kernel(struct sink *sink, unsigned core, uint64_t pc, uint64_t cycles) {
    recorded_core_kernel(core_of(sink, core), pc, cycles);
}

static uint64_t horizon(struct sink *sink, unsigned core) {
    return recorded_core_horizon(core_of(sink, core));
}

static void contention(struct sink *sink, unsigned core, enum contention_cause cause,
                       uint64_t cycles, uint64_t line) {
    const struct recorded_core *delayed = core_of(sink, core);
    if (delayed->measuring && delayed->thread) {
        attributor_contend(delayed->attributor, cause, cycles, line);
    }
}

static void emulated_jump(struct sink *sink, struct sink_thread name,
                          const struct sink_jump *jump) {
    struct recorder *recorder = recorder_of(sink);
    struct recorded_thread *thread = thread_of(sink, name);
    recording_bound_memory(recorder);
    const uint32_t site = call_thread_jump(thread->stack, jump);
    if (jump->bits != 0) code_site(recorder->code, site)->bits = jump->bits;
    if (thread->allocator_call.is_open && encoding_is_return(jump->bits))
        allocator_call_return(thread, jump->a0);
    const struct allocator *allocator = recorded_thread_enters_allocator(recorder, thread);
    if (allocator)
        allocator_call_begin(recorder, thread, allocator,
                             (const uint64_t[]){jump->a0, jump->a1, jump->a2, jump->a3});
    if (recorder->options.region) recorded_thread_run_unmeasured(thread);
    if (recorder->census && thread->stack->now.is_new) recording_count_call(recorder, thread);
}

static void locate(struct sink *sink, struct sink_thread name, uint64_t pc, uint64_t sp) {
    struct recorder *recorder = recorder_of(sink);
    struct recorded_thread *thread = thread_of(sink, name);
    call_thread_locate(thread->stack, pc, sp);
    if (recorder->census && thread->stack->now.is_new) recording_count_call(recorder, thread);
}

static uint32_t function_at(struct sink *sink, struct sink_thread name, uint64_t pc) {
    return call_tracker_arrival(thread_of(sink, name)->stack->tracker, pc)->point.function;
}

static void emulated_count(struct sink *sink, struct sink_thread name, uint64_t pc, uint32_t bits,
                           uint64_t times) {
    if (recorder_of(sink)->census)
        recording_count_instruction(recorder_of(sink), thread_of(sink, name), pc, bits, times);
}

static void emulated_kernel(struct sink *sink, struct sink_thread name, uint64_t pc,
                            uint64_t cycles) {
    if (recorder_of(sink)->census)
        recording_count_kernel(recorder_of(sink), thread_of(sink, name), pc, cycles);
}

static void enter_signal(struct sink *sink, struct sink_thread name, uint64_t pc, uint64_t sp) {
    call_thread_enter_handler(thread_of(sink, name)->stack, pc, sp);
}

static void leave_signal(struct sink *sink, struct sink_thread name, uint64_t sp) {
    call_thread_leave_handler(thread_of(sink, name)->stack, sp);
}

static void exit_thread(struct sink *sink, struct sink_thread name) {
    struct recorder *recorder = recorder_of(sink);
    const struct recorded_thread *thread = thread_of(sink, name);
    for (unsigned i = 0; i < recorder->options.cores; i++) {
        if (recorder->cores[i].thread == thread) return; /* its stack is still in use */
    }
    recorder->last_thread = NULL;
    g_hash_table_remove(recorder->threads, thread_key(name));
}

static void name_thread(struct sink *sink, struct sink_thread thread, const char *name) {
    remarks_name_thread(recorder_of(sink)->remarks, thread, name);
}

static void refuse_call(struct sink *sink, unsigned process, const char *name) {
    remarks_refuse_call(recorder_of(sink)->remarks, process, name);
}

static void follow_blocks(struct recorded_process *process, const struct process_event *event) {
    void *key = GUINT_TO_POINTER(event->process);
    if (event->change == PROCESS_FORKED)
        g_hash_table_insert(process->blocks, key, blocks_copy(blocks_of(process, event->parent)));
    else if (event->change == PROCESS_EXECUTED)
        g_hash_table_insert(process->blocks, key, blocks_create());
    else if (event->change == PROCESS_ENDED)
        g_hash_table_remove(process->blocks, key);
}

static void follow_process(struct sink *sink, unsigned process, const struct process_event *event) {
    struct recorder *recorder = recorder_of(sink);
    const bool adds_thread = event->change == PROCESS_THREAD_ADDED;
    const struct sink_thread fresh = {process, adds_thread ? event->thread : event->process};
    /* A restarted co-runner may have left a thread of that id behind. */
    if (g_hash_table_contains(recorder->threads, thread_key(fresh))) exit_thread(sink, fresh);
    if (event->change == PROCESS_EXECUTED) remarks_name_thread(recorder->remarks, fresh, "");
    code_follow_process(recorder->code, process, event);
    call_processes_follow(process_of(recorder, process)->calls, event);
    follow_blocks(process_of(recorder, process), event);
    roster_follow(recorder->roster, process, event);
}

static void map_in_process(struct sink *sink, unsigned process, unsigned pid,
                           const struct sink_mapping *mapping) {
    struct code *code = recorder_of(sink)->code;
    code_map(code, code_space_of(code, process, pid), mapping);
}

static void name_code(struct sink *sink, unsigned process, unsigned pid, const char *text,
                      size_t size) {
    const struct recorder *recorder = recorder_of(sink);
    generated_add_text(recorder->generated, code_space_of(recorder->code, process, pid), text,
                       size);
}

struct recorder *recorder_create(const struct recorder_options *options) {
    struct recorder *recorder = g_new0(struct recorder, 1);
    recorder->sink = (struct sink){
        .attach = attach,
        .map = map,
        .unmap = unmap,
        .open_window = open_window,
        .close_window = close_window,
        .resume = resume,
        .suspend = suspend,
        .record = record,
        .idle = idle,
        .horizon = horizon,
        .contention = contention,
        .emulated_jump = emulated_jump,
        .enter_signal = enter_signal,
        .leave_signal = leave_signal,
        .exit_thread = exit_thread,
        .name_thread = name_thread,
        .refuse_call = refuse_call,
        .locate = locate,
        .kernel = kernel,
        .function_at = function_at,
        .emulated_count = emulated_count,
        .emulated_kernel = emulated_kernel,
        .attach_areas = attach_areas,
        .set_register = set_register,
        .follow_process = follow_process,
        .map_in_process = map_in_process,
        .name_code = name_code,
        .may_lag = !options->region,
    };
    recorder->options = *options;
    recorder->code = code_create(&options->symbols);
    recorder->generated = generated_create();
    recorder->tree = call_tree_new();
    recorder->data = data_create(recorder->code, &recorder->tree);
    recorder->ledger = ledger_new();
    recorder->regions = regions_create();
    recorder->remarks = remarks_create();
    recorder->roster = roster_create();
    recorder->max_cells = options->max_cells ? options->max_cells : DEFAULT_MAX_CELLS;
    recorder->processes = g_ptr_array_new_with_free_func(free_process);
    recorder->threads = g_hash_table_new_full(NULL, NULL, NULL, free_thread);
    recorder->thread_numbers = tally_new(0);
    recorder->lane_numbers = tally_new(0);
    recorder->lanes = g_array_new(false, false, sizeof(struct lane));
    for (unsigned i = 0; i < options->cores; i++) {
        recorder->cores[i] = (struct recorded_core){
            .recorder = recorder,
            .number = i,
            .attributor = attributor_create(&recorder->ledger, recorder->code, options, i),
            .lane = PROFILE_NONE,
        };
    }
    return recorder;
}

void recorder_destroy(struct recorder *recorder) {
    if (!recorder) return;
    for (unsigned i = 0; i < recorder->options.cores; i++)
        attributor_destroy(recorder->cores[i].attributor);
    g_array_unref(recorder->lanes);
    tally_clear(&recorder->lane_numbers);
    tally_clear(&recorder->thread_numbers);
    g_hash_table_unref(recorder->threads);
    g_ptr_array_unref(recorder->processes);
    roster_destroy(recorder->roster);
    census_destroy(recorder->census);
    remarks_destroy(recorder->remarks);
    costs_destroy(recorder->costs);
    regions_destroy(recorder->regions);
    ledger_clear(&recorder->ledger);
    data_destroy(recorder->data);
    call_tree_clear(&recorder->tree);
    code_destroy(recorder->code);
    generated_destroy(recorder->generated);
    g_free(recorder);
}

struct sink *recorder_sink(struct recorder *recorder) {
    return &recorder->sink;
}

struct code *recorder_code(struct recorder *recorder) {
    return recorder->code;
}

/* The innermost call with a source line that led a thread to `site`; or else the innermost call; or
 * else PROFILE_NONE. */
static uint32_t find_caller(const struct recorder *recorder, uint32_t site) {
    uint32_t innermost = PROFILE_NONE;
    for (unsigned i = 0; i < recorder->options.cores; i++) {
        const struct place *last = &recorder->cores[i].attributor->last;
        if (last->site == site) innermost = last->path;
    }
    for (uint32_t path = innermost; path != PROFILE_NONE;) {
        const struct call_node *node = call_tree_node(&recorder->tree, path);
        if (code_has_line(recorder->code, node->site)) return node->site;
        path = node->parent;
    }
    return innermost == PROFILE_NONE ? innermost : call_tree_node(&recorder->tree, innermost)->site;
}

char *recorder_describe(struct recorder *recorder, unsigned process, uint64_t address) {
    return recorder_describe_in(recorder, process, FIRST_PROCESS, address);
}

char *recorder_describe_in(struct recorder *recorder, unsigned process, unsigned pid,
                           uint64_t address) {
    struct code *code = recorder->code;
    const uint32_t site = code_find_site(code, code_space_of(code, process, pid), address);
    g_autofree char *place = code_describe(code, site);
    const uint32_t caller = code_has_line(code, site) ? PROFILE_NONE : find_caller(recorder, site);
    if (caller == PROFILE_NONE) return g_steal_pointer(&place);
    g_autofree char *call = code_describe(code, caller);
    return g_strconcat(place, ", called from ", call, NULL);
}
