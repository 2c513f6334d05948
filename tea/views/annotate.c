#include "tea/views/annotate.h"

#include "tea/analysis/place.h"
#include "tea/format/text.h"
#include "tea/views/bars.h"
#include "tea/views/preface.h"
#include "tea/views/records.h"

#include <inttypes.h>
#include <math.h>

enum { LONGEST_SHOWN_GAP = 3, BAR_FRACTION = 6 };

static bool ran(const struct entry *entry) {
    return entry->instruction != PROFILE_NONE;
}

static double cycles_each(const struct entry *entry) {
    return entry->count > 0 ? entry->stack.cycles / entry->count : NAN;
}

static void note_source(struct table *table, const struct profile *profile, uint32_t location) {
    g_autofree char *line = place_line(profile, location);
    const char *source = place_source(profile, location);
    g_autofree char *trimmed = g_strstrip(g_strdup(source ? source : ""));
    g_autofree char *note = g_strconcat(line, trimmed[0] ? "  " : "", trimmed, NULL);
    table_note(table, note);
}

/* Names the library code that was inlined into the user's line. */
static void note_inlined(struct table *table, const struct profile *profile, uint32_t location) {
    g_autofree char *inlined = place_inlined(profile, location);
    g_autofree char *note = g_strconcat("  inlined: ", inlined, NULL);
    table_note(table, note);
}

static void note_place(struct table *table, const struct profile *profile, uint32_t instruction,
                       uint32_t previous) {
    uint32_t own = place_own_location(profile, instruction);
    uint32_t inner = profile->instructions[instruction].location;
    if (own == PROFILE_NONE) return;
    bool new_line = previous == PROFILE_NONE ||
                    !place_same_line(profile, own, place_own_location(profile, previous));
    bool new_inner =
        new_line || !place_same_line(profile, inner, profile->instructions[previous].location);
    if (new_line || (new_inner && inner == own)) note_source(table, profile, own);
    if (new_inner && inner != own) note_inlined(table, profile, inner);
}

static struct table *create_listing(const struct terminal *terminal) {
    struct table *table = table_create(terminal, TABLE_TEXT, NULL);
    table_add_column(table, (struct table_column){.heading = " share", .kind = TABLE_SHARE});
    table_add_column(table, (struct table_column){.heading = "stack"});
    table_add_column(table, (struct table_column){.heading = "count", .kind = TABLE_NUMBER});
    table_add_column(table, (struct table_column){
                                .heading = "cycles each", .kind = TABLE_NUMBER, .decimals = 2});
    table_add_column(table, (struct table_column){.heading = "address"});
    table_add_column(table, (struct table_column){.heading = "instruction", .kind = TABLE_CODE});
    return table;
}

static void give_instruction(struct table *table, struct bars *bars,
                             const struct breakdown *instructions, uint32_t index) {
    const struct profile_instruction *instruction =
        &instructions->scope->profile->instructions[index];
    const struct entry *entry = &instructions->entries[index];
    g_autofree char *address = g_strdup_printf("%" PRIx64, instruction->address);
    table_number(table, ran(entry) ? scope_share(instructions->scope, entry->stack.cycles) : NAN);
    bars_add(bars, table, &entry->stack);
    table_number(table, ran(entry) ? entry->count : NAN);
    table_number(table, cycles_each(entry));
    table_string(table, address);
    table_string(table, instruction->text);
}

static void print_listing(struct bars *bars, const struct breakdown *instructions,
                          const struct profile_function *function, bool all) {
    const struct entry *entries = instructions->entries;
    uint32_t end = function->first_instruction + function->instruction_count;
    bars->full_cycles = 0;
    for (uint32_t i = function->first_instruction; i < end; i++)
        bars->full_cycles = fmax(bars->full_cycles, entries[i].stack.cycles);

    struct table *table = create_listing(bars->terminal);
    uint32_t previous = PROFILE_NONE;
    for (uint32_t i = function->first_instruction; i < end;) {
        uint32_t gap = 0;
        while (!all && i + gap < end && !ran(&entries[i + gap])) gap++;
        if (gap > LONGEST_SHOWN_GAP) {
            g_autofree char *note =
                g_strdup_printf("  ... %s instructions that never ran", number_grouped(gap).text);
            table_note(table, note);
            previous = PROFILE_NONE;
            i += gap;
        } else {
            note_place(table, instructions->scope->profile, i, previous);
            give_instruction(table, bars, instructions, i);
            previous = i++;
        }
    }
    table_finish(table);
}

