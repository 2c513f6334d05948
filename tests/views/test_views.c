#include "tea/export/export.h"
#include "tea/format/text.h"
#include "tea/page/page.h"
#include "tea/views/annotate.h"
#include "tea/views/closing.h"
#include "tea/views/compare.h"
#include "tea/views/diff.h"
#include "tea/views/report.h"
#include "tea/views/stat.h"
#include "tests/views/example.h"

enum view {
    CLOSING,
    REPORT,
    COMPARE,
    ANNOTATE,
    STAT,
    DIFF,
    TEXT_VIEWS,
    PAGE = TEXT_VIEWS,
    CALLGRIND,
    TRACE,
    FOLDED,
    PPROF,
    VIEWS
};

static char *show(struct profile *profile, enum view view, enum table_format format,
                  enum grouping by) {
    struct scope scope = example_scope(profile);
    const struct profile_sampler *golden = profile->samplers, *tea = golden + TEA_SAMPLER;
    struct capture capture;
    const struct terminal *terminal = capture_begin(&capture, 80);
    struct difference difference;
    assert_true(difference_of(&difference, &scope, &scope, NULL, NULL));
    const unsigned events = DRAM;
    switch (view) {
    case CLOSING: closing_print(terminal, profile, "my run.tea"); break;
    case REPORT:
        report_print(terminal, format, &scope,
                     (struct breakdown_query){.by = by, .sampler = golden}, 9);
        break;
    case COMPARE:
        compare_print(terminal, format, &scope, &(struct comparison){tea, 9, &events, 1});
        break;
    case ANNOTATE:
        annotate_print(terminal, format, &scope, &(struct annotation){.sampler = golden});
        break;
    case STAT: stat_print(terminal, format, &scope); break;
    case DIFF: diff_print(terminal, format, &difference, 9); break;
    case PAGE: page_write(terminal->out, &scope, tea); break;
    case CALLGRIND: export_callgrind(terminal->out, &scope, golden); break;
    case TRACE: export_trace(terminal->out, &scope, golden); break;
    case FOLDED: export_folded(terminal->out, &scope, golden); break;
    default: export_pprof(terminal->out, &scope, golden); break;
    }
    difference_clear(&difference);
    return capture_end(&capture);
}

static char *show_text(struct profile *profile, enum view view) {
    return show(profile, view, TABLE_TEXT, BY_INSTRUCTION);
}

static void the_closing_view_draws_golden_above_tea(void **state) {
    /* A full bar is TEA's 600 cycles, in 20 columns. */
    g_autofree char *text = show_text(*state, CLOSING);
    assert_contains(text, "a.out: 1,000 cycles, 100 instructions, IPC 0.10\n");
    assert_contains(text,
                    "ld a5, 0(a5)             golden  52.0%  =MMMMMMMMMMMMMMMM     ST-L1+ST-LLC\n"
                    "  walk(int), a.cpp:5     TEA     60.0%  MMMMMMMMMMMMMMMMMMMM\n");
    assert_contains(text, "  MMM ST-LLC  missed every cache, went to DRAM\n");
    assert_contains(text, "TEA's error is 22.0% from 10 samples");
    assert_contains(text, "teasim report 'my run.tea'\n");
    assert_null(strstr(text, "locked on"));
}

static void an_error_beyond_chance_suggests_jitter(void **state) {
    ((struct profile *)*state)->samplers[TEA_SAMPLER].samples = 1000;
    g_autofree char *closing = show_text(*state, CLOSING);
    g_autofree char *compare = show_text(*state, COMPARE);
    assert_contains(closing, "--jitter");
    assert_contains(compare, "--jitter");
}

static void untracked_events_count_as_error(void **state) {
    /* TEA's 100 cycles of DR-SQ become Base, which matches only a golden reduced likewise; so do
     * 60 of its cycles on the branch. */
    g_autofree char *json = show(*state, COMPARE, TABLE_JSON, BY_INSTRUCTION);
    assert_contains(json, "\"instruction\":0.32,\"function\":0.28,\"own_events\":0.16}");
}

