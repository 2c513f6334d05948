#include "tea/views/compare.h"

#include "tea/format/text.h"
#include "tea/views/pairs.h"
#include "tea/views/preface.h"
#include "tea/views/records.h"

/* TEA's error with only some events tracked. */
struct partial_error {
    double instruction, function; /* against golden with all nine */
    double own_events;            /* by instruction, against golden reduced likewise */
};

static double error_ignoring(const struct scope *scope, const struct profile_sampler *tea,
                             enum grouping by, unsigned by_golden, unsigned by_tea) {
    g_auto(Breakdown) golden =
        breakdown_of(scope, (struct breakdown_query){.by = by, .ignored_events = by_golden});
    g_auto(Breakdown) sampled = breakdown_of(
        scope, (struct breakdown_query){.by = by, .sampler = tea, .ignored_events = by_tea});
    return accuracy_error(&golden, &sampled);
}

static struct partial_error partial_error_of(const struct scope *scope,
                                             const struct profile_sampler *tea, unsigned events) {
    return (struct partial_error){
        .instruction = error_ignoring(scope, tea, BY_INSTRUCTION, 0, ~events),
        .function = error_ignoring(scope, tea, BY_FUNCTION, 0, ~events),
        .own_events = error_ignoring(scope, tea, BY_INSTRUCTION, ~events, ~events),
    };
}

static const struct profile_sampler *tea_of(const struct scope *scope,
                                            const struct comparison *comparison) {
    return profile_find_sampler(scope->profile, SOURCE_TEA, comparison->sampler->period);
}

/* Text */

static void add_share(struct table *table, const char *heading) {
    table_add_column(table, (struct table_column){.heading = heading, .kind = TABLE_SHARE});
}

static void print_errors(const struct terminal *terminal, const struct scope *scope) {
    const struct profile *profile = scope->profile;
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    struct table *table = table_create(terminal, TABLE_TEXT, NULL);
    table_add_column(table, (struct table_column){.heading = "sampler"});
    table_add_column(table, (struct table_column){.heading = "period", .kind = TABLE_NUMBER});
    table_add_column(table, (struct table_column){.heading = "samples", .kind = TABLE_NUMBER});
    add_share(table, "error by instruction");
    add_share(table, "noise");
    add_share(table, "by function");
    add_share(table, "noise");
    for (size_t i = 1; i < profile->sampler_count; i++) {
        const struct profile_sampler *sampler = &profile->samplers[i];
        struct accuracy instruction = accuracy_of(scope, sampler, BY_INSTRUCTION);
        struct accuracy function = accuracy_of(scope, sampler, BY_FUNCTION);
        table_string(table, profile_source_name(sampler->source));
        table_number(table, (double)sampler->period);
        table_number(table, (double)instruction.samples);
        table_number(table, instruction.error);
        table_number(table, instruction.noise);
        table_number(table, function.error);
        table_number(table, function.noise);
        char *warning =
            sampler->source == SOURCE_TEA ? preface_lock_on_warning(sampler, instruction) : NULL;
        if (warning) g_ptr_array_add(warnings, warning);
    }
    table_finish(table);
    fputc('\n', terminal->out);
    terminal_paragraph(
        terminal, "",
        "Error is the share of cycles given to the wrong place or events; each sampler is judged "
        "on the events that it sees. Noise is the error to expect from as many random samples.");
    for (unsigned i = 0; i < warnings->len; i++)
        terminal_paragraph(terminal, "Warning: ", "%s", (const char *)warnings->pdata[i]);
}

static void print_event_sets(const struct terminal *terminal, const struct scope *scope,
                             const struct comparison *comparison) {
    struct table *table = table_create(terminal, TABLE_TEXT, NULL);
    add_share(table, "error");
    add_share(table, "by function");
    add_share(table, "on its own events");
    table_add_column(table,
                     (struct table_column){.heading = "if TEA tracked only", .kind = TABLE_NAME});
    for (size_t i = 0; i < comparison->event_set_count; i++) {
        char name[SIGNATURE_NAME_SIZE];
        unsigned events = comparison->event_sets[i];
        struct partial_error error = partial_error_of(scope, tea_of(scope, comparison), events);
        table_number(table, error.instruction);
        table_number(table, error.function);
        table_number(table, error.own_events);
        table_string(table, events ? signature_name(events, name) : "none");
    }
    table_finish(table);
    fputc('\n', terminal->out);
}

/* JSON */

