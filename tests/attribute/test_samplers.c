/* When samples fall, and what TEA and each baseline make of them. */
#include "tests/attribute/trace_script.h"

#include <math.h>

static void tea_reads_its_port_alone(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    const struct trace_record records[] = {
        {.repeat = 4, .tea.state = TEA_STALLED},
        {.repeat = 1,
         .commits = 1,
         .commit = {{A, NOP, .signature = ST_L1}},
         .tea.signatures = {DR_SQ}},
        {.repeat = 2, .tea = {.state = TEA_FLUSHED, .flusher_signature = FL_MB}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(records); i++)
        script->sink->record(script->sink, 0, &records[i]);
    const struct profile *profile = script_finish(script, A + 4);
    assert_exactly(weight_at(profile, SOURCE_GOLDEN, A, ST_L1), 5);
    assert_exactly(weight_at(profile, SOURCE_GOLDEN, A + 4, 0), 2);
    assert_exactly(weight_at(profile, SOURCE_TEA, A, DR_SQ), 5);
    assert_exactly(weight_at(profile, SOURCE_TEA, A, FL_MB), 2);
}

static void each_period_takes_its_last_cycle(void **state) {
    (void)state;
    g_autoptr(script_t) script =
        script_start((struct recorder_options){.periods = {10, 7}, .period_count = 2});
    script_stall(script, 38);
    script_commit(script, A, NOP, ST_L1); /* cycles 0 to 38 */
    script_commit(script, A + 4, NOP, 0); /* 39 */
    script_commit(script, A + 8, NOP, 0);
    const struct profile *profile = script_finish(script, A + 12);
    assert_exactly(weight_at(profile, SOURCE_TEA, A, ST_L1), 3);
    assert_exactly(weight_at(profile, SOURCE_TEA, A + 4, 0), 1);
    assert_int_equal(profile_find_sampler(profile, SOURCE_TEA, 10)->samples, 4);

    const struct profile_sampler *seventh = profile_find_sampler(profile, SOURCE_TEA, 7);
    assert_int_equal(seventh->samples, 5);
    assert_int_equal(seventh->row_count, 1);
    assert_exactly(profile_row_cycles(profile, seventh->rows), 41); /* scaled to the run */
}

static void nci_neither_splits_nor_knows_of_flushes(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    script_record(script, (struct trace_record){.commits = 2,
                                                .commit = {{A, NOP, .signature = 0},
                                                           {A + 4, NOP, .signature = FL_MB}}});
    script_empty(script, 10);
    script_commit(script, A + 64, NOP, DR_L1);
    const struct profile *profile = script_finish(script, A + 68);
    assert_exactly(weight_at(profile, SOURCE_NCI, A, 0), 1);
    assert_exactly(weight_at(profile, SOURCE_NCI, A + 4, FL_MB), 0);
    assert_exactly(weight_at(profile, SOURCE_NCI, A + 64, DR_L1), 11);
}

static void tags_follow_the_next_dispatch(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    script_record(script, (struct trace_record){.rob_empty = true, .dispatched = 2}); /* tags A */
    script_stall(script, 20);
    script_record(script, (struct trace_record){.dispatched = 1}); /* tags A + 8, with 21 */
    script_record(script, (struct trace_record){.dispatched = 2}); /* tags one to be squashed */
    script_record(script, (struct trace_record){.squashed = 2});
    script_record(script, (struct trace_record){
                              .commits = 3,
                              .commit = {{A, NOP, .signature = ST_L1},
                                         {A + 4, NOP, .signature = 0},
                                         {A + 8, NOP, .signature = DR_L1 | DR_SQ | FL_EX}}});
    const struct profile *profile = script_finish(script, A + 12);
    assert_exactly(weight_at(profile, SOURCE_IBS, A + 8, DR_L1), 21);
    assert_exactly(weight_at(profile, SOURCE_RIS, A + 8, DR_L1 | DR_SQ), 21);
    assert_exactly(weight_at(profile, SOURCE_SPE, A + 8, FL_EX), 21);
    for (enum profile_source source = SOURCE_IBS; source <= SOURCE_RIS; source++) {
        assert_exactly(weight_at(profile, source, A, ST_L1), 1);
        assert_exactly(weight_at(profile, source, A + 12, 0), 2); /* never dispatched */
        assert_int_equal(profile_find_sampler(profile, source, 0)->row_count, 3);
    }
}

/* The share of TEA's samples that go to the first instruction of a loop of ten cycles. */
static double share_of_first(bool jitter) {
    enum { TURNS = 4000 };
    g_autoptr(script_t) script =
        script_start((struct recorder_options){.periods = {10}, .jitter = jitter});
    for (unsigned turn = 0; turn < TURNS; turn++) {
        script_stall(script, 2);
        script_commit(script, A, NOP, 0);
        script_stall(script, 6);
        script_commit(script, A + 4, NOP, 0);
    }
    const struct profile *profile = script_finish(script, A);
    assert_int_equal(profile->samplers[SOURCE_TEA].samples, TURNS);
    return weight_at(profile, SOURCE_TEA, A, 0) / TURNS;
}

static void jitter_breaks_a_lock_and_repeats(void **state) {
    (void)state;
    assert_exactly(share_of_first(false), 0);
    const double share = share_of_first(true);
    assert_true(fabs(share - 0.3) < 0.025); /* 3.5 standard deviations */
    assert_exactly(share_of_first(true), share);
}

static struct script *random_run(bool jump) {
    struct script *script = script_start((struct recorder_options){
        .periods = {13, 1}, .period_count = 2, .jitter = true, .region = "a"});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned turn = 0; turn < 300; turn++) {
        static const struct trace_commit steps[] = {{MAIN, CALL, .signature = 0},
                                                    {A, NOP, .signature = 0},
                                                    {A + 4, RETURN, .signature = 0},
                                                    {MAIN + 4, NOP, .signature = 0}};
        for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
            const struct trace_record wait = {.repeat = g_rand_int_range(random, 1, 200),
                                              .rob_empty = g_rand_boolean(random)};
            for (uint64_t n = 0; n < (jump ? 1 : wait.repeat); n++) {
                script_record(script,
                              jump ? wait : (struct trace_record){.rob_empty = wait.rob_empty});
            }
            script_commit(script, steps[i].pc, steps[i].bits,
                          g_rand_int_range(random, 0, SIGNATURES));
        }
    }
    script_finish(script, MAIN);
    return script;
}

