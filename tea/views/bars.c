#include "tea/views/bars.h"

#include <glib.h>
#include <math.h>

/* A stack that rounds to no cell still gets one, to show its event, if it is this much of one. */
static const double LEAST_DRAWN = 0.15;

static void append_cell(GString *bar, const struct terminal *terminal, unsigned cause) {
    const struct cause_style *style = cause_style(cause);
    if (!terminal->colour) {
        g_string_append_c(bar, style->glyph);
    } else if (terminal->unicode) {
        g_string_append_printf(bar, "\033[38;5;%um\u2587\033[0m", style->xterm);
    } else {
        g_string_append_printf(bar, "\033[38;5;%um%c\033[0m", style->xterm, style->glyph);
    }
}

void bars_add(struct bars *bars, struct table *table, const struct stack *stack) {
    g_autoptr(GString) bar = g_string_new(NULL);
    unsigned drawn = 0;
    double cycles = 0;
    for (unsigned i = 0; i < stack->count && bars->full_cycles > 0; i++) {
        unsigned signature = stack->parts[i].signature;
        unsigned stripes[2] = {signature_cause(signature), signature_second_cause(signature)};
        cycles += stack->parts[i].cycles;
        unsigned end = (unsigned)lround(fmin(1, cycles / bars->full_cycles) * bars->width);
        for (unsigned cell = 0; drawn < end; cell++, drawn++) {
            append_cell(bar, bars->terminal, stripes[cell % 2]);
            bars->causes |= 1U << stripes[cell % 2];
            bars->striped |= stripes[cell % 2] != stripes[0];
        }
    }
    if (drawn == 0 && stack->cycles * bars->width > LEAST_DRAWN * bars->full_cycles) {
        unsigned cause = signature_cause(stack_largest(stack));
        append_cell(bar, bars->terminal, cause);
        bars->causes |= 1U << cause;
        drawn++;
    }
    table_drawing(table, bar->str, drawn);
}

void bars_add_mostly(struct bars *bars, struct table *table, const struct stack *stack) {
    char name[SIGNATURE_NAME_SIZE];
    unsigned signature = stack_largest(stack);
    bars->causes |= signature | 1U << signature_cause(signature);
    table_string(table, signature_name(signature, name));
}

void bars_print_legend(const struct bars *bars) {
    FILE *out = bars->terminal->out;
    if (bars->causes) fputc('\n', out);
    for (unsigned position = 0; position < CAUSES; position++) {
        unsigned cause = cause_at(position);
        if (!(bars->causes >> cause & 1)) continue;
        g_autoptr(GString) swatch = g_string_new(NULL);
        for (unsigned i = 0; i < 3; i++) append_cell(swatch, bars->terminal, cause);
        fprintf(out, "  %s %-7s %s\n", swatch->str, cause_style(cause)->name,
                cause_style(cause)->meaning);
    }
    if (bars->striped) fputs("  Stripes mark cycles with two events at once.\n", out);
}
