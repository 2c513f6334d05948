#include "base/calls/tracker.h"

struct call_tracker *call_tracker_create(const struct call_code *code,
                                         const struct call_paths *paths) {
    struct call_tracker *tracker = g_new0(struct call_tracker, 1);
    tracker->code = *code;
    if (paths) tracker->paths = *paths;
    tracker->pool = frame_pool_new();
    tracker->parked = parked_new(&tracker->pool);
    tracker->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    tracker->open_regions = g_hash_table_new(NULL, NULL);
    return tracker;
}

void call_tracker_destroy(struct call_tracker *tracker) {
    if (!tracker) return;
    g_hash_table_unref(tracker->open_regions);
    g_hash_table_unref(tracker->threads);
    parked_clear(&tracker->parked);
    frame_pool_clear(&tracker->pool);
    g_free(tracker);
}

void call_tracker_watch_region(struct call_tracker *tracker) {
    tracker->watches_region = true;
}

bool call_tracker_is_open(const struct call_tracker *tracker, uint32_t region) {
    return g_hash_table_contains(tracker->open_regions, GUINT_TO_POINTER(region));
}

bool call_tracker_any_open(const struct call_tracker *tracker) {
    return g_hash_table_size(tracker->open_regions) > 0;
}

void call_tracker_forget_stacks(struct call_tracker *tracker) {
    parked_keep_latest(&tracker->parked, 0);
    g_hash_table_remove_all(tracker->open_regions);
}

void call_tracker_map_paths(struct call_tracker *tracker, call_path_mapper *map, void *context) {
    for (unsigned i = 0; i < tracker->pool.all->len; i++) {
        struct frame *frame = tracker->pool.all->pdata[i];
        if (frame->references > 0) frame->caller.path = map(frame->caller.path, context);
    }
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, tracker->threads);
    for (void *thread; g_hash_table_iter_next(&threads, NULL, &thread);) {
        struct activation *now = &((struct call_thread *)thread)->now;
        now->path = map(now->path, context);
    }
}

struct call_thread *call_tracker_thread(struct call_tracker *tracker, unsigned id) {
    if (tracker->last_thread && tracker->last_id == id) return tracker->last_thread;
    tracker->last_id = id;
    struct call_thread *thread = g_hash_table_lookup(tracker->threads, GUINT_TO_POINTER(id));
    if (thread) return tracker->last_thread = thread;
    thread = g_new(struct call_thread, 1);
    *thread =
        (struct call_thread){.now.path = CALL_EMPTY_PATH, .move = MOVE_ENTER, .tracker = tracker};
    g_hash_table_insert(tracker->threads, GUINT_TO_POINTER(id), thread);
    return tracker->last_thread = thread;
}

void call_tracker_end_thread(struct call_tracker *tracker, unsigned id) {
    struct call_thread *thread = call_tracker_thread(tracker, id);
    stack_end_in_region(thread, 0);
    frame_release(&tracker->pool, thread->top);
    tracker->last_thread = NULL;
    g_hash_table_remove(tracker->threads, GUINT_TO_POINTER(id));
}

G_GNUC_NO_INLINE void call_tracker_identify(struct call_tracker *tracker, struct arrival *cached,
                                            uint64_t pc) {
    const struct call_code *code = &tracker->code;
    *cached = (struct arrival){pc, *code->generation, code->identify(code->context, pc)};
}

static inline void begin_jump(struct call_thread *thread, uint64_t pc, uint32_t bits) {
    if (bits == ENCODING_MRET) {
        call_thread_leave_handler(thread, thread->sp);
        return;
    }
    const struct encoding_jump jump = encoding_decode_jump(bits);
    if (jump.link == ENCODING_RA || jump.link == ENCODING_T0) {
        stack_push(thread, jump.link == ENCODING_RA ? FRAME_CALL : FRAME_MILLICODE,
                   pc + encoding_length(bits));
        thread->move = MOVE_ENTER;
    } else if (jump.base == ENCODING_RA) {
        thread->move = MOVE_RETURN;
    } else if (jump.base != 0 && !jump.has_offset) {
        thread->move = MOVE_COMPUTED; /* one with an offset follows an auipc */
    }
    thread->next_pc = 0;
}

void call_thread_begin_jump(struct call_thread *thread, uint64_t pc, uint32_t bits) {
    begin_jump(thread, pc, bits);
}

void call_thread_trap(struct call_thread *thread, uint64_t pc) {
    thread->move = MOVE_TRAP;
    thread->next_pc = pc;
}

void call_thread_locate(struct call_thread *thread, uint64_t pc, uint64_t sp) {
    /* A tail call that went unseen was made with the stack pointer as it was before. */
    call_thread_arrive(thread, pc);
    thread->sp = sp;
}

uint32_t call_thread_jump(struct call_thread *thread, const struct sink_jump *jump) {
    call_thread_locate(thread, jump->pc, jump->sp);
    const uint32_t site = thread->site;
    thread->now.is_new = false;
    thread->a0 = jump->a0;
    thread->s11 = jump->s11;
    if (jump->bits == 0)
        call_thread_enter_handler(thread, jump->pc, jump->sp);
    else
        begin_jump(thread, jump->pc, jump->bits);
    call_thread_arrive(thread, jump->target);
    return site;
}

void call_thread_enter_handler(struct call_thread *thread, uint64_t pc, uint64_t sp) {
    call_thread_arrive(thread, pc);
    stack_push(thread, FRAME_INTERRUPTED, pc);
    thread->sp = sp;
    thread->move = MOVE_ENTER;
}

void call_thread_leave_handler(struct call_thread *thread, uint64_t sp) {
    thread->sp = sp;
    thread->move = thread->now.handler ? MOVE_RESUME : MOVE_COMPUTED;
}
