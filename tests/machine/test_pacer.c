/* The choice between one host thread and several, on imagined hosts. */
#include "sim/machine/pacer.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum { CYCLES = 4000000, CORES = 2, ALONE = 5000, HALVED = 3000, TIME_SLICE = 4000000 };

/* The nanoseconds that a cycle takes on several threads. On one it takes ALONE. */
typedef int64_t host(int64_t cycle);

/* A run's time, in thousandths of what it would take on one thread. */
static int64_t relative_time(host *together) {
    struct pacer pacer = pacer_new();
    int64_t total = 0;
    for (int64_t cycle = 0; cycle < CYCLES; cycle++) {
        const int64_t time = pacer.pace == PACE_TOGETHER ? together(cycle) : ALONE;
        pacer_note(&pacer, CORES, time);
        total += time;
    }
    return 1000 * total / ((int64_t)CYCLES * ALONE);
}

static int64_t idle(int64_t cycle) {
    return cycle % 100000 == 99999 ? TIME_SLICE : HALVED;
}

static int64_t barely_faster(int64_t cycle) {
    return ALONE - 1 - cycle % 100;
}

static int64_t one_processor(int64_t cycle) {
    return 200000 + cycle % 100;
}

static int64_t loaded(int64_t cycle) {
    return cycle % 500 == 0 ? TIME_SLICE : HALVED;
}

static int64_t loaded_at_first(int64_t cycle) {
    return cycle < CYCLES / 2 ? loaded(cycle) : idle(cycle);
}

static int64_t idle_at_first(int64_t cycle) {
    return cycle < CYCLES / 2 ? idle(cycle) : one_processor(cycle);
}

static void threads_run_where_they_win(void **state) {
    (void)state;
    assert_in_range(relative_time(idle), 600, 630);
}

static void threads_cost_a_hundredth_where_they_lose(void **state) {
    (void)state;
    assert_in_range(relative_time(one_processor), 1000, 1011);
    assert_in_range(relative_time(loaded), 990, 1011);
    assert_in_range(relative_time(barely_faster), 998, 1000);
}

static void the_choice_follows_the_host(void **state) {
    (void)state;
    assert_in_range(relative_time(loaded_at_first), 800, 830);
    assert_in_range(relative_time(idle_at_first), 800, 830);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_run_where_they_win),
        cmocka_unit_test(threads_cost_a_hundredth_where_they_lose),
        cmocka_unit_test(the_choice_follows_the_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
