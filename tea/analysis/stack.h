/* A cycle stack: cycles by signature. All zeros is an empty one. */
#ifndef TEASIM_TEA_ANALYSIS_STACK_H
#define TEASIM_TEA_ANALYSIS_STACK_H

#include "tea/events/events.h"

struct stack_part {
    unsigned signature;
    double cycles;
};

struct stack {
    struct stack_part *parts; /* in the order in which bars draw them */
    unsigned count;
    double cycles; /* their sum */
};

void stack_add(struct stack *stack, unsigned signature, double cycles);
void stack_merge(struct stack *stack, const struct stack *other);
void stack_divide(struct stack *stack, double divisor);
void stack_clear(struct stack *stack);

/* The cycles of exactly this signature. */
double stack_cycles_of(const struct stack *stack, unsigned signature);

/* The cycles of the signatures that signature_cause() gives to `cause`. */
double stack_cycles_caused(const struct stack *stack, unsigned cause);

/* The signature with the most cycles; Base if the stack is empty. */
unsigned stack_largest(const struct stack *stack);

#endif
