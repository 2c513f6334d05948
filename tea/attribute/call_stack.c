#include "tea/attribute/call_stack.h"

enum {
    MAX_TAIL_FRAMES = 4,  /* in a row: a threaded interpreter makes nothing but tail calls */
    MAX_SERVED_BYTES = 8, /* how far past a trap the host resumes, at most */
};

enum frame_kind { FRAME_CALL, FRAME_TAIL, FRAME_HANDLER };

/* A caller, as it will be when control comes back to it. */
struct frame {
    uint64_t return_address;
    uint64_t sp; /* as its callee began */
    uint32_t path, function;
    enum frame_kind kind;
    bool binding;
};

struct call_stack call_stack_new(struct code *code, struct code_space *space,
                                 struct call_tree *tree) {
    return (struct call_stack){
        .code = code,
        .space = space,
        .tree = tree,
        .frames = g_array_new(false, false, sizeof(struct frame)),
        .path = PROFILE_NONE,
        .move = MOVE_ENTER,
    };
}

void call_stack_clear(struct call_stack *stack) {
    g_array_unref(stack->frames);
}

/* The frame with `above` others on top of it, or NULL. */
static struct frame *frame_at(const struct call_stack *stack, unsigned above) {
    const unsigned depth = stack->frames->len;
    return above < depth ? &g_array_index(stack->frames, struct frame, depth - 1 - above) : NULL;
}

static bool is_full(const struct call_stack *stack) {
    return stack->frames->len == CALL_STACK_MAX_DEPTH;
}

static void push(struct call_stack *stack, enum frame_kind kind, uint64_t return_address) {
    if (is_full(stack)) return;
    const struct frame frame = {return_address,  stack->sp, stack->path,
                                stack->function, kind,      stack->binding};
    g_array_append_val(stack->frames, frame);
    stack->handlers += kind == FRAME_HANDLER;
    stack->binding = false;
    stack->path = call_tree_call(stack->tree, stack->path, stack->site, stack->function);
}

static void pop(struct call_stack *stack, unsigned count) {
    for (unsigned i = 0; i < count; i++) {
        const struct frame *frame = frame_at(stack, i);
        stack->path = frame->path;
        stack->function = frame->function;
        stack->binding = frame->binding;
        stack->handlers -= frame->kind == FRAME_HANDLER;
    }
    g_array_set_size(stack->frames, stack->frames->len - count);
}

static unsigned tail_frames(const struct call_stack *stack) {
    unsigned count = 0;
    while (frame_at(stack, count) && frame_at(stack, count)->kind == FRAME_TAIL) count++;
    return count;
}

static void leave_handler(struct call_stack *stack) {
    const unsigned handlers = stack->handlers;
    while (handlers > 0 && stack->handlers == handlers) pop(stack, 1);
}

/* Whether sp has left the part of the stack that the innermost handler uses, which may be a stack
 * of its own, anywhere. */
static bool has_left_handler(const struct call_stack *stack) {
    if (stack->handlers == 0) return false;
    unsigned above = 0;
    while (frame_at(stack, above)->kind != FRAME_HANDLER) above++;
    return stack->sp > frame_at(stack, above)->sp ||
           (stack->sp < frame_at(stack, 0)->sp && !is_full(stack));
}

/* Drops the frames that the stack pointer has passed. */
static void unwind(struct call_stack *stack) {
    while (has_left_handler(stack)) leave_handler(stack);
    for (const struct frame *top;
         (top = frame_at(stack, 0)) && top->kind != FRAME_HANDLER && top->sp <= stack->sp;) {
        pop(stack, 1);
    }
}

/* Returns false unless `pc` follows the latest call. */
static bool return_to_caller(struct call_stack *stack, uint64_t pc) {
    const unsigned tails = tail_frames(stack);
    const struct frame *call = frame_at(stack, tails);
    if (!call || call->kind != FRAME_CALL || call->return_address != pc) return false;
    if (is_full(stack) && stack->sp < call->sp) return false; /* a call that found no room */
    pop(stack, tails + 1);
    return true;
}

static bool fell_through(const struct call_stack *stack) {
    const uint32_t bits = code_site(stack->code, stack->site)->bits;
    return !stack->emulated && !encoding_is_jump(bits) && !encoding_is_relative(bits);
}

/* Control passes to another function, by neither a call nor a return. What nothing called, such as
 * the dynamic linker's entry, makes no tail call. */
