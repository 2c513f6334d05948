#include "tea/format/plot.h"
#include "tea/format/text.h"
#include "tea/views/fold.h"
#include "tea/views/fold_figures.h"

#include <math.h>

enum {
    STEPS = PROFILE_CURVE_STEPS,
    MAX_PLOTTED_THREADS = 16,
    SAMPLES_PER_STACK = 12,
    MAX_STACKS = 50
};

static void write_element(FILE *out, const char *tag, const char *text) {
    g_autofree char *markup = text_markup(text);
    fprintf(out, "<%s>%s</%s>\n", tag, markup, tag);
}

static void write_phase(FILE *out, const struct fold *fold, const struct fold_phase *phase) {
    fprintf(out, "<tr><td>%s to %s</td>", text_percent(phase->from).text,
            text_percent(phase->to).text);
    for (enum fold_quantity quantity = FOLD_INSTRUCTIONS; quantity <= FOLD_JOULES; quantity++) {
        fprintf(out, "<td class=\"share\">%.2f</td>",
                fold_rate(fold, quantity, phase->from, phase->to));
    }
    fputs("<td colspan=\"4\">", out);
    for (size_t i = 0; i < phase->line_count; i++) {
        g_autofree char *name = fold_line_name(fold, &phase->lines[i]);
        g_autofree char *line = g_strdup_printf("%.0f%% %s  %s", 100 * phase->lines[i].share, name,
                                                fold_line_source(fold, &phase->lines[i]));
        if (i > 0) fputs("<br>", out);
        write_element(out, "code", line);
    }
    fputs("</td></tr>\n", out);
}

static void write_phases(FILE *out, const struct fold *fold) {
    fputs(
        "<table><thead><tr><th>Phase</th><th class=\"share\">IPC</th><th class=\"share\">Watts</th>"
        "<th colspan=\"4\">Where its cycles go</th></tr></thead><tbody>\n",
        out);
    for (size_t i = 0; i < fold->phase_count; i++) write_phase(out, fold, &fold->phases[i]);
    fputs("</tbody></table>\n", out);
}

/* What all of a fold's plots share: the position along x, with the phases marked. */
struct canvas {
    FILE *out;
    const struct fold *fold;
    double x[STEPS], boundaries[MAX_PHASES];
};

static struct plot plot_on(const struct canvas *canvas, const char *title, const char *y_label) {
    return (struct plot){.title = title,
                         .x_label = "% of the region's time",
                         .y_label = y_label,
                         .x = canvas->x,
                         .count = STEPS,
                         .marks = canvas->boundaries,
                         .mark_count = canvas->fold->phase_count - 1};
}

static void plot_rate(const struct canvas *canvas, enum fold_quantity quantity, const char *title,
                      const char *y_label) {
    double folded[STEPS], exact[STEPS];
    for (unsigned step = 0; step < STEPS; step++) {
        folded[step] =
            fold_rate(canvas->fold, quantity, (double)step / STEPS, (step + 1.0) / STEPS);
        exact[step] = fold_exact_rate(canvas->fold, quantity, step);
    }
    const struct plot_series series[] = {{"folded", .y = folded},
                                         {"exact", .y = exact, .dashed = true}};
    struct plot plot = plot_on(canvas, title, y_label);
    plot.series = series;
    plot.series_count = G_N_ELEMENTS(series);
    plot_lines(canvas->out, &plot);
}

/* By cycles, since a stretch that is all misses may have next to no instructions. */
static void plot_misses(const struct canvas *canvas) {
    const struct fold *fold = canvas->fold;
    double rates[FOLD_QUANTITIES][STEPS];
    struct plot_series series[FOLD_QUANTITIES];
    struct plot plot = plot_on(canvas, "Miss rates", "misses in 1,000 cycles");
    plot.series = series;
    for (enum fold_quantity quantity = FOLD_BRANCH_MISSES; quantity < FOLD_QUANTITIES; quantity++) {
        for (unsigned step = 0; step < STEPS; step++) {
            const double misses =
                fold_amount(fold, quantity, (double)step / STEPS, (step + 1.0) / STEPS);
            rates[quantity][step] = 1000 * misses * STEPS / fold->cycles;
        }
        series[plot.series_count++] =
            (struct plot_series){fold_label(quantity)->heading, .y = rates[quantity]};
    }
    plot_lines(canvas->out, &plot);
}

/* Each step shows the samples around it, within its phase. */
static struct stack stack_around(const struct fold *fold, double x) {
    const double reach = fmax(1.0 / MAX_STACKS, (double)SAMPLES_PER_STACK / fold->samples->len);
    const struct fold_phase *phase = fold->phases;
    while (phase->to <= x) phase++;
    return fold_stack(fold, fmax(phase->from, x - reach), fmin(phase->to, x + reach));
}

static void plot_stack(const struct canvas *canvas) {
    double shares[CAUSES][STEPS];
    bool present[CAUSES] = {false};
    for (unsigned step = 0; step < STEPS; step++) {
        struct stack stack = stack_around(canvas->fold, (step + 0.5) / STEPS);
        for (unsigned cause = 0; cause < CAUSES; cause++) {
            const double cycles = stack_cycles_caused(&stack, cause);
            shares[cause][step] = cycles > 0 ? 100 * cycles / stack.cycles : 0;
            present[cause] |= cycles > 0;
        }
        stack_clear(&stack);
    }
    struct plot_series series[CAUSES];
    struct plot plot = plot_on(canvas, "Cycle stack", "% of cycles");
    plot.series = series;
    for (unsigned position = 0; position < CAUSES; position++) {
        const unsigned cause = cause_at(position);
        const struct cause_style *style = cause_style(cause);
        if (present[cause])
            series[plot.series_count++] =
                (struct plot_series){style->name, style->colour, .y = shares[cause]};
    }
    plot_areas(canvas->out, &plot);
}

static void write_plots(FILE *out, const struct fold *fold) {
    struct canvas canvas = {.out = out, .fold = fold};
    for (unsigned step = 0; step < STEPS; step++) canvas.x[step] = 100 * (step + 0.5) / STEPS;
    for (size_t i = 0; i < fold->phase_count; i++) canvas.boundaries[i] = 100 * fold->phases[i].to;
    fputs("<div class=\"plots\">\n", out);
    plot_rate(&canvas, FOLD_INSTRUCTIONS, "Instruction rate", "instructions a cycle");
    plot_stack(&canvas);
    plot_misses(&canvas);
    plot_rate(&canvas, FOLD_JOULES, "Power", "watts");
    fputs("</div>\n", out);
}

bool fold_write_page(FILE *out, const struct scope *scope) {
    if (!*scope->profile->run.region) return false;
    struct error error;
    g_autoptr(GPtrArray) folds = folds_of(scope, &error);
    if (!folds) write_element(out, "p", error.message);
    for (unsigned i = 0; folds && i < folds->len; i++) {
        const struct fold *fold = folds->pdata[i];
        g_autofree char *title = fold_title(fold);
        g_autofree char *summary = fold->problem ? g_strdup(fold->problem) : fold_summary(fold);
        write_element(out, "h3", title);
        write_element(out, "p", summary);
        if (fold->problem) continue;
        write_phases(out, fold);
        if (i < MAX_PLOTTED_THREADS) write_plots(out, fold);
    }
    return true;
}
