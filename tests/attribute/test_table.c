/* Each row of the attribution table, on traces worked out by hand. */
#include "tests/attribute/trace_script.h"

/* TEA samples every cycle here, so it must say the same as golden. */
static void expect(const struct profile *profile, uint64_t address, unsigned signature,
                   double cycles) {
    assert_exactly(weight_at(profile, SOURCE_GOLDEN, address, signature), cycles);
    assert_exactly(weight_at(profile, SOURCE_TEA, address, signature), cycles);
}

static struct script *start(void) {
    return script_start((struct recorder_options){0});
}

static void compute_splits_a_cycle_evenly(void **state) {
    (void)state;
    for (unsigned n = 1; n <= TRACE_MAX_WIDTH; n++) {
        g_autoptr(script_t) script = start();
        struct trace_record record = {.commits = n};
        for (uint64_t i = 0; i < n; i++) {
            record.commit[i] = (struct trace_commit){A + 4 * i, NOP, .signature = i % 2 * ST_L1};
        }
        script_record(script, record);
        const struct profile *profile = script_finish(script, A + 4 * n);
        for (uint64_t i = 0; i < n; i++) expect(profile, A + 4 * i, i % 2 * ST_L1, 1.0 / n);
        assert_exactly(state_cycles(profile, TEA_COMPUTE), 1);
        assert_exactly(profile->executed, n);
    }
}

static void a_stall_goes_to_the_next_to_commit(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_commit(script, A, NOP, 0);
    script_stall(script, 150);
    script_record(script,
                  (struct trace_record){.commits = 2,
                                        .commit = {{A + 4, NOP, .signature = ST_L1 | ST_LLC},
                                                   {A + 8, NOP, .signature = ST_L1}}});
    const struct profile *profile = script_finish(script, A + 12);
    expect(profile, A, 0, 1);
    expect(profile, A + 4, ST_L1 | ST_LLC, 150.5);
    expect(profile, A + 8, ST_L1, 0.5); /* its miss was hidden */
    assert_exactly(state_cycles(profile, TEA_STALLED), 150);
}

static void a_flush_goes_to_the_flusher(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_commit(script, A, NOP, FL_MB);
    script_empty(script, 30); /* the target's I-cache miss too */
    script_stall(script, 2);
    script_commit(script, A + 64, NOP, DR_L1);
    const struct profile *profile = script_finish(script, A + 68);
    expect(profile, A, FL_MB, 31);
    expect(profile, A + 64, DR_L1, 3);
    assert_exactly(state_cycles(profile, TEA_FLUSHED), 30);
    assert_exactly(state_cycles(profile, TEA_DRAINED), 0);
}

static void a_misprediction_behind_a_miss_is_nearly_free(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_stall(script, 100);
    script_record(script, (struct trace_record){.commits = 3,
                                                .commit = {{A, NOP, .signature = ST_L1},
                                                           {A + 4, NOP, .signature = FL_MB},
                                                           {A + 64, NOP, .signature = 0}}});
    script_empty(script, 5); /* the branch was not the last to commit */
    script_commit(script, A + 68, NOP, 0);
    const struct profile *profile = script_finish(script, A + 72);
    expect(profile, A + 4, FL_MB, 1.0 / 3);
    expect(profile, A + 68, 0, 6);
}

static void a_drain_goes_to_the_next_to_commit(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_commit(script, A, NOP, 0);
    script_empty(script, 25);
    script_stall(script, 3);
    script_commit(script, A + 4, NOP, DR_L1);
    const struct profile *profile = script_finish(script, A + 8);
    expect(profile, A, 0, 1);
    expect(profile, A + 4, DR_L1, 29);
    assert_exactly(state_cycles(profile, TEA_DRAINED), 25);
    assert_exactly(state_cycles(profile, TEA_STALLED), 3);
}

static void a_memory_order_flush_drains_even_after_a_misprediction(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_commit(script, A, NOP, FL_MB);
    script_record(script, (struct trace_record){.rob_empty = true, .dispatched = 4});
    script_record(script, (struct trace_record){.squashed = 4});
    script_empty(script, 7);
    script_commit(script, A + 64, NOP, FL_MO);
    const struct profile *profile = script_finish(script, A + 68);
    expect(profile, A, FL_MB, 2);
    expect(profile, A + 64, FL_MO, 9);
    assert_int_equal(row_at(profile, A + 64)->squashed, 4);
    assert_exactly(state_cycles(profile, TEA_DRAINED), 7);
}

static void a_trap_takes_its_wait_its_cycle_and_the_flush(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_stall(script, 40);
    script_trap(script, A, NOP); /* a page fault, then the retry */
    script_empty(script, 9);
    script_commit(script, A, NOP, ST_L1);
    script_trap(script, A + 4, ECALL);
    script_empty(script, 5);
    const struct profile *profile = script_finish(script, A + 8);
    expect(profile, A, FL_EX, 50);
    expect(profile, A, ST_L1, 1);
    expect(profile, A + 4, FL_EX, 6);
    assert_int_equal(row_at(profile, A + 4)->count, 1);
    assert_exactly(profile->executed, 2);
}

