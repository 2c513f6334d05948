/* The private L2s, their prefetchers, and DRAM's rows, against times worked out by hand. */
#include "sim/core/core.h"
#include "sim/uncore/hierarchy.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum {
    BASE = 0x20000000,
    LINE = CORE_LINE_BYTES,
    ROW = 4096,
    L2_BYTES = 64 << 10,
    L2_WAYS = 4,
    LLC_BYTES = 1 << 20,
    LLC_WAYS = 8,
    /* From a request to its reply. */
    L2_HIT = 4,
    LLC_HIT = 30,
    ROW_HIT = 200,
    ROW_MISS = 280,
    BANK_CYCLES = 150,
    LINE_CYCLES = 8, /* on the channel */
    PAUSE = 1000,    /* after which nothing is under way */
};

static const struct hierarchy_settings USUAL = {
    .frequency = 1000000000,
    .l2_size = L2_BYTES,
    .l2_ways = L2_WAYS,
    .l2_latency = L2_HIT + HIERARCHY_CORE_CYCLES,
    .llc_size = LLC_BYTES,
    .llc_ways = LLC_WAYS,
    .llc_banks = 4,
    .llc_latency = LLC_HIT + HIERARCHY_CORE_CYCLES,
    .dram_latency = ROW_MISS + HIERARCHY_CORE_CYCLES,
    .dram_banks = 16,
    .dram_bank_cycles = BANK_CYCLES,
    .dram_row_size = ROW,
    .dram_row_cycles = ROW_MISS - ROW_HIT,
    .dram_bandwidth = UINT64_C(1000000000) * LINE / LINE_CYCLES,
    .prefetch_distance = 32,
};

struct bench {
    struct hierarchy_settings settings;
    struct hierarchy *hierarchy;
    uint64_t now;
};

static int set_up(void **state) {
    struct bench *bench = *state = g_new0(struct bench, 1);
    bench->settings = USUAL;
    return 0;
}

static int tear_down(void **state) {
    hierarchy_destroy(((struct bench *)*state)->hierarchy);
    g_free(*state);
    return 0;
}

static void build(struct bench *bench) {
    struct error error;
    hierarchy_destroy(bench->hierarchy);
    bench->hierarchy = hierarchy_create(&bench->settings, &error);
    assert_non_null(bench->hierarchy);
}

/* A read that comes `gap` cycles after the one before. Its `ready` is from then on. */
static struct service read_after(struct bench *bench, unsigned gap, unsigned core, int64_t offset) {
    bench->now += gap;
    struct service service = hierarchy_read(bench->hierarchy, core, BASE + offset, bench->now);
    service.ready -= bench->now;
    return service;
}

static uint64_t time_read(struct bench *bench, unsigned core, int64_t offset) {
    return read_after(bench, PAUSE, core, offset).ready;
}

static uint64_t count(const struct bench *bench, enum sink_counter counter) {
    uint64_t counters[SINK_COUNTERS];
    hierarchy_read_counters(bench->hierarchy, 0, counters);
    return counters[counter];
}

/* Caches */

static void each_level_has_its_latency(void **state) {
    struct bench *bench = *state;
    build(bench);
    assert_int_equal(time_read(bench, 0, 0), ROW_MISS);
    const struct service early = read_after(bench, 100, 0, 0);
    assert_true(early.ready == ROW_MISS - 100 && early.from_dram);
    assert_int_equal(time_read(bench, 0, 0), L2_HIT);
    assert_int_equal(time_read(bench, 1, 0), LLC_HIT);
    for (int way = 1; way <= L2_WAYS; way++) time_read(bench, 0, way * L2_BYTES / L2_WAYS);
    assert_int_equal(time_read(bench, 0, 0), LLC_HIT);
    assert_int_equal(count(bench, COUNTER_L2_ACCESSES), L2_WAYS + 4);
    assert_int_equal(count(bench, COUNTER_L2_MISSES), L2_WAYS + 2);
}