static void assert_same_rows(const struct profile_sampler *a, const struct profile_sampler *b) {
    assert_int_equal(a->row_count, b->row_count);
    for (size_t i = 0; i < a->row_count; i++) {
        const struct profile_row *row = &a->rows[i], *other = b->rows, *end = other + b->row_count;
        while (other < end &&
               (other->instruction != row->instruction || other->signature != row->signature))
            other++;
        assert_true(other < end);
        assert_int_equal(row->weight, other->weight);
    }
}

static void jumping_changes_nothing(void **state) {
    (void)state;
    g_autoptr(script_t) stepped = random_run(false);
    g_autoptr(script_t) jumped = random_run(true);
    const struct profile *a = stepped->profile, *b = jumped->profile;
    for (size_t i = 0; i < a->sampler_count; i++)
        assert_same_rows(&a->samplers[i], &b->samplers[i]);
    assert_same_rows(&a->samplers[0], profile_find_sampler(a, SOURCE_TEA, 1));
    assert_in_range(a->slice_count, 128, 256);
    assert_int_equal(a->slice_count, b->slice_count);
    for (size_t i = 0; i < a->slice_count; i++) {
        assert_int_equal(b->slices[i].counters[COUNTER_NO_RETIRE],
                         a->slices[i].cycles - a->slices[i].instructions);
    }
    assert_int_equal(a->slice_part_count, b->slice_part_count);
    assert_memory_equal(a->slice_parts, b->slice_parts,
                        a->slice_part_count * sizeof *a->slice_parts);
    assert_int_equal(a->fold_sample_count, b->fold_sample_count);
    for (size_t i = 0; i < a->fold_sample_count; i++) {
        assert_memory_equal(&a->fold_samples[i].since_entry, &b->fold_samples[i].since_entry,
                            sizeof(struct profile_progress));
    }
    assert_int_equal(a->curve_point_count, b->curve_point_count);
    assert_memory_equal(a->curve_points, b->curve_points,
                        a->curve_point_count * sizeof *a->curve_points);
}

static void windows_estimate_the_run(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    static const uint64_t stalls[] = {7, 9, 11};
    for (size_t i = 0; i < G_N_ELEMENTS(stalls); i++) {
        script->sink->open_window(script->sink, 0);
        script_stall(script, stalls[i]);
        script_commit(script, A, NOP, 0);
        script->sink->close_window(script->sink, 0, A);
    }
    script->run.represented_instructions = 300;
    const struct profile *profile = script_finish(script, A);
    assert_true(profile->estimated);
    assert_exactly(profile->cycles, 3000);
    assert_exactly(profile->executed, 300);
    /* 8, 10 and 12 cycles an instruction: t(2) = 4.303, s = 2, and 1% of the run was seen. */
    assert_float_equal(profile->cycles_margin, 300 * 4.303 * 2 / sqrt(3) * sqrt(0.99), 0.01);
}

static void many_windows_merge(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    for (unsigned i = 0; i < 5000; i++) {
        script->sink->open_window(script->sink, 0);
        script_commit(script, A, NOP, 0);
        script->sink->close_window(script->sink, 0, A);
    }
    script->run.represented_instructions = 50000;
    const struct profile *profile = script_finish(script, A);
    assert_int_equal(profile->window_count, 1250);
    for (size_t i = 0; i < profile->window_count; i++)
        assert_int_equal(profile->windows[i].cycles, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tea_reads_its_port_alone),
        cmocka_unit_test(each_period_takes_its_last_cycle),
        cmocka_unit_test(nci_neither_splits_nor_knows_of_flushes),
        cmocka_unit_test(tags_follow_the_next_dispatch),
        cmocka_unit_test(jitter_breaks_a_lock_and_repeats),
        cmocka_unit_test(jumping_changes_nothing),
        cmocka_unit_test(windows_estimate_the_run),
        cmocka_unit_test(many_windows_merge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