static void an_interrupt_is_a_trap_of_the_resume_address(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_commit(script, A, NOP, 0);
    script_empty(script, 2);
    script_record(script, (struct trace_record){.commits = 1,
                                                .trap = true,
                                                .interrupt = true,
                                                .rob_empty = true,
                                                .commit = {{A + 4, ECALL, .signature = FL_EX}}});
    script_empty(script, 4);
    const struct profile *profile = script_finish(script, A + 4);
    expect(profile, A + 4, FL_EX, 7);
    assert_exactly(profile->executed, 1);
}

static void a_change_of_thread_settles_what_waits(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    struct sink *sink = script->sink;
    script_stall(script, 11);
    sink->suspend(sink, 0, A);
    sink->idle(sink, 0, 1000);
    sink->resume(sink, 0, (struct sink_thread){0, 2}, STACK_TOP);
    script_trap(script, B, ECALL);
    sink->suspend(sink, 0, B + 4);
    sink->resume(sink, 0, (struct sink_thread){0, 1}, STACK_TOP);
    script_empty(script, 6); /* not the other thread's flush */
    script_commit(script, A, NOP, DR_L1);
    const struct profile *profile = script_finish(script, A + 4);
    expect(profile, A, 0, 11);
    expect(profile, 0, 0, 1000);
    expect(profile, B, FL_EX, 1);
    expect(profile, A, DR_L1, 7);
    assert_path(profile, 0, "[idle]");
    assert_string_equal(profile->threads[row_at(profile, 0)->thread].name, "[idle]");
    assert_int_equal(profile->threads[row_at(profile, B)->thread].id, 2);
}

static void only_windows_count(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    struct sink *sink = script->sink;
    script_commit(script, MAIN, NOP, 0);
    script_stall(script, 3);
    sink->close_window(sink, 0, MAIN + 4);
    script_stall(script, 500);
    script_commit(script, MAIN + 4, CALL, ST_L1);
    sink->open_window(sink, 0);
    script_stall(script, 2);
    script_commit(script, A, NOP, 0);
    const struct profile *profile = script_finish(script, A + 4);
    expect(profile, MAIN + 4, 0, 3);
    expect(profile, A, 0, 3);
    assert_path(profile, A, "main;a");
    assert_exactly(profile->cycles, 7);
    assert_int_equal(profile->totals[0].counters[COUNTER_NO_RETIRE], 5);
}

static void squashed_work_is_blamed_on_its_cause(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    script_record(script, (struct trace_record){.rob_empty = true, .dispatched = 4});
    script_record(script, (struct trace_record){.dispatched = 4});
    script_record(script, (struct trace_record){.squashed = 2}); /* by a branch on the wrong path */
    script_record(script, (struct trace_record){.squashed = 4, .dispatched = 3});
    script_commit(script, A, NOP, 0);
    script_commit(script, A + 4, NOP, FL_MB);
    script_record(script, (struct trace_record){.commits = 1,
                                                .trap = true,
                                                .squashed = 2,
                                                .commit = {{A + 64, ECALL, .signature = FL_EX}}});
    const struct profile *profile = script_finish(script, A + 68);
    assert_int_equal(row_at(profile, A)->squashed, 0);
    assert_int_equal(row_at(profile, A + 4)->squashed, 6);
    assert_int_equal(row_at(profile, A + 64)->squashed, 2);
}

static void contention_is_part_of_the_wait(void **state) {
    (void)state;
    g_autoptr(script_t) script = start();
    struct sink *sink = script->sink;
    script_stall(script, 100);
    sink->contention(sink, 0, CONTENTION_QUEUEING, 90, 0);
    sink->contention(sink, 0, CONTENTION_COHERENCE, 30, COUNTERS_VARIABLE + 64);
    script_commit(script, A, NOP, ST_L1);
    sink->contention(sink, 0, CONTENTION_EVICTION, 50, 0); /* which delayed nothing */
    script_commit(script, A + 4, NOP, ST_L1);
    const struct profile *profile = script_finish(script, A + 8);
    assert_int_equal(row_at(profile, A)->contention[CONTENTION_COHERENCE], 30);
    assert_int_equal(row_at(profile, A)->contention[CONTENTION_QUEUEING], 70);
    assert_int_equal(row_at(profile, A + 4)->contention[CONTENTION_EVICTION], 0);
    assert_int_equal(profile->conflict_count, 1);
    assert_string_equal(profile->conflicts[0].symbol, "counters+0x40");
    assert_int_equal(profile->conflicts[0].instruction, row_at(profile, A)->instruction);
    assert_int_equal(profile->conflicts[0].cycles, 30);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compute_splits_a_cycle_evenly),
        cmocka_unit_test(a_stall_goes_to_the_next_to_commit),
        cmocka_unit_test(a_flush_goes_to_the_flusher),
        cmocka_unit_test(a_misprediction_behind_a_miss_is_nearly_free),
        cmocka_unit_test(a_drain_goes_to_the_next_to_commit),
        cmocka_unit_test(a_memory_order_flush_drains_even_after_a_misprediction),
        cmocka_unit_test(a_trap_takes_its_wait_its_cycle_and_the_flush),
        cmocka_unit_test(an_interrupt_is_a_trap_of_the_resume_address),
        cmocka_unit_test(a_change_of_thread_settles_what_waits),
        cmocka_unit_test(only_windows_count),
        cmocka_unit_test(squashed_work_is_blamed_on_its_cause),
        cmocka_unit_test(contention_is_part_of_the_wait),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
