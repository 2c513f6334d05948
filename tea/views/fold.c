#include "tea/views/fold.h"

#include "tea/views/bars.h"
#include "tea/views/fold_figures.h"
#include "tea/views/preface.h"

enum { BAR_WIDTH = 12 };

static void add_phase_columns(struct table *table) {
    table_add_column(table, (struct table_column){"phase", "phase", .kind = TABLE_NUMBER});
    table_add_column(table, (struct table_column){"from", "from", .kind = TABLE_SHARE});
    table_add_column(table, (struct table_column){"to", "to", .kind = TABLE_SHARE});
    table_add_column(table, (struct table_column){"cycles", "cycles", .kind = TABLE_NUMBER});
    for (enum fold_quantity quantity = 0; quantity < FOLD_QUANTITIES; quantity++) {
        const struct fold_label *label = fold_label(quantity);
        table_add_column(table, (struct table_column){label->rate_key, label->heading, TABLE_NUMBER,
                                                      .decimals = quantity <= FOLD_JOULES ? 2 : 0});
    }
}

static void give_phase(struct table *table, const struct fold *fold, size_t index) {
    const struct fold_phase *phase = &fold->phases[index];
    table_number(table, (double)index + 1);
    table_number(table, phase->from);
    table_number(table, phase->to);
    table_number(table, (phase->to - phase->from) * fold->cycles);
    for (enum fold_quantity quantity = 0; quantity < FOLD_QUANTITIES; quantity++) {
        table_number(table, fold_rate(fold, quantity, phase->from, phase->to));
    }
}

/* Text */

static void print_phases(struct bars *bars, const struct fold *fold) {
    struct table *table = table_create(bars->terminal, TABLE_TEXT, NULL);
    add_phase_columns(table);
    table_add_column(table, (struct table_column){.heading = "stack"});
    for (size_t i = 0; i < fold->phase_count; i++) {
        give_phase(table, fold, i);
        bars->full_cycles = fold->phases[i].stack.cycles;
        bars_add(bars, table, &fold->phases[i].stack);
    }
    table_finish(table);
}

static void print_lines(const struct terminal *terminal, const struct fold *fold) {
    struct table *table = table_create(terminal, TABLE_TEXT, NULL);
    table_add_column(table, (struct table_column){.heading = "phase", .kind = TABLE_NUMBER});
    table_add_column(table, (struct table_column){.heading = "of it", .kind = TABLE_SHARE});
    table_add_column(table, (struct table_column){.heading = "line", .kind = TABLE_NAME});
    table_add_column(table, (struct table_column){.heading = "source", .kind = TABLE_CODE});
    for (size_t i = 0; i < fold->phase_count; i++) {
        for (size_t k = 0; k < fold->phases[i].line_count; k++) {
            const struct fold_line *line = &fold->phases[i].lines[k];
            g_autofree char *name = fold_line_name(fold, line);
            table_number(table, (double)i + 1);
            table_number(table, line->share);
            table_string(table, name);
            table_string(table, fold_line_source(fold, line));
        }
    }
    table_finish(table);
}

static void print_text(const struct terminal *terminal, const struct scope *scope,
                       const GPtrArray *folds) {
    preface_print_notes(terminal, scope);
    struct bars bars = {.terminal = terminal, .width = BAR_WIDTH};
    for (unsigned i = 0; i < folds->len; i++) {
        const struct fold *fold = folds->pdata[i];
        g_autofree char *title = fold_title(fold);
        g_autofree char *summary = fold->problem ? g_strdup(fold->problem) : fold_summary(fold);
        terminal_heading(terminal, "%s", title);
        terminal_paragraph(terminal, "", "%s", summary);
        fputc('\n', terminal->out);
        if (fold->problem) continue;
        print_phases(&bars, fold);
        fputc('\n', terminal->out);
        print_lines(terminal, fold);
        fputc('\n', terminal->out);
    }
    terminal_paragraph(terminal, "", FOLD_MISS_NOTE " " ENERGY_CAVEAT);
    bars_print_legend(&bars);
}

/* CSV and JSON */

