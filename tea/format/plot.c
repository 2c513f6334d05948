#include "tea/format/plot.h"

#include "tea/format/text.h"

#include <glib.h>
#include <math.h>

/* In pixels. */
enum {
    WIDTH = 720,
    MARGIN = 24,
    LINE = 20,
    CHARACTER = 7,
    CURVE_HEIGHT = 260,
    CURVE_LEFT = 72,
    BAR_PITCH = 24,
    BAR_HEIGHT = 17,
    BELOW_AXIS = 48,
    SWATCH = 12,
};

enum { LONGEST_LABEL = 36, MOST_DOTTED_POINTS = 40, WANTED_TICKS = 5 };

/* Maps values to the pixels `from` to `to`. A logarithmic axis holds powers of ten. */
struct axis {
    double low, high, step;
    bool log;
    double from, to;
};

static const char *series_colour(const struct plot *plot, size_t index) {
    static const char *const okabe_ito[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                            "#e69f00", "#56b4e9", "#999999", "#b8a900"};
    const char *colour = plot->series[index].colour;
    return colour ? colour : okabe_ito[index % G_N_ELEMENTS(okabe_ito)];
}

/* Axes */

struct range {
    double low, high;
};

static void range_add(struct range *range, double value, bool log) {
    if (log) value = log10(value);
    if (!isfinite(value)) return;
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

static double round_step(double rough) {
    double power = pow(10, floor(log10(rough)));
    double digit = rough / power;
    if (digit < 1.5) return power;
    if (digit < 3.5) return 2 * power;
    return digit < 7.5 ? 5 * power : 10 * power;
}

static struct axis axis_over(struct range range, bool log, double from, double to) {
    if (!(range.low <= range.high)) range = (struct range){0, 1};
    if (range.low == range.high) range.high += fmax(1, fabs(range.high));
    double step = log ? 1 : round_step((range.high - range.low) / WANTED_TICKS);
    return (struct axis){range.low, range.high, step, log, from, to};
}

static struct axis widen_to_ticks(struct axis axis) {
    axis.low = floor(axis.low / axis.step + 1e-9) * axis.step;
    axis.high = ceil(axis.high / axis.step - 1e-9) * axis.step;
    return axis;
}

static double axis_pixel(const struct axis *axis, double value) {
    double along = ((axis->log ? log10(value) : value) - axis->low) / (axis->high - axis->low);
    return axis->from + along * (axis->to - axis->from);
}

static struct number_text tick_label(double value) {
    static const char *const suffixes[] = {"", "k", "M", "G", "T"};
    size_t suffix = 0;
    for (; fabs(value) >= 1000 && suffix + 1 < G_N_ELEMENTS(suffixes); suffix++) value /= 1000;
    struct number_text label;
    g_snprintf(label.text, sizeof label.text, "%g%s", value, suffixes[suffix]);
    return label;
}

/* Drawing */

static void draw_text(FILE *out, double x, double y, const char *attributes, const char *text) {
    if (!text) return;
    g_autofree char *markup = text_markup(text);
    fprintf(out, "<text x=\"%.1f\" y=\"%.1f\" %s>%s</text>\n", x, y, attributes, markup);
}

static void draw_rule(FILE *out, double x1, double y1, double x2, double y2, bool mark) {
    fprintf(out, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#888\" %s/>\n", x1, y1, x2, y2,
            mark ? "stroke-dasharray=\"4 3\"" : "stroke-opacity=\".25\"");
}

/* Rules and labels each tick, from pixel `near` to `far` across the axis. */
static void draw_grid(FILE *out, const struct axis *axis, bool across, double near, double far) {
    long last = lround(floor(axis->high / axis->step + 1e-9));
    for (long tick = lround(ceil(axis->low / axis->step - 1e-9)); tick <= last; tick++) {
        double value = axis->log ? pow(10, (double)tick) : (double)tick * axis->step;
        double pixel = axis_pixel(axis, value);
        if (across) {
            draw_rule(out, pixel, near, pixel, far, false);
            draw_text(out, pixel, near + 16, "text-anchor=\"middle\"", tick_label(value).text);
        } else {
            draw_rule(out, near, pixel, far, pixel, false);
            draw_text(out, near - 6, pixel + 4, "text-anchor=\"end\"", tick_label(value).text);
        }
    }
}

static void draw_x_axis(FILE *out, const struct plot *plot, const struct axis *x, double bottom,
                        double top) {
    draw_grid(out, x, true, bottom, top);
    draw_text(out, (x->from + x->to) / 2, bottom + 36, "text-anchor=\"middle\"", plot->x_label);
}

/* Returns the y below the legend. With a NULL `out` it only measures. */
static double draw_legend(FILE *out, const struct plot *plot, double y) {
    double x = MARGIN;
    for (size_t i = 0; i < plot->series_count; i++) {
        const struct plot_series *series = &plot->series[i];
        if (!series->name) continue;
        g_autofree char *name = text_printable(series->name);
        double width = 2 * SWATCH + 10 + CHARACTER * text_width(name);
        if (x > MARGIN && x + width > WIDTH) {
            x = MARGIN;
            y += LINE;
        }
        if (out) {
            fprintf(out, "<path d=\"M%.0f %.0fh%d\" stroke=\"%s\" stroke-width=\"%d\"%s/>\n", x,
                    y + 10, SWATCH, series_colour(plot, i), series->dashed ? 2 : SWATCH,
                    series->dashed ? " stroke-dasharray=\"5 2\"" : "");
            draw_text(out, x + SWATCH + 5, y + 14, "", name);
        }
        x += width;
    }
    return x > MARGIN ? y + LINE : y;
}

/* Opens the picture and draws its title and legend. Returns the y at which the body starts. */
static double draw_head(FILE *out, const struct plot *plot, double body_height) {
    double legend_top = plot->title ? 34 : 6;
    double top = draw_legend(NULL, plot, legend_top) + 12;
    double height = top + body_height + BELOW_AXIS;
    fprintf(out,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"plot\" role=\"img\" width=\"%d\" "
            "height=\"%.0f\" viewBox=\"0 0 %d %.0f\" font-family=\"system-ui,sans-serif\" "
            "font-size=\"12\" fill=\"#1f2328\">\n"
            "<style>@media(prefers-color-scheme:dark){.plot{fill:#e2e5e9}"
            ".plot .paper{fill:#16191d}}</style>\n"
            "<rect class=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
            WIDTH, height, WIDTH, height);
    draw_text(out, MARGIN, 24, "font-size=\"15\" font-weight=\"600\"", plot->title);
    draw_legend(out, plot, legend_top);
    return top;
}

/* The sum of the first `count` series at `index`. */
static double stacked(const struct plot *plot, size_t count, size_t index) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(plot->series[i].y[index])) sum += fmax(0, plot->series[i].y[index]);
    return sum;
}