static void a_writer_takes_the_line_from_other_l2s(void **state) {
    struct bench *bench = *state;
    build(bench);
    time_read(bench, 0, 0);
    time_read(bench, 1, 0);
    hierarchy_grant(bench->hierarchy, 1, BASE, false, bench->now);
    assert_int_equal(time_read(bench, 0, 0), L2_HIT);
    hierarchy_grant(bench->hierarchy, 1, BASE, true, bench->now);
    assert_int_equal(time_read(bench, 0, 0), LLC_HIT);

    hierarchy_write_back(bench->hierarchy, 1, BASE, bench->now);
    const struct service service = read_after(bench, PAUSE, 0, 0);
    assert_true(service.ready == LLC_HIT && service.from_peer && !service.from_dram);
    assert_int_equal(time_read(bench, 1, 0), L2_HIT);
    assert_false(read_after(bench, PAUSE, 2, 0).from_peer);
}

static void warming_fills_the_cores_own_l2(void **state) {
    struct bench *bench = *state;
    build(bench);
    hierarchy_warm_core(bench->hierarchy, 0, BASE, false);
    hierarchy_warm_core(bench->hierarchy, 1, BASE, true);
    assert_int_equal(time_read(bench, 1, 0), L2_HIT);
    assert_true(read_after(bench, PAUSE, 0, 0).from_peer);
}

/* The share of a cache's worth of lines that miss on their second lap. */
static double second_lap_misses(struct bench *bench, bool scatter) {
    bench->settings.l2_size = 0;
    bench->settings.scatter_pages = scatter;
    build(bench);
    for (int at = 0; at < LLC_BYTES; at += LINE) hierarchy_warm(bench->hierarchy, BASE + at, false);
    for (int at = 0; at < LLC_BYTES; at += LINE) time_read(bench, 0, at);
    return (double)count(bench, COUNTER_LLC_MISSES) * LINE / LLC_BYTES;
}

/* A page's set has about Poisson(8) others, and overflows with 8 or more: 55%, give or take 10. */
static void scattered_pages_overflow_some_sets(void **state) {
    assert_true(second_lap_misses(*state, false) == 0);
    assert_float_equal(second_lap_misses(*state, true), 0.55, 0.2);
}

/* The lines that the first reads after a long run of writes make DRAM write. `pause` counts the
 * instructions from one written line to the next. */
static uint64_t writes_in_a_burst(struct bench *bench, bool clean_early, unsigned pause) {
    enum { WRITTEN = 4 * LLC_BYTES };
    bench->settings.l2_size = 0;
    bench->settings.llc_clean_early = clean_early;
    build(bench);
    for (int at = 0; at < WRITTEN; at += LINE) {
        hierarchy_train(bench->hierarchy, 0, BASE + at, (uint64_t)pause * at / LINE);
        hierarchy_warm(bench->hierarchy, BASE + at, true);
    }
    for (int at = 0; at < LLC_BYTES / 2; at += LINE) read_after(bench, 1, 0, at);
    return count(bench, COUNTER_DRAM_WRITES);
}

static void old_lines_are_cleaned_only_while_dram_is_idle(void **state) {
    assert_int_equal(writes_in_a_burst(*state, false, 1), LLC_BYTES / 2 / LINE);
    assert_int_equal(writes_in_a_burst(*state, true, 1), 1); /* the first read finds it idle */
}

static void warming_leaves_only_a_fast_stream_dirty(void **state) {
    struct bench *bench = *state;
    const uint64_t reads = LLC_BYTES / 2 / LINE;
    bench->settings.prefetch = true;
    assert_in_range(writes_in_a_burst(bench, true, 8), reads, 2 * reads);
    assert_in_range(writes_in_a_burst(bench, true, 1000), 0, reads / 4);
}

/* DRAM */

static void an_open_row_is_quicker(void **state) {
    struct bench *bench = *state;
    bench->settings.dram_banks = 1;
    build(bench);
    assert_int_equal(time_read(bench, 0, 0), ROW_MISS);
    assert_int_equal(time_read(bench, 0, ROW - LINE), ROW_HIT);
    assert_int_equal(time_read(bench, 0, ROW), ROW_MISS);
    assert_int_equal(time_read(bench, 0, LINE), ROW_MISS);
    assert_int_equal(count(bench, COUNTER_DRAM_ACTIVATIONS), 3);
}