static cJSON *curve_json(const struct fold_curve *curve) {
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "total", curve->total);
    json_add_number(json, "error", curve->error);
    cJSON *folded = cJSON_AddArrayToObject(json, "folded"),
          *exact = cJSON_AddArrayToObject(json, "exact");
    for (unsigned step = 0; curve->total > 0 && step <= PROFILE_CURVE_STEPS; step++) {
        cJSON_AddItemToArray(
            folded, json_number(curve_at(curve->folded, (double)step / PROFILE_CURVE_STEPS)));
        cJSON_AddItemToArray(exact, json_number(curve->exact[step]));
    }
    return json;
}

static cJSON *fold_json(const struct fold *fold) {
    cJSON *json = cJSON_CreateObject();
    json_add_number(json, "thread", fold->profile->threads[fold->thread].id);
    json_add_number(json, "instances", (double)fold->instances);
    json_add_number(json, "outliers", (double)fold->outliers);
    json_add_number(json, "samples", fold->samples->len);
    json_add_number(json, "cycles", fold->cycles);
    json_add_text(json, "problem", fold->problem);
    cJSON *curves = cJSON_AddObjectToObject(json, "curves");
    for (enum fold_quantity quantity = 0; !fold->problem && quantity < FOLD_QUANTITIES;
         quantity++) {
        cJSON_AddItemToObject(curves, fold_label(quantity)->amount_key,
                              curve_json(&fold->curves[quantity]));
    }
    return json;
}

static cJSON *summary_json(const struct scope *scope, const GPtrArray *folds) {
    cJSON *json = preface_json(scope);
    json_add_text(json, "region", scope->profile->run.region);
    cJSON *threads = cJSON_AddArrayToObject(json, "threads");
    for (unsigned i = 0; i < folds->len; i++)
        cJSON_AddItemToArray(threads, fold_json(folds->pdata[i]));
    return json;
}

static void give_lines(struct table *table, const struct fold *fold,
                       const struct fold_phase *phase) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (size_t i = 0; i < phase->line_count; i++) {
        g_autofree char *name = fold_line_name(fold, &phase->lines[i]);
        g_string_append_printf(names, "%s%s", i > 0 ? "; " : "", name);
    }
    table_string(table, names->str);
}

static void print_records(const struct terminal *terminal, enum table_format format,
                          const struct scope *scope, const GPtrArray *folds) {
    struct table *table = table_create(terminal, format, summary_json(scope, folds));
    table_add_column(table, (struct table_column){.key = "thread", .kind = TABLE_NUMBER});
    add_phase_columns(table);
    table_add_column(table, (struct table_column){.key = "lines"});
    for (unsigned position = 0; position < CAUSES; position++) {
        table_add_column(table, (struct table_column){.key = cause_style(cause_at(position))->name,
                                                      .kind = TABLE_NUMBER,
                                                      .group = "stack"});
    }
    for (unsigned i = 0; i < folds->len; i++) {
        const struct fold *fold = folds->pdata[i];
        for (size_t k = 0; k < fold->phase_count; k++) {
            table_number(table, scope->profile->threads[fold->thread].id);
            give_phase(table, fold, k);
            give_lines(table, fold, &fold->phases[k]);
            for (unsigned position = 0; position < CAUSES; position++) {
                table_number(table,
                             stack_cycles_caused(&fold->phases[k].stack, cause_at(position)));
            }
        }
    }
    table_finish(table);
}

bool fold_print(const struct terminal *terminal, enum table_format format,
                const struct scope *scope, struct error *error) {
    g_autoptr(GPtrArray) folds = folds_of(scope, error);
    if (!folds) return false;
    bool any = false;
    for (unsigned i = 0; i < folds->len; i++)
        any |= !((const struct fold *)folds->pdata[i])->problem;
    if (!any) return error_set(error, "%s", ((const struct fold *)folds->pdata[0])->problem);
    if (format == TABLE_TEXT) {
        print_text(terminal, scope, folds);
    } else {
        print_records(terminal, format, scope, folds);
    }
    return true;
}