static struct range stacked_range(const struct plot *plot) {
    struct range range = {0, 0};
    for (size_t i = 0; i < plot->count; i++)
        range_add(&range, stacked(plot, plot->series_count, i), false);
    return range;
}

static void draw_bar(FILE *out, const struct plot *plot, const struct axis *x, size_t index,
                     double y) {
    for (size_t i = 0; i < plot->series_count; i++) {
        double left = axis_pixel(x, stacked(plot, i, index));
        double right = axis_pixel(x, stacked(plot, i + 1, index));
        if (right == left) continue;
        g_autofree char *name = text_markup(plot->series[i].name ? plot->series[i].name : "");
        fprintf(out,
                "<rect x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" fill=\"%s\">"
                "<title>%s %g</title></rect>\n",
                left, y, right - left, BAR_HEIGHT, series_colour(plot, i), name,
                plot->series[i].y[index]);
    }
}

void plot_bars(FILE *out, const struct plot *plot) {
    g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);
    unsigned label_width = 0;
    for (size_t i = 0; i < plot->count; i++) {
        g_autofree char *printable = text_printable(plot->categories[i]);
        g_ptr_array_add(labels, text_fit(printable, LONGEST_LABEL));
        label_width = MAX(label_width, text_width(labels->pdata[i]));
    }
    double left = MARGIN + CHARACTER * label_width;
    double height = BAR_PITCH * (double)plot->count;
    struct axis x = widen_to_ticks(axis_over(stacked_range(plot), false, left, WIDTH - MARGIN));

    double top = draw_head(out, plot, height);
    draw_x_axis(out, plot, &x, top + height, top);
    for (size_t i = 0; i < plot->count; i++) {
        double y = top + BAR_PITCH * (double)i + 3;
        draw_text(out, left - 8, y + 13, "text-anchor=\"end\"", labels->pdata[i]);
        draw_bar(out, plot, &x, i, y);
    }
    fputs("</svg>\n", out);
}