static void transfer(struct call_stack *stack, uint32_t function) {
    const unsigned tails = tail_frames(stack);
    for (unsigned i = 0; i < tails; i++) {
        if (frame_at(stack, i)->function == function) {
            pop(stack, i + 1);
            return;
        }
    }
    const enum function_kind from = code_function(stack->code, stack->function)->kind;
    const struct frame *top = frame_at(stack, 0);
    if (top && top->kind != FRAME_HANDLER && stack->sp > top->sp) {
        unwind(stack);
    } else if (from != FUNCTION_PLAIN || stack->binding) {
        stack->binding = from == FUNCTION_BINDER;
    } else if (top && tails < MAX_TAIL_FRAMES && !fell_through(stack)) {
        push(stack, FRAME_TAIL, 0);
    }
}

void call_stack_settle(struct call_stack *stack, uint64_t pc, uint32_t site) {
    const uint32_t function = code_site(stack->code, site)->function;
    switch (stack->move) {
    case MOVE_ENTER: break;
    case MOVE_RETURN:
        if (!return_to_caller(stack, pc)) unwind(stack);
        break;
    case MOVE_TRAP:
        if (pc - stack->trap_pc > MAX_SERVED_BYTES) push(stack, FRAME_HANDLER, 0);
        break;
    case MOVE_RETURN_OR_JUMP:
        if (!return_to_caller(stack, pc) && function != stack->function) transfer(stack, function);
        break;
    case MOVE_NONE: transfer(stack, function); break;
    }
    stack->move = MOVE_NONE;
    stack->function = function;
}

void call_stack_jump(struct call_stack *stack, uint64_t pc, uint32_t bits) {
    if (bits == ENCODING_MRET) {
        leave_handler(stack);
        stack->move = MOVE_ENTER;
        return;
    }
    uint32_t link = encoding_rd(bits), base = 0;
    if (encoding_major(bits) == MAJOR_JALR) base = encoding_rs1(bits);
    if (encoding_is_compressed_jalr(bits)) {
        base = encoding_rd(bits);
        link = encoding_field(bits, 12, 12) ? ENCODING_RA : 0;
    }
    if (link == ENCODING_RA || link == ENCODING_T0) {
        push(stack, FRAME_CALL, pc + encoding_length(bits));
        stack->move = MOVE_ENTER;
    } else if (base == ENCODING_RA) {
        stack->move = MOVE_RETURN;
    } else if (base == ENCODING_T0) {
        stack->move = MOVE_RETURN_OR_JUMP;
    }
}

void call_stack_trap(struct call_stack *stack, uint64_t pc) {
    stack->move = MOVE_TRAP;
    stack->trap_pc = pc;
}

void call_stack_emulated_jump(struct call_stack *stack, const struct sink_jump *jump) {
    if (!encoding_is_jump(jump->bits)) return;
    /* A tail call since the last jump was made with the stack pointer as it was then. */
    stack->emulated = true;
    call_stack_arrive(stack, jump->pc);
    stack->sp = jump->sp;
    call_stack_commit(stack, &(struct trace_commit){.pc = jump->pc, .bits = jump->bits});
    call_stack_arrive(stack, jump->target);
    stack->emulated = true;
}

void call_stack_enter_signal(struct call_stack *stack, uint64_t pc, uint64_t sp) {
    call_stack_arrive(stack, pc);
    stack->sp = sp;
    push(stack, FRAME_HANDLER, 0);
    stack->move = MOVE_ENTER;
}

void call_stack_leave_signal(struct call_stack *stack, uint64_t sp) {
    leave_handler(stack);
    stack->sp = sp;
    stack->move = MOVE_ENTER;
}

void call_stack_mark(const struct call_stack *stack, bool *nodes) {
    if (stack->path != PROFILE_NONE) nodes[stack->path] = true;
    for (unsigned i = 0; i < stack->frames->len; i++) {
        if (frame_at(stack, i)->path != PROFILE_NONE) nodes[frame_at(stack, i)->path] = true;
    }
}

void call_stack_renumber(struct call_stack *stack, const uint32_t *moves) {
    stack->path = call_tree_moved(moves, stack->path);
    for (unsigned i = 0; i < stack->frames->len; i++) {
        frame_at(stack, i)->path = call_tree_moved(moves, frame_at(stack, i)->path);
    }
}
