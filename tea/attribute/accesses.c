/* Tells which datum a thread's access is to. For that it follows the thread's calls of allocators,
 * on a core and on the emulator alike. */
#include "tea/attribute/recording.h"

enum { MAX_SEARCHED_FRAMES = 256 };

#define MAP_FAILED_ADDRESS UINT64_MAX

/* Allocations */

/* Returns the footprint of the block at the released address, or NULL. */
static struct footprint *release(struct blocks *blocks, const struct allocator_request *request) {
    if (request->released == 0) return NULL;
    struct block *block = blocks_find(blocks, request->released);
    struct footprint *footprint = block ? block->footprint : NULL;
    if (request->released_size > 0)
        blocks_remove(blocks, request->released, request->released + request->released_size);
    else if (block && block->start == request->released)
        blocks_drop(blocks, block);
    return footprint;
}

void allocator_call_begin(struct recorder *recorder, struct recorded_thread *thread,
                          const struct allocator *allocator,
                          const uint64_t arguments[CALL_ARGUMENTS]) {
    struct allocator_call *call = &thread->allocator_call;
    const struct call_thread *stack = thread->stack;
    if (call->is_open && stack->sp <= call->sp) return; /* the outermost one counts */
    *call = (struct allocator_call){true, allocator_request(allocator, arguments), .sp = stack->sp};
    if (call->request.size > 0) {
        call->footprint =
            data_of_allocation(recorder->data, thread->space, stack->now.path, stack->site);
        return;
    }
    /* Another thread may be given the block before this call returns. */
    call->footprint = release(thread->blocks, &call->request);
}

void allocator_call_return(struct recorded_thread *thread, uint64_t value) {
    struct allocator_call *call = &thread->allocator_call;
    const uint64_t sp = thread->stack->sp;
    if (sp < call->sp) {
        call->inner_result = value;
        return;
    }
    call->is_open = false;
    const struct allocator_request *request = &call->request;
    /* posix_memalign() stores what the last function that it called has returned. */
    const uint64_t start = !request->stores_result ? value : value == 0 ? call->inner_result : 0;
    const bool was_unwound = sp > call->sp;
    if (was_unwound || request->size == 0 || start == 0 || start == MAP_FAILED_ADDRESS) return;
    release(thread->blocks, request);
    blocks_add(thread->blocks, (struct block){start, start + request->size, call->footprint});
}

/* Addresses */

/* The datum of the frame that holds an address on the thread's present stack, which lies within
 * [start, end); or PROFILE_NONE. */
static uint32_t search_frames(struct recorder *recorder, const struct recorded_thread *thread,
                              uint64_t address, uint64_t start, uint64_t end) {
    const struct call_thread *stack = thread->stack;
    if (stack->sp < start || address < stack->sp) return PROFILE_NONE;
    const struct activation *owner = &stack->now;
    const struct frame *frame = stack->top;
    for (unsigned depth = 0; address >= owner->entry_sp; depth++, frame = frame->outer) {
        if (!frame || frame->kind == FRAME_BASE) return PROFILE_NONE;
        if (depth == MAX_SEARCHED_FRAMES) return data_of_frames(recorder->data, PROFILE_NONE);
        owner = &frame->caller;
    }
    return owner->entry_sp <= end ? data_of_frames(recorder->data, owner->function) : PROFILE_NONE;
}

uint32_t recorded_core_find_datum(const struct recorded_core *core, uint64_t address) {
    struct recorder *recorder = core->recorder;
    const struct recorded_thread *thread = core->thread;
    const uint32_t variable = data_of_variable(recorder->data, thread->space, address);
    if (variable != PROFILE_NONE) return variable;

    const struct sink_area_reader *reader = &recorder->area_reader;
    const struct mapped_area area =
        reader->read ? reader->read(reader->machine, core->number, address) : UNMAPPED_AREA;
    if (area.kind == MAPPED_FILE) return data_of_area(recorder->data, &area);

    /* The stacks of threads and coroutines are allocated like any other memory. */
    const struct block *block = blocks_find(thread->blocks, address);
    const uint32_t frames =
        search_frames(recorder, thread, address, block ? block->start : area.start,
                      block ? block->end : area.end);
    if (frames != PROFILE_NONE) return frames;
    if (block) return block->footprint->datum;

    /* What an allocator touches beside its blocks, it touches for the block in hand. */
    const struct allocator_call *call = &thread->allocator_call;
    if (call->is_open && call->footprint && area.kind != MAPPED_STACK)
        return call->footprint->datum;
    return data_of_area(recorder->data, &area);
}
