/* A profile of 1,000 cycles, small enough to work out by hand.
 *
 *   _start -> main -> walk                     a load that waits for DRAM, and a branch
 *                  -> sort -> sort -> memcpy   a divide, and a store in a library
 *
 *   instruction  golden                          TEA      IBS
 *   LOAD         500 ST-L1+ST-LLC and 20 Base    6 LLC    4 LLC
 *   BRANCH       60 FL-MB                        1 Base
 *   DIVIDE       100 Base, and 80 recursively    2 Base
 *   STORE        200 DR-SQ                       1 DR-SQ  4 Base
 *   the calls    10, 5, 5, 10 and 10 Base */
#ifndef TEASIM_TESTS_VIEWS_EXAMPLE_H
#define TEASIM_TESTS_VIEWS_EXAMPLE_H

#include "tea/analysis/scope.h"
#include "tests/format/capture.h"

enum { START, MAIN, WALK, SORT, MEMCPY };
enum { CALL_MAIN, CALL_WALK, CALL_SORT, LOAD, BRANCH, RECURSE, CALL_MEMCPY, DIVIDE, STORE };
enum { TEA_SAMPLER = 1, IBS_SAMPLER };
enum {
    DRAM = 1 << TEA_ST_L1 | 1 << TEA_ST_LLC,
    MISPREDICTED = 1 << TEA_FL_MB,
    QUEUE_FULL = 1 << TEA_DR_SQ
};

/* It has one thread. Raising `thread_count` brings in a second, a co-runner, and then idle. */
enum { SECOND_THREAD = 1, CO_RUNNER, IDLE_THREAD };
struct profile *example_create(void);

/* The golden row of an instruction that has the most cycles. */
struct profile_row *example_row(struct profile *profile, uint32_t instruction);

/* Derives the profile again, after any changes, and returns its main program. */
struct scope example_scope(struct profile *profile);

/* For CMocka: the state is a new example. */
int example_set_up(void **state);
int example_tear_down(void **state);
#define example_test(test) cmocka_unit_test_setup_teardown(test, example_set_up, example_tear_down)

#define assert_near(actual, expected) assert_float_equal(actual, expected, 1e-6)

#endif
