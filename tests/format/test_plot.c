#include "tea/format/plot.h"
#include "tests/format/capture.h"

#include <math.h>

/* Checks that the picture is well-formed XML with finite coordinates. */
static char *draw(void (*kind)(FILE *, const struct plot *), const struct plot *plot) {
    struct capture capture;
    kind(capture_begin(&capture, 80)->out, plot);
    char *svg = capture_end(&capture);
    static const GMarkupParser ignore = {0};
    g_autoptr(GMarkupParseContext) parser = g_markup_parse_context_new(&ignore, 0, NULL, NULL);
    assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL));
    assert_true(g_markup_parse_context_end_parse(parser, NULL));
    assert_false(g_regex_match_simple("nan|inf", svg, 0, 0));
    return svg;
}

static void bars_are_stacked_in_proportion(void **state) {
    (void)state;
    const struct plot_series series[] = {{.name = "<a>", .y = (double[]){25}},
                                         {.name = "b", .y = (double[]){75}}};
    const struct plot plot = {.title = "</svg>",
                              .series = series,
                              .series_count = 2,
                              .count = 1,
                              .categories = (const char *[]){"\"&\"&\"&\"&"}};
    g_autofree char *svg = draw(plot_bars, &plot);
    /* The axis runs from 80 to 696. */
    assert_true(g_regex_match_simple("x=\"80.0\" [^>]*width=\"154.0\"", svg, 0, 0));
    assert_true(g_regex_match_simple("x=\"234.0\" [^>]*width=\"462.0\"", svg, 0, 0));
}

static void a_logarithmic_line_is_straight_for_a_power(void **state) {
    (void)state;
    const struct plot_series series = {.y = (double[]){1, 100, 10000, NAN}};
    const struct plot plot = {.series = &series,
                              .series_count = 1,
                              .count = 4,
                              .x = (double[]){1, 10, 100, 1000},
                              .log_x = true,
                              .log_y = true};
    g_autofree char *svg = draw(plot_lines, &plot);
    assert_contains(svg, "d=\"M72.0 278.0L280.0 148.0L488.0 18.0\"");
}

static void empty_and_flat_data_still_draw(void **state) {
    (void)state;
    const struct plot_series series = {.name = "flat", .y = (double[]){0, NAN}, .dashed = true};
    for (size_t count = 0; count <= 2; count++) {
        struct plot plot = {.series = &series,
                            .series_count = 1,
                            .count = count,
                            .x = (double[]){5, 5},
                            .categories = (const char *[]){"a", "b"},
                            .marks = (double[]){5},
                            .mark_count = 1};
        g_free(draw(plot_bars, &plot));
        g_free(draw(plot_areas, &plot));
        g_free(draw(plot_lines, &plot));
        plot.log_y = true;
        g_free(draw(plot_lines, &plot));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bars_are_stacked_in_proportion),
        cmocka_unit_test(a_logarithmic_line_is_straight_for_a_power),
        cmocka_unit_test(empty_and_flat_data_still_draw),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
