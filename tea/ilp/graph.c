#include "tea/format/text.h"
#include "tea/ilp/names.h"

#include <inttypes.h>

#define CRITICAL "color=\"#d55e00\", penwidth=2.5"

enum { OFF_PATH = -2, STARTS_PATH = -1 };

static const char *const class_colours[IDEAL_CLASSES] = {
    [IDEAL_INTEGER] = "#f2f2f2", [IDEAL_MULTIPLY] = "#f9f4b3", [IDEAL_FLOAT] = "#bbe1f6",
    [IDEAL_LOAD] = "#b3e2d5",    [IDEAL_STORE] = "#f8e2b3",    [IDEAL_BRANCH] = "#ffffff",
    [IDEAL_SYSTEM] = "#ebc9dc",
};

static int input_ready_last(const struct ideal_schedule *schedule, int vertex) {
    const struct ideal_vertex *user = &schedule->vertices[vertex];
    for (unsigned i = 0; i < user->input_count; i++)
        if (schedule->vertices[user->inputs[i].vertex].end == user->start)
            return user->inputs[i].vertex;
    return STARTS_PATH;
}

/* For each vertex, the one before it on the longest chain. Free with g_free(). */
static int *find_longest_chain(const struct ideal_schedule *schedule) {
    int *before = g_new(int, schedule->vertex_count), last = STARTS_PATH;
    for (int i = 0; i < (int)schedule->vertex_count; i++) {
        before[i] = OFF_PATH;
        if (last < 0 || schedule->vertices[i].end > schedule->vertices[last].end) last = i;
    }
    for (int i = last; i >= 0; i = before[i]) before[i] = input_ready_last(schedule, i);
    return before;
}

/* Inside a quoted string, where Graphviz also reads entities. */
static void write_text(FILE *out, const char *text) {
    g_autofree char *markup = text_markup(text);
    for (const char *c = markup; *c; c++) {
        if (*c == '\\') fputc('\\', out);
        fputc(*c, out);
    }
}

static void write_vertex(FILE *out, const struct ilp_report *report,
                         struct disassembler *disassembler, int number, int before) {
    const struct ideal_vertex *vertex = &report->schedule->vertices[number];
    g_auto(SiteNames) names = site_names_of(report, disassembler, vertex->site);
    fprintf(out, "  i%d [label=\"", number);
    write_text(out, names.instruction.text);
    fputs("\\n", out);
    write_text(out, names.place);
    fprintf(out, "\", fillcolor=\"%s\"%s];\n",
            class_colours[report->schedule->sites[vertex->site].kind],
            before == OFF_PATH ? "" : ", " CRITICAL);
    fprintf(out, "  {rank=same; c%" PRIu64 "; i%d}\n", vertex->start, number);
    for (unsigned i = 0; i < vertex->input_count; i++) {
        const struct ideal_input *input = &vertex->inputs[i];
        fprintf(out, "  i%u -> i%d [style=%s%s];\n", input->vertex, number,
                input->through_memory ? "dashed" : "solid",
                (int)input->vertex == before ? ", weight=8, " CRITICAL : "");
    }
}

static int by_value(const void *left, const void *right) {
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* A column with the number of each cycle in which something starts. */
static void write_cycles(FILE *out, const struct ideal_schedule *schedule) {
    g_autoptr(GArray) array = g_array_new(false, false, sizeof(uint64_t));
    for (size_t i = 0; i < schedule->vertex_count; i++)
        g_array_append_val(array, schedule->vertices[i].start);
    g_array_sort(array, by_value);
    const uint64_t *starts = (const void *)array->data;
    for (size_t i = 0; i < array->len; i++) {
        if (i && starts[i] == starts[i - 1]) continue;
        fprintf(out, "  c%" PRIu64 " [label=\"cycle %" PRIu64 "\", shape=plaintext, style=\"\"];\n",
                starts[i], starts[i]);
        if (i)
            fprintf(out, "  c%" PRIu64 " -> c%" PRIu64 " [style=invis, weight=100];\n",
                    starts[i - 1], starts[i]);
    }
}

void ilp_write_graph(FILE *out, const struct ilp_report *report) {
    g_autofree int *before = find_longest_chain(report->schedule);
    struct disassembler *disassembler = disassembler_create();
    fputs("digraph dataflow {\n"
          "  ranksep=0.3;\n"
          "  node [shape=box, style=\"filled,rounded\", fontname=monospace, fontsize=10];\n"
          "  edge [color=\"#777777\", arrowsize=0.6];\n",
          out);
    write_cycles(out, report->schedule);
    for (int i = 0; i < (int)report->schedule->vertex_count; i++)
        write_vertex(out, report, disassembler, i, before[i]);
    fputs("}\n", out);
    disassembler_destroy(disassembler);
}
