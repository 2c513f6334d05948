#include "tea/views/pairs.h"

#include "tea/analysis/breakdown.h"
#include "tea/analysis/place.h"
#include "tea/views/bars.h"

#include <math.h>

enum { TEXT_COLUMNS = 60, NARROWEST_BAR = 8, WIDEST_BAR = 40 };

static void add_line(struct table *table, struct bars *bars, const struct scope *scope,
                     const char *label, const char *source, const struct stack *stack) {
    table_string(table, label);
    table_string(table, source);
    table_number(table, scope_share(scope, stack->cycles));
    bars_add(bars, table, stack);
}

void pairs_print(const struct terminal *terminal, const struct scope *scope,
                 const struct profile_sampler *sampler, uint64_t top) {
    const struct profile *profile = scope->profile;
    g_auto(Breakdown) golden = breakdown_of(scope, (struct breakdown_query){0});
    g_auto(Breakdown) sampled = breakdown_of(scope, (struct breakdown_query){.sampler = sampler});
    g_autofree char *name = g_ascii_strup(profile_source_name(sampler->source), -1);
    size_t count = MIN(top, golden.ranked_count);
    if (count == 0) return;

    struct bars bars = {
        .terminal = terminal,
        .width = CLAMP((int)terminal->width - TEXT_COLUMNS, NARROWEST_BAR, WIDEST_BAR),
    };
    for (size_t i = 0; i < count; i++) {
        const struct entry *other = &sampled.entries[golden.ranked[i]->instruction];
        bars.full_cycles =
            fmax(bars.full_cycles, fmax(golden.ranked[i]->stack.cycles, other->stack.cycles));
    }

    struct table *table = table_create(terminal, TABLE_TEXT, NULL);
    table_add_column(table,
                     (struct table_column){.heading = "hottest instructions", .kind = TABLE_PLACE});
    table_add_column(table, (struct table_column){.heading = ""});
    table_add_column(table, (struct table_column){.heading = "share", .kind = TABLE_SHARE});
    table_add_column(table, (struct table_column){.heading = "cycle stack"});
    table_add_column(table, (struct table_column){.heading = "mostly", .kind = TABLE_NAME});
    for (size_t i = 0; i < count; i++) {
        const struct entry *entry = golden.ranked[i];
        add_line(table, &bars, scope, place_text(profile, entry->instruction), "golden",
                 &entry->stack);
        bars_add_mostly(&bars, table, &entry->stack);

        g_autofree char *place = place_describe(profile, entry->instruction);
        g_autofree char *label = g_strconcat("  ", place, NULL);
        add_line(table, &bars, scope, label, name, &sampled.entries[entry->instruction].stack);
        table_empty(table);
    }
    table_finish(table);
    bars_print_legend(&bars);
}