static void add_period(cJSON *json, const struct scope *scope, const struct profile_sampler *tea) {
    struct accuracy overall = accuracy_of(scope, tea, BY_INSTRUCTION);
    json_add_number(json, "period", (double)tea->period);
    cJSON_AddBoolToObject(json, "jitter", tea->jitter != 0);
    json_add_number(json, "samples", (double)overall.samples);
    json_add_number(json, "noise", overall.noise);
    cJSON_AddBoolToObject(json, "locked_on", accuracy_locked_on(overall));
    cJSON *errors = cJSON_AddObjectToObject(json, "error");
    for (enum profile_source source = SOURCE_TEA; source < PROFILE_SOURCES; source++) {
        const struct profile_sampler *sampler =
            profile_find_sampler(scope->profile, source, tea->period);
        if (!sampler) continue;
        struct accuracy instruction = accuracy_of(scope, sampler, BY_INSTRUCTION);
        struct accuracy function = accuracy_of(scope, sampler, BY_FUNCTION);
        cJSON *error = cJSON_AddObjectToObject(errors, profile_source_name(source));
        json_add_number(error, "instruction", instruction.error);
        json_add_number(error, "function", function.error);
        json_add_number(error, "instruction_noise", instruction.noise);
        json_add_number(error, "function_noise", function.noise);
    }
}

static void add_event_set(cJSON *json, const struct scope *scope, const struct profile_sampler *tea,
                          unsigned events) {
    cJSON *names = cJSON_AddArrayToObject(json, "events");
    for (unsigned event = 0; event < TEA_EVENTS; event++)
        if (events >> event & 1) cJSON_AddItemToArray(names, json_text(cause_style(event)->name));
    struct partial_error error = partial_error_of(scope, tea, events);
    json_add_number(json, "instruction", error.instruction);
    json_add_number(json, "function", error.function);
    json_add_number(json, "own_events", error.own_events);
}

cJSON *compare_summary_json(const struct scope *scope, const struct comparison *comparison) {
    const struct profile *profile = scope->profile;
    cJSON *json = preface_json(scope);
    add_period(json, scope, tea_of(scope, comparison));
    cJSON *periods = cJSON_AddArrayToObject(json, "periods");
    for (size_t i = 0; i < profile->sampler_count; i++)
        if (profile->samplers[i].source == SOURCE_TEA)
            add_period(json_append_object(periods), scope, &profile->samplers[i]);
    cJSON *sets = cJSON_AddArrayToObject(json, "event_sets");
    for (size_t i = 0; i < comparison->event_set_count; i++)
        add_event_set(json_append_object(sets), scope, tea_of(scope, comparison),
                      comparison->event_sets[i]);
    return json;
}

static void print_records(const struct terminal *terminal, enum table_format format,
                          const struct scope *scope, const struct comparison *comparison) {
    g_auto(Breakdown) golden = breakdown_of(scope, (struct breakdown_query){0});
    g_auto(Breakdown) sampled =
        breakdown_of(scope, (struct breakdown_query){.sampler = comparison->sampler});
    const char *name = profile_source_name(comparison->sampler->source);
    g_autofree char *stack_key = g_strconcat(name, "_stack", NULL);
    g_autofree char *stack_prefix = g_strconcat(name, ":", NULL);

    struct records records =
        records_create(terminal, format, scope, compare_summary_json(scope, comparison));
    records_add_place(&records, BY_INSTRUCTION);
    records_add_number(&records, "golden");
    records_add_number(&records, name);
    records_add_stack(&records, "golden_stack", "golden:");
    records_add_stack(&records, stack_key, stack_prefix);
    for (size_t i = 0; i < MIN(comparison->top, golden.ranked_count); i++) {
        const struct entry *entry = golden.ranked[i];
        const struct stack *other = &sampled.entries[entry->instruction].stack;
        records_give_place(&records, &golden, entry);
        table_number(records.table, entry->stack.cycles);
        table_number(records.table, other->cycles);
        records_give_stack(&records, &entry->stack);
        records_give_stack(&records, other);
    }
    table_finish(records.table);
}

void compare_print(const struct terminal *terminal, enum table_format format,
                   const struct scope *scope, const struct comparison *comparison) {
    if (format != TABLE_TEXT) {
        print_records(terminal, format, scope, comparison);
        return;
    }
    preface_print(terminal, scope);
    fputc('\n', terminal->out);
    print_errors(terminal, scope);
    fputc('\n', terminal->out);
    if (comparison->event_set_count) print_event_sets(terminal, scope, comparison);
    pairs_print(terminal, scope, comparison->sampler, comparison->top);
}
