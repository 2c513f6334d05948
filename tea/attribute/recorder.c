/* The recorder's life, and the sink through which it is fed. */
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

static struct recorded_thread *thread_of(struct sink *sink, struct sink_thread name) {
    struct recorder *recorder = recorder_of(sink);
    struct recorded_thread *thread = recorder->last_thread;
    if (thread && thread_key(thread->name) == thread_key(name)) return thread;
    thread = g_hash_table_lookup(recorder->threads, thread_key(name));
    if (!thread) {
        thread = g_new0(struct recorded_thread, 1);
        thread->name = name;
        thread->stack = call_stack_new(recorder->code, code_space(recorder->code, name.process),
                                       &recorder->tree);
        g_hash_table_insert(recorder->threads, thread_key(name), thread);
    }
    return recorder->last_thread = thread;
}

static void free_thread(void *pointer) {
    struct recorded_thread *thread = pointer;
    call_stack_clear(&thread->stack);
    region_visit_clear(&thread->visit);
    g_free(thread);
}

static void attach(struct sink *sink, struct sink_counter_reader reader) {
    recorder_of(sink)->reader = reader;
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
    recorded_core_close_window(core_of(sink, core), resume_pc);
}

static void resume(struct sink *sink, unsigned core, struct sink_thread name, uint64_t sp) {
    struct recorded_thread *thread = thread_of(sink, name);
    thread->stack.sp = sp;
    recorded_core_resume(core_of(sink, core), thread);
}

static void suspend(struct sink *sink, unsigned core, uint64_t resume_pc) {
    recorded_core_suspend(core_of(sink, core), resume_pc);
}

static void record(struct sink *sink, unsigned core, const struct trace_record *cycles) {
    recorded_core_record(core_of(sink, core), cycles);
}

static void idle(struct sink *sink, unsigned core, uint64_t cycles) {
    recorded_core_idle(core_of(sink, core), cycles);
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
    recording_bound_memory(recorder_of(sink));
    call_stack_emulated_jump(&thread_of(sink, name)->stack, jump);
}

static void enter_signal(struct sink *sink, struct sink_thread name, uint64_t pc, uint64_t sp) {
    call_stack_enter_signal(&thread_of(sink, name)->stack, pc, sp);
}

static void leave_signal(struct sink *sink, struct sink_thread name, uint64_t sp) {
    call_stack_leave_signal(&thread_of(sink, name)->stack, sp);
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
    };
    recorder->options = *options;
    recorder->code = code_create(&options->symbols, options->region);
    recorder->tree = call_tree_new();
    recorder->ledger = ledger_new();
    recorder->regions = regions_create();
    recorder->max_cells = options->max_cells ? options->max_cells : DEFAULT_MAX_CELLS;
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
    for (unsigned i = 0; i < recorder->options.cores; i++) g_free(recorder->cores[i].attributor);
    g_array_unref(recorder->lanes);
    tally_clear(&recorder->lane_numbers);
    tally_clear(&recorder->thread_numbers);
    g_hash_table_unref(recorder->threads);
    regions_destroy(recorder->regions);
    ledger_clear(&recorder->ledger);
    call_tree_clear(&recorder->tree);
    code_destroy(recorder->code);
    g_free(recorder);
}

struct sink *recorder_sink(struct recorder *recorder) {
    return &recorder->sink;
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
    struct code *code = recorder->code;
    const uint32_t site = code_find_site(code, code_space(code, process), address);
    g_autofree char *place = code_describe(code, site);
    const uint32_t caller = code_has_line(code, site) ? PROFILE_NONE : find_caller(recorder, site);
    if (caller == PROFILE_NONE) return g_steal_pointer(&place);
    g_autofree char *call = code_describe(code, caller);
    return g_strconcat(place, ", called from ", call, NULL);
}
