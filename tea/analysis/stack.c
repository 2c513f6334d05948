#include "tea/analysis/stack.h"

#include <glib.h>

static unsigned drawing_order(unsigned signature) {
    return signature ? signature_cause(signature) * SIGNATURES + signature : 0;
}

static struct stack_part *find_part(const struct stack *stack, unsigned signature) {
    for (unsigned i = 0; i < stack->count; i++)
        if (stack->parts[i].signature == signature) return &stack->parts[i];
    return NULL;
}

static struct stack_part *insert_part(struct stack *stack, unsigned signature) {
    stack->parts = g_renew(struct stack_part, stack->parts, stack->count + 1);
    unsigned at = stack->count++;
    for (; at > 0 && drawing_order(stack->parts[at - 1].signature) > drawing_order(signature); at--)
        stack->parts[at] = stack->parts[at - 1];
    stack->parts[at] = (struct stack_part){.signature = signature};
    return &stack->parts[at];
}

void stack_add(struct stack *stack, unsigned signature, double cycles) {
    if (cycles == 0) return;
    struct stack_part *part = find_part(stack, signature);
    if (!part) part = insert_part(stack, signature);
    part->cycles += cycles;
    stack->cycles += cycles;
}

void stack_merge(struct stack *stack, const struct stack *other) {
    for (unsigned i = 0; i < other->count; i++)
        stack_add(stack, other->parts[i].signature, other->parts[i].cycles);
}

void stack_divide(struct stack *stack, double divisor) {
    for (unsigned i = 0; i < stack->count; i++) stack->parts[i].cycles /= divisor;
    stack->cycles /= divisor;
}

void stack_clear(struct stack *stack) {
    g_free(stack->parts);
    *stack = (struct stack){0};
}

double stack_cycles_of(const struct stack *stack, unsigned signature) {
    const struct stack_part *part = find_part(stack, signature);
    return part ? part->cycles : 0;
}

double stack_cycles_caused(const struct stack *stack, unsigned cause) {
    double cycles = 0;
    for (unsigned i = 0; i < stack->count; i++)
        if (signature_cause(stack->parts[i].signature) == cause) cycles += stack->parts[i].cycles;
    return cycles;
}

unsigned stack_largest(const struct stack *stack) {
    struct stack_part largest = {0};
    for (unsigned i = 0; i < stack->count; i++)
        if (stack->parts[i].cycles > largest.cycles) largest = stack->parts[i];
    return largest.signature;
}
