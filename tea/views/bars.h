/* Cycle stacks as bars in a table, and the legend that explains them. */
#ifndef TEASIM_TEA_VIEWS_BARS_H
#define TEASIM_TEA_VIEWS_BARS_H

#include "tea/analysis/stack.h"
#include "tea/format/table.h"

struct bars {
    const struct terminal *terminal;
    unsigned width;     /* in columns, of a full bar */
    double full_cycles; /* what a full bar stands for */
    /* What has been drawn or named, for the legend. */
    unsigned causes;
    bool striped;
};

/* Gives a table its next cell. A signature of several events is drawn as stripes of two. */
void bars_add(struct bars *bars, struct table *table, const struct stack *stack);

/* Gives a table its next cell: the name of the stack's largest signature. */
void bars_add_mostly(struct bars *bars, struct table *table, const struct stack *stack);

/* Prints a blank line, then a line for each cause that has been drawn or named; or nothing if none
 * has. */
void bars_print_legend(const struct bars *bars);

#endif