static void folded_stacks_have_inlined_frames_and_events(void **state) {
    g_autofree char *text = show_text(*state, FOLDED);
    assert_contains(
        text,
        "_start;main;walk(int);std::vector<int>::operator[](unsigned long);[ST-L1+ST-LLC] 500\n");
    assert_contains(text, "_start;main;sort.isra.0;sort.isra.0 90\n");
}

static void every_view_says_what_is_incomplete_or_estimated(void **state) {
    struct profile *profile = *state;
    profile->run.ending = ENDING_LIMIT;
    profile->run.reason = "it reached the limit";
    profile->run.represented_instructions = 1000;
    for (enum view view = 0; view < FOLDED; view++) {
        g_autofree char *text = show_text(profile, view);
        assert_contains(text, "incomplete: it reached the limit");
        assert_contains(text, "estimates from 10.0% of the run");
    }
    g_autofree char *json = show(profile, REPORT, TABLE_JSON, BY_OBJECT);
    assert_contains(json, "\"complete\":false,\n\"estimated\":true,\n\"cycles\":10000,");
    assert_contains(json, "{\"object\":\"libc.so.6\",\"count\":560,\"cycles\":2000,");
}

static void assert_fits(const char *text) {
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (text_width(*line) > 80) fail_msg("too wide: %s", *line);
}

static void long_names_fit_80_columns(void **state) {
    struct profile *profile = *state;
    g_autofree char *name = g_strnfill(300, 'x');
    profile->functions[WALK].name = profile->lines[0].text = profile->files[0].path = name;
    profile->run.program = profile->run.command = profile->objects[0].name = name;
    profile->run.represented_instructions = 100000000;
    example_row(profile, LOAD)->contention[CONTENTION_QUEUEING] = 100;
    profile->run.cores = 2;
    for (enum view view = 0; view < TEXT_VIEWS; view++) {
        for (enum grouping by = 0; by <= BY_CORE; by++) {
            g_autofree char *text = show(profile, view, TABLE_TEXT, by);
            assert_fits(text);
        }
    }
}

static void a_run_of_no_cycles_has_every_view(void **state) {
    struct profile *profile = *state;
    profile->row_count = profile->total_count = profile->state_count = 0;
    profile->slice_count = profile->slice_part_count = profile->samplers[TEA_SAMPLER].samples = 0;
    for (enum view view = 0; view < VIEWS; view++) {
        for (enum table_format format = 0; format <= TABLE_JSON; format++) {
            g_autofree char *text = show(profile, view, format, BY_LINE);
            if (view != PPROF) assert_false(g_regex_match_simple("\\b(nan|inf)\\b", text, 0, 0));
        }
    }
}

static void a_difference_matches_clones_and_follows_callees(void **state) {
    struct profile *changed = example_create();
    changed->functions[SORT].name = changed->functions[SORT].symbol = "sort.constprop.3";
    changed->settings[0].value = "1MiB";
    example_row(changed, STORE)->weight = 300 * PROFILE_CYCLE;
    struct scope old = example_scope(*state), new = example_scope(changed);
    struct difference difference;
    assert_true(difference_of(&difference, &old, &new, "sort", NULL));
    assert_near(change_growth(&difference.total), 100 / 400.0);
    assert_int_equal(difference.changes->len, 2);
    assert_string_equal(((struct change *)difference.changes->pdata[0])->function, "memcpy");
    assert_text(difference_mismatch(*state, changed), "llc.size was 2MiB and is 1MiB");
    difference_clear(&difference);
    profile_free(changed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        example_test(the_closing_view_draws_golden_above_tea),
        example_test(an_error_beyond_chance_suggests_jitter),
        example_test(untracked_events_count_as_error),
        example_test(folded_stacks_have_inlined_frames_and_events),
        example_test(every_view_says_what_is_incomplete_or_estimated),
        example_test(long_names_fit_80_columns),
        example_test(a_run_of_no_cycles_has_every_view),
        example_test(a_difference_matches_clones_and_follows_callees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
