/* Chrome's trace format: a process for each core, with counter tracks and a bar for each slice. */
#include "tea/analysis/timeline.h"
#include "tea/export/export.h"
#include "tea/views/preface.h"
#include "tea/views/records.h"

static cJSON *add_event(cJSON *events, const char *phase, const char *name, uint32_t core,
                        double microseconds) {
    cJSON *event = json_append_object(events);
    json_add_text(event, "ph", phase);
    json_add_text(event, "name", name);
    json_add_number(event, "pid", core + 1);
    json_add_number(event, "tid", core + 1);
    json_add_number(event, "ts", microseconds);
    return event;
}

static void add_counter(cJSON *events, const char *name, uint32_t core, double microseconds,
                        double value) {
    json_add_number(
        cJSON_AddObjectToObject(add_event(events, "C", name, core, microseconds), "args"), name,
        value);
}

static void add_counters(cJSON *events, const struct moment *moment, double microseconds) {
    uint32_t core = moment->slice->core;
    cJSON *shares = cJSON_AddObjectToObject(
        add_event(events, "C", "share of cycles", core, microseconds), "args");
    for (unsigned position = 0; position < CAUSES; position++) {
        unsigned cause = cause_at(position);
        json_add_number(shares, cause_style(cause)->name,
                        stack_cycles_caused(&moment->stack, cause) / moment->cycles);
    }
    add_counter(events, "IPC", core, microseconds, moment->instructions / moment->cycles);
    add_counter(events, "watts", core, microseconds, moment->watts);
}

static void add_moment(cJSON *events, const struct profile *profile, const struct moment *moment) {
    double cycles_per_microsecond = (double)profile->run.frequency / 1e6;
    double start = moment->start / cycles_per_microsecond;
    uint32_t core = moment->slice->core;
    if (moment->start == 0) {
        g_autofree char *name = g_strdup_printf("core %u", core);
        json_add_text(
            cJSON_AddObjectToObject(add_event(events, "M", "process_name", core, 0), "args"),
            "name", name);
    }
    char signature[SIGNATURE_NAME_SIZE];
    cJSON *bar = add_event(events, "X", signature_name(stack_largest(&moment->stack), signature),
                           core, start);
    json_add_number(bar, "dur", moment->cycles / cycles_per_microsecond);
    cJSON *arguments = cJSON_AddObjectToObject(bar, "args");
    json_add_number(arguments, "cycles", moment->cycles);
    json_add_number(arguments, "instructions", moment->instructions);
    cJSON_AddItemToObject(arguments, "stack", stack_json(&moment->stack));
    add_counters(events, moment, start);
}

void export_trace(FILE *out, const struct scope *scope, const struct profile_sampler *sampler) {
    (void)sampler;
    cJSON *trace = cJSON_CreateObject();
    cJSON *events = cJSON_AddArrayToObject(trace, "traceEvents");
    g_autoptr(GArray) moments = timeline_of(scope);
    for (unsigned i = 0; i < moments->len; i++)
        add_moment(events, scope->profile, &g_array_index(moments, struct moment, i));
    json_add_text(trace, "displayTimeUnit", "ns");
    cJSON_AddItemToObject(trace, "otherData", preface_json(scope));
    json_write(out, trace, false);
    fputc('\n', out);
}
