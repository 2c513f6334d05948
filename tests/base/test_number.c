#include "base/nearest.h"
#include "base/number.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

struct example {
    const char *text;
    uint64_t value;
};

static void counts_have_many_spellings(void **state G_GNUC_UNUSED) {
    static const struct example examples[] = {
        {"0", 0},
        {" 42\t", 42},
        {"+7", 7},
        {"010", 10},
        {"100k", 100000},
        {"1.5M", 1500000},
        {"2 g", 2000000000},
        {"1e9", 1000000000},
        {"2.5E+3", 2500},
        {"1_000", 1000},
        {".5k", 500},
        {"1,234,567", 1234567},
        {"0xFF", 255},
        {"64.0", 64},
        {"18446744073709551615", UINT64_MAX},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(examples); i++) {
        uint64_t value = 1;
        struct error error;
        assert_true(number_parse_count(examples[i].text, &value, &error));
        assert_int_equal(value, examples[i].value);
    }
}

static void sizes_are_binary_in_any_spelling(void **state G_GNUC_UNUSED) {
    static const char *const spellings[] = {"1M",    "1MB",     "1 MiB",     "1mib",
                                            "1024k", "1048576", "1048576 B", "1.0Mi"};
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        uint64_t value = 0;
        struct error error;
        assert_true(number_parse_size(spellings[i], &value, &error));
        assert_int_equal(value, 1 << 20);
    }
}

static void bad_counts_are_refused_with_their_cause(void **state G_GNUC_UNUSED) {
    static const char *const cases[][2] = {
        {"", "not a count"},
        {"-1", "not a count"},
        {"12x", "not a count"},
        {"1,5k", "not a count"},
        {"1MiB", "not a count"},
        {"1 2", "not a count"},
        {"nan", "not a count"},
        {"1.5", "not a whole number"},
        {"18446744073709551616", "too large"},
        {"1e99999", "too large"},
        {"0x10000000000000000", "too large"},
        {"99999999999999999999999999999999999999999T", "too large"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        uint64_t value = 5;
        struct error error;
        assert_false(number_parse_count(cases[i][0], &value, &error));
        assert_non_null(strstr(error.message, cases[i][1]));
        assert_int_equal(value, 5);
    }
}

static void reals_may_carry_their_unit(void **state G_GNUC_UNUSED) {
    double value = 0;
    struct error error;
    assert_true(number_parse_real("2.5 %", "%", &value, &error));
    assert_true(value == 2.5);
    assert_false(number_parse_real("2.5%", NULL, &value, &error));
    assert_false(number_parse_real("inf", NULL, &value, &error));
    assert_false(number_parse_real("%", "%", &value, &error));
}

static void numbers_print_for_people(void **state G_GNUC_UNUSED) {
    assert_string_equal(number_grouped(999).text, "999");
    assert_string_equal(number_grouped(UINT64_MAX).text, "18,446,744,073,709,551,615");
    assert_string_equal(number_brief(999).text, "999");
    assert_string_equal(number_brief(12345).text, "12.3k");
    assert_string_equal(number_brief(999999).text, "1.00M");
    assert_string_equal(number_size(3 << 19).text, "1536KiB");
    assert_string_equal(number_size(0).text, "0B");
}

static const char *nearest_of(const char *wanted) {
    struct nearest nearest = {.wanted = wanted};
    nearest_offer(&nearest, "report");
    nearest_offer(&nearest, "max-cycles");
    nearest_offer(&nearest, "run");
    return nearest_plausible(&nearest);
}

static void slips_find_their_name(void **state G_GNUC_UNUSED) {
    assert_int_equal(name_distance("kitten", "sitting"), 3);
    assert_int_equal(name_distance("reprot", "REPORT"), 1);
    assert_string_equal(nearest_of("rnu"), "run");
    assert_string_equal(nearest_of("cycles"), "max-cycles");
    assert_null(nearest_of("frobnicate"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_have_many_spellings),
        cmocka_unit_test(sizes_are_binary_in_any_spelling),
        cmocka_unit_test(bad_counts_are_refused_with_their_cause),
        cmocka_unit_test(reals_may_carry_their_unit),
        cmocka_unit_test(numbers_print_for_people),
        cmocka_unit_test(slips_find_their_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