static void explain_missing_source(const struct terminal *terminal, const struct profile *profile,
                                   uint32_t instruction) {
    uint32_t location = place_own_location(profile, instruction);
    if (location == PROFILE_NONE) {
        terminal_paragraph(terminal, "",
                           "It has no source lines; build it with -g, or run with --debug-dir.");
    } else if (!place_source(profile, location)) {
        terminal_paragraph(terminal, "",
                           "The profile lacks the text of %s; if the file has moved, run with "
                           "--source-map.",
                           profile->files[profile->locations[location].file].path);
    }
}

static void print_text(const struct terminal *terminal, const struct breakdown *instructions,
                       const GPtrArray *chosen, bool all) {
    const struct scope *scope = instructions->scope;
    const struct profile *profile = scope->profile;
    struct bars bars = {.terminal = terminal, .width = terminal->width / BAR_FRACTION};
    preface_print(terminal, scope);
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct entry *entry = chosen->pdata[i];
        const struct profile_function *function = place_function(profile, entry->instruction);
        fputc('\n', terminal->out);
        terminal_paragraph(terminal, "", "%s in %s: %s, %s of all", function->name,
                           profile->objects[function->object].name,
                           text_count(entry->stack.cycles, "cycle").text,
                           text_percent(scope_share(scope, entry->stack.cycles)).text);
        explain_missing_source(terminal, profile, entry->instruction);
        print_listing(&bars, instructions, function, all);
    }
    if (chosen->len == 0) fputs("\nIt took no cycles here.\n", terminal->out);
    bars_print_legend(&bars);
}

static void print_records(const struct terminal *terminal, enum table_format format,
                          const struct breakdown *instructions, const GPtrArray *chosen) {
    const struct scope *scope = instructions->scope;
    const struct profile *profile = scope->profile;
    struct records records = records_create(terminal, format, scope, preface_json(scope));
    records_add_place(&records, BY_INSTRUCTION);
    table_add_column(records.table, (struct table_column){.key = "source"});
    records_add_number(&records, "cycles_per_execution");
    records_add_costs(&records);
    for (unsigned i = 0; i < chosen->len; i++) {
        const struct entry *whole = chosen->pdata[i];
        const struct profile_function *function = place_function(profile, whole->instruction);
        for (uint32_t j = 0; j < function->instruction_count; j++) {
            uint32_t index = function->first_instruction + j;
            const struct entry *entry = &instructions->entries[index];
            records_give_place(&records, instructions, entry);
            table_string(records.table,
                         place_source(profile, profile->instructions[index].location));
            table_number(records.table, cycles_each(entry));
            records_give_costs(&records, scope, entry);
        }
    }
    table_finish(records.table);
}

void annotate_print(const struct terminal *terminal, enum table_format format,
                    const struct scope *scope, const struct annotation *annotation) {
    g_auto(Breakdown) instructions = breakdown_of(
        scope, (struct breakdown_query){.sampler = annotation->sampler, .energy = true});
    g_auto(Breakdown) functions = breakdown_of(
        scope, (struct breakdown_query){.by = BY_FUNCTION, .sampler = annotation->sampler});
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (size_t i = 0; i < functions.ranked_count; i++) {
        const struct entry *entry = functions.ranked[i];
        if (annotation->functions
                ? annotation->functions[breakdown_index(&functions, entry)]
                : chosen->len == 0 && !place_is_idle(scope->profile, entry->instruction))
            g_ptr_array_add(chosen, (void *)entry);
    }
    if (format == TABLE_TEXT) {
        print_text(terminal, &instructions, chosen, annotation->all);
    } else {
        print_records(terminal, format, &instructions, chosen);
    }
}
