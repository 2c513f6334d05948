/* Which loads warming takes for violators of memory order, in sequences timed by hand. */
#include "sim/plan/reordering.h"

#include "base/isa/instruction.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { POINTER = REG_A0, WORD = 0x1000, WIDTH = 4, ROB = 128 };

static int set_up(void **state) {
    struct reordering *sketch = *state = g_new(struct reordering, 1);
    *sketch = (struct reordering){WIDTH, ROB, .load_latency = 4};
    return 0;
}

static int tear_down(void **state) {
    g_free(*state);
    return 0;
}

static void compute(struct reordering *sketch, enum instruction_kind kind, uint8_t rd, uint8_t rs1,
                    unsigned times) {
    const struct instruction instruction = {.kind = kind, .rd = rd, .rs1 = rs1};
    for (unsigned i = 0; i < times; i++)
        reordering_follow(sketch, &(struct executed){.instruction = &instruction}, false);
}

static void store(struct reordering *sketch, uint8_t base, uint8_t data, uint64_t address) {
    const struct instruction instruction = {.kind = KIND_STORE, .rs1 = base, .rs2 = data};
    reordering_follow(sketch, &(struct executed){&instruction, .address = address, .store_size = 4},
                      false);
}

static bool load_violates(struct reordering *sketch, uint64_t address) {
    const struct instruction instruction = {.kind = KIND_LOAD, .rd = REG_A1, .rs1 = REG_SP};
    return reordering_follow(
        sketch, &(struct executed){&instruction, .address = address, .load_size = 4}, false);
}

static void a_load_passes_a_store_until_that_has_its_address(void **state) {
    compute(*state, KIND_DIVIDE, POINTER, POINTER, 1); /* until cycle 16 */
    store(*state, POINTER, REG_ZERO, WORD);
    assert_false(load_violates(*state, WORD + 4));
    assert_true(load_violates(*state, WORD));
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, 10 * WIDTH);
    assert_true(load_violates(*state, WORD));
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, 10 * WIDTH);
    assert_false(load_violates(*state, WORD));
}

static void a_store_to_the_rest_of_the_word_hides_none(void **state) {
    compute(*state, KIND_DIVIDE, POINTER, POINTER, 1);
    store(*state, POINTER, REG_ZERO, WORD);
    store(*state, REG_SP, REG_ZERO, WORD + 4);
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, 4 * WIDTH);
    assert_false(load_violates(*state, WORD + 4));
    assert_true(load_violates(*state, WORD));
}

static void late_data_is_no_violation(void **state) {
    compute(*state, KIND_DIVIDE, REG_A2, REG_A2, 1);
    store(*state, REG_SP, REG_A2, WORD);
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, 4 * WIDTH);
    assert_false(load_violates(*state, WORD));
}

static void a_load_beyond_the_rob_passes_nothing(void **state) {
    compute(*state, KIND_DIVIDE, POINTER, POINTER, 10);
    store(*state, POINTER, REG_ZERO, WORD);
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, ROB + 4 * WIDTH);
    assert_false(load_violates(*state, WORD));
}

static void loads_that_enter_together_count_as_one_cycle(void **state) {
    const struct reordering *sketch = *state;
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, WIDTH);
    for (unsigned i = 0; i < 5 * WIDTH; i++) load_violates(*state, WORD);
    compute(*state, KIND_ALU, REG_T0, REG_ZERO, 5 * WIDTH);
    assert_int_equal(sketch->load_cycles, 5);
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(a_load_passes_a_store_until_that_has_its_address),
        TEST(a_store_to_the_rest_of_the_word_hides_none),
        TEST(late_data_is_no_violation),
        TEST(a_load_beyond_the_rob_passes_nothing),
        TEST(loads_that_enter_together_count_as_one_cycle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