struct frame {
    struct axis x, y;
};

static struct frame draw_frame(FILE *out, const struct plot *plot, struct range y_range) {
    struct range x_range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < plot->count; i++) range_add(&x_range, plot->x[i], plot->log_x);
    double top = draw_head(out, plot, CURVE_HEIGHT);
    double bottom = top + CURVE_HEIGHT;
    struct frame frame = {
        .x = axis_over(x_range, plot->log_x, CURVE_LEFT, WIDTH - MARGIN),
        .y = widen_to_ticks(axis_over(y_range, plot->log_y, bottom, top)),
    };
    if (plot->log_x) frame.x = widen_to_ticks(frame.x);
    draw_x_axis(out, plot, &frame.x, bottom, top);
    draw_grid(out, &frame.y, false, frame.x.from, frame.x.to);
    draw_text(out, -(top + bottom) / 2, 20, "text-anchor=\"middle\" transform=\"rotate(-90)\"",
              plot->y_label);
    return frame;
}

static void draw_marks_and_close(FILE *out, const struct plot *plot, const struct frame *frame) {
    for (size_t i = 0; i < plot->mark_count; i++) {
        double x = axis_pixel(&frame->x, plot->marks[i]);
        draw_rule(out, x, frame->y.from, x, frame->y.to, true);
    }
    fputs("</svg>\n", out);
}

static void draw_line(FILE *out, const struct plot *plot, const struct frame *frame, size_t index) {
    const struct plot_series *series = &plot->series[index];
    const char *colour = series_colour(plot, index);
    g_autoptr(GString) path = g_string_new(NULL);
    char command = 'M';
    for (size_t i = 0; i < plot->count; i++) {
        double x = axis_pixel(&frame->x, plot->x[i]);
        double y = axis_pixel(&frame->y, series->y[i]);
        if (!isfinite(x) || !isfinite(y)) {
            command = 'M';
            continue;
        }
        g_string_append_printf(path, "%c%.1f %.1f", command, x, y);
        command = 'L';
        if (plot->count <= MOST_DOTTED_POINTS && !series->dashed)
            fprintf(out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"3\" fill=\"%s\"/>\n", x, y, colour);
    }
    fprintf(out, "<path d=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"%s/>\n", path->str,
            colour, series->dashed ? " stroke-dasharray=\"6 4\"" : "");
}

void plot_lines(FILE *out, const struct plot *plot) {
    struct range range = plot->log_y ? (struct range){INFINITY, -INFINITY} : (struct range){0, 0};
    for (size_t series = 0; series < plot->series_count; series++)
        for (size_t i = 0; i < plot->count; i++)
            range_add(&range, plot->series[series].y[i], plot->log_y);
    struct frame frame = draw_frame(out, plot, range);
    for (size_t series = 0; series < plot->series_count; series++)
        draw_line(out, plot, &frame, series);
    draw_marks_and_close(out, plot, &frame);
}

void plot_areas(FILE *out, const struct plot *plot) {
    struct frame frame = draw_frame(out, plot, stacked_range(plot));
    /* The tallest first, each down to the axis, so that no seam shows between two. */
    for (size_t count = plot->series_count; count > 0 && plot->count > 0; count--) {
        fprintf(out, "<path fill=\"%s\" d=\"M%.1f %.1f", series_colour(plot, count - 1),
                axis_pixel(&frame.x, plot->x[0]), frame.y.from);
        for (size_t i = 0; i < plot->count; i++)
            fprintf(out, "L%.1f %.1f", axis_pixel(&frame.x, plot->x[i]),
                    axis_pixel(&frame.y, stacked(plot, count, i)));
        fprintf(out, "V%.1fZ\"/>\n", frame.y.from);
    }
    draw_marks_and_close(out, plot, &frame);
}
