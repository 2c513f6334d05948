/* Integer floating point against the host's FPU, and the host's fast path against it in turn. */
#include "sim/isa/host_float.h"
#include "tests/guests/arithmetic/operands.h"

#include <fenv.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { CASES = 200000, ARITHMETIC_OPERATIONS = OP_FSQRT - OP_FADD + 1 };

struct trial {
    struct instruction instruction;
    struct hart_state hart;
    uint64_t result;
    uint8_t flags;
};

static void try_random(struct random *random, enum rounding rounding, struct trial *trial) {
    trial->instruction = (struct instruction){
        .operation = OP_FADD + random_below(random, ARITHMETIC_OPERATIONS),
        .rd = REG_F0,
        .rs1 = REG_F0,
        .rs2 = REG_F0 + 1,
        .rs3 = REG_F0 + 2,
        .size = random_below(random, 2) ? 8 : 4,
        .rounding = rounding,
    };
    float_operands(random, trial->instruction.size == 8, trial->hart.f);
    trial->flags = 0;
    trial->result = fpu_result(&trial->hart, &trial->instruction, &trial->flags);
}

/* Not inlined, so that the arithmetic stays between the calls that set and read its environment. */
__attribute__((noinline)) static bool on_host(const struct trial *trial, unsigned fflags,
                                              uint64_t *result) {
    const uint64_t *f = trial->hart.f;
    enum operation operation = trial->instruction.operation;
    return trial->instruction.size == 8
               ? host_binary64(operation, f[0], f[1], f[2], fflags, result)
               : host_binary32(operation, f[0], f[1], f[2], fflags, result);
}

static void results_are_the_host_s_in_its_four_rounding_modes(void **state) {
    static const int modes[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    struct random random = {1};
    struct trial trial;
    for (int i = 0; i < CASES; i++) {
        uint64_t expected;
        try_random(&random, i % 4, &trial);
        fesetround(modes[i % 4]);
        feclearexcept(FE_ALL_EXCEPT);
        on_host(&trial, FLAG_INEXACT, &expected);
        int raised = fetestexcept(FE_ALL_EXCEPT);
        fesetround(FE_TONEAREST);

        bool is_double = trial.instruction.size == 8;
        if (is_double ? isnan(host_binary64_operand(expected))
                      : isnan(host_binary32_operand(expected)))
            expected = is_double ? 0x7ff8000000000000 : 0xffffffff7fc00000;
        assert_int_equal(trial.result, expected);
        assert_int_equal(!(trial.flags & FLAG_INEXACT), !(raised & FE_INEXACT));
        assert_int_equal(!(trial.flags & FLAG_OVERFLOW), !(raised & FE_OVERFLOW));
        assert_int_equal(!(trial.flags & FLAG_DIVIDE_BY_ZERO), !(raised & FE_DIVBYZERO));
    }
}

static void the_fast_path_answers_only_where_inexact_is_the_one_flag(void **state) {
    struct random random = {2};
    struct trial trial;
    int answered = 0;
    for (int i = 0; i < CASES; i++) {
        uint64_t result;
        try_random(&random, ROUND_NEAREST_EVEN, &trial);
        if (!on_host(&trial, FLAG_INEXACT, &result)) continue;
        answered++;
        assert_int_equal(result, trial.result);
        assert_int_equal(trial.flags & ~FLAG_INEXACT, 0);
    }
    assert_true(answered > CASES / 4);
}

static void until_inexact_has_accrued_it_answers_only_where_there_is_no_flag(void **state) {
    struct random random = {3};
    struct trial trial;
    int products = 0;
    for (int i = 0; i < CASES; i++) {
        uint64_t result;
        try_random(&random, ROUND_NEAREST_EVEN, &trial);
        if (!on_host(&trial, 0, &result)) continue;
        products += trial.instruction.operation >= OP_FMUL;
        assert_int_equal(result, trial.result);
        assert_int_equal(trial.flags, 0);
    }
    assert_true(products > CASES / 1000);
}

static void ties_round_away_in_the_fifth_mode(void **state) {
    struct float_context context = {BINARY32, ROUND_NEAREST_AWAY, 0};
    assert_int_equal(float_add(&context, 0x3f800000, 0x33800000), 0x3f800001);   /* 1 + 2^-24 */
    assert_int_equal(float_to_integer(&context, INTEGER_INT32, 0xc0200000), -3); /* -2.5 */
    assert_int_equal(float_from_integer(&context, INTEGER_INT64, (1 << 24) + 1), 0x4b800001);
    assert_int_equal(context.flags, FLAG_INEXACT);
}

static void tininess_is_judged_after_rounding(void **state) {
    struct float_context context = {BINARY32, ROUND_NEAREST_EVEN, 0};
    /* 2^-126 (1 - 2^-25) would round to 2^-126 with any exponent; 2^-126 (1 - 2^-24) would not. */
    assert_int_equal(float_convert(&context, BINARY64, 0x380ffffff0000000), 0x00800000);
    assert_int_equal(context.flags, FLAG_INEXACT);
    assert_int_equal(float_convert(&context, BINARY64, 0x380fffffe0000000), 0x00800000);
    assert_int_equal(context.flags, FLAG_INEXACT | FLAG_UNDERFLOW);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_the_host_s_in_its_four_rounding_modes),
        cmocka_unit_test(the_fast_path_answers_only_where_inexact_is_the_one_flag),
        cmocka_unit_test(until_inexact_has_accrued_it_answers_only_where_there_is_no_flag),
        cmocka_unit_test(ties_round_away_in_the_fifth_mode),
        cmocka_unit_test(tininess_is_judged_after_rounding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