static void a_row_is_served_whole_before_it_closes(void **state) {
    struct bench *bench = *state;
    bench->settings.dram_banks = 1;
    build(bench);
    assert_int_equal(time_read(bench, 0, 0), ROW_MISS);
    assert_int_equal(read_after(bench, 10, 0, ROW).ready, BANK_CYCLES + ROW_MISS - 10);
    assert_int_equal(read_after(bench, 10, 0, LINE).ready, ROW_MISS - 20);
    assert_int_equal(read_after(bench, 10, 0, ROW + LINE).ready, BANK_CYCLES + ROW_MISS - 30);
    assert_int_equal(count(bench, COUNTER_DRAM_ACTIVATIONS), 2);
}

/* Prefetching */

enum { STEPS = 400, TRAINED = 150, STEP_CYCLES = 20, FAR = 100 * ROW * LINE + 3 * LINE };

/* The last step to miss, of `streams` that take turns. */
static int last_miss(struct bench *bench, int streams, int stride) {
    bench->settings.prefetch = true;
    build(bench);
    int last = 0;
    for (int step = 0; step < STEPS; step++) {
        const int64_t offset = (int64_t)(step % streams) * FAR + (int64_t)step / streams * stride;
        if (read_after(bench, STEP_CYCLES, 0, offset & -LINE).from_dram) last = step;
    }
    return last;
}

static void regular_strides_stop_missing(void **state) {
    static const int strides[] = {LINE, -LINE, 96, 2 * LINE, 200, -5 * LINE, 1000};
    for (size_t i = 0; i < G_N_ELEMENTS(strides); i++)
        assert_in_range(last_miss(*state, 1, strides[i]), 2, TRAINED);
    assert_in_range(last_miss(*state, 4, LINE), 2, TRAINED);
    ((struct bench *)*state)->settings.l2_size = 0;
    assert_in_range(last_miss(*state, 1, LINE), 2, TRAINED);
}

static void random_lines_are_left_alone(void **state) {
    struct bench *bench = *state;
    bench->settings.prefetch = true;
    build(bench);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 10000; i++)
        read_after(bench, STEP_CYCLES, 0, (int64_t)g_rand_int_range(random, 0, 1 << 16) * LINE);
    assert_in_range(count(bench, COUNTER_L2_PREFETCHES), 0, 10);
}

/* At full distance, a run of four lines would be followed by four that nobody wants. */
static void short_runs_shorten_the_distance(void **state) {
    enum { RUNS = 2000 };
    struct bench *bench = *state;
    bench->settings.prefetch = true;
    build(bench);
    for (int run = 0; run < RUNS; run++)
        for (int line = 0; line < 4; line++)
            read_after(bench, STEP_CYCLES, 0, (int64_t)run * run * ROW + (int64_t)line * LINE);
    const uint64_t wasted =
        count(bench, COUNTER_L2_PREFETCHES) - count(bench, COUNTER_L2_PREFETCHES_USED);
    assert_in_range(wasted, RUNS, 2 * RUNS);
}

static void a_saturated_channel_gets_no_prefetches(void **state) {
    struct bench *bench = *state;
    bench->settings.prefetch = true;
    build(bench);
    for (int i = 0; i < 100; i++) read_after(bench, 0, 1, FAR + (int64_t)i * i * ROW);
    for (int i = 0; i < 20; i++) read_after(bench, 1, 0, (int64_t)i * LINE);
    assert_int_equal(count(bench, COUNTER_L2_PREFETCHES), 0);
    read_after(bench, PAUSE, 0, (int64_t)20 * LINE);
    assert_int_not_equal(count(bench, COUNTER_L2_PREFETCHES), 0);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_level_has_its_latency),
        TEST(a_writer_takes_the_line_from_other_l2s),
        TEST(warming_fills_the_cores_own_l2),
        TEST(scattered_pages_overflow_some_sets),
        TEST(old_lines_are_cleaned_only_while_dram_is_idle),
        TEST(warming_leaves_only_a_fast_stream_dirty),
        TEST(an_open_row_is_quicker),
        TEST(a_row_is_served_whole_before_it_closes),
        TEST(regular_strides_stop_missing),
        TEST(random_lines_are_left_alone),
        TEST(short_runs_shorten_the_distance),
        TEST(a_saturated_channel_gets_no_prefetches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
