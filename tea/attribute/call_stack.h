/* A thread's shadow stack, kept from the instructions that it executes.
 *
 * A jump that links ra or t0 is a call, and one through either that links nothing is a return. A
 * return to anywhere but the latest call, as from longjmp or an exception, unwinds by the stack
 * pointer. Any other jump into another function is a tail call, which keeps its caller's frame. */
#ifndef TEASIM_TEA_ATTRIBUTE_CALL_STACK_H
#define TEASIM_TEA_ATTRIBUTE_CALL_STACK_H

#include "tea/attribute/call_tree.h"
#include "tea/symbols/encoding.h"

enum { CALL_STACK_MAX_DEPTH = 1 << 16 }; /* deeper calls leave the path as it is */

/* What the latest instruction began, which the next one's address settles. */
enum call_move {
    MOVE_NONE,
    MOVE_ENTER, /* the function changes, if at all, without a tail call */
    MOVE_RETURN,
    MOVE_RETURN_OR_JUMP, /* through t0, which also serves plain indirect jumps */
    MOVE_TRAP,           /* perhaps into a handler at mtvec */
};

struct call_stack {
    struct code *code;
    struct code_space *space;
    struct call_tree *tree;
    GArray *frames;
    unsigned handlers; /* frames of signals and traps among them */

    uint32_t path, function, site; /* of the latest instruction */
    uint64_t sp, trap_pc;
    enum call_move move;
    bool binding;  /* the dynamic linker is on its way to the function that was called */
    bool emulated; /* instructions may have run unseen since `site` */
};

struct call_stack call_stack_new(struct code *code, struct code_space *space,
                                 struct call_tree *tree);
void call_stack_clear(struct call_stack *stack);

void call_stack_settle(struct call_stack *stack, uint64_t pc, uint32_t site);
void call_stack_jump(struct call_stack *stack, uint64_t pc, uint32_t bits);

/* Control reaches `pc`. Afterwards `path` and `site` are that instruction's. */
static inline void call_stack_arrive(struct call_stack *stack, uint64_t pc) {
    const uint32_t site = code_find_site(stack->code, stack->space, pc);
    if (stack->move != MOVE_NONE || code_site(stack->code, site)->function != stack->function) {
        call_stack_settle(stack, pc, site);
    }
    stack->site = site;
    stack->emulated = false;
}

/* The instruction that control has reached commits. */
static inline void call_stack_commit(struct call_stack *stack, const struct trace_commit *commit) {
    const uint32_t bits = commit->bits;
    code_site(stack->code, stack->site)->bits = bits;
    if (commit->rd == ENCODING_SP) stack->sp = commit->result;
    if (encoding_is_jump(bits) || bits == ENCODING_MRET) call_stack_jump(stack, commit->pc, bits);
}

/* It traps instead, on a machine where mtvec may take the trap. */
void call_stack_trap(struct call_stack *stack, uint64_t pc);

/* As the sink's functions of these names. */
void call_stack_emulated_jump(struct call_stack *stack, const struct sink_jump *jump);
void call_stack_enter_signal(struct call_stack *stack, uint64_t pc, uint64_t sp);
void call_stack_leave_signal(struct call_stack *stack, uint64_t sp);

/* For pruning the tree: marks the nodes in use, and later follows them to their new numbers. */
void call_stack_mark(const struct call_stack *stack, bool *nodes);
void call_stack_renumber(struct call_stack *stack, const uint32_t *moves);

#endif
