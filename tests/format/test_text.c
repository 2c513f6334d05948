#include "tea/format/text.h"
#include "tests/format/capture.h"

static void controls_are_spelt_out(void **state) {
    (void)state;
    assert_text(text_printable("a\033[2Jb\r\n"), "a\\x1b[2Jb\\x0d\\x0a");
    assert_text(text_printable("\xc2\x9b"
                               "\x9b\x7f"),
                "\\x9b\\x9b\\x7f");
    assert_text(text_printable((char[]){'\xe2', '\x80', '\xae', 0}), "\\u202e");
    assert_text(text_printable("\tab\tc"), "    ab  c");
    assert_text(text_markup("</svg>&\"\033"), "&lt;/svg&gt;&amp;&quot;\\x1b");
}

static void stray_bytes_are_latin_1(void **state) {
    (void)state;
    assert_text(text_utf8("caf\xe9 caf\xc3\xa9 \xc3"), "café café Ã");
}

static void fitting_counts_columns(void **state) {
    (void)state;
    assert_int_equal(text_width("日本e\u0301"), 5);
    assert_text(text_fit("abcdefghij", 10), "abcdefghij");
    assert_text(text_fit("abcdefghij", 7), "abc..ij");
    assert_text(text_cut("abcdefghij", 7), "abcde..");
    for (unsigned width = 0; width < 16; width++) {
        g_autofree char *fitted = text_fit("日本語aの名前です", width);
        assert_true(g_utf8_validate(fitted, -1, NULL));
        assert_in_range(text_width(fitted), width > 2 ? width - 2 : 0, width);
    }
}

static void a_place_keeps_its_file_and_line(void **state) {
    (void)state;
    const char *place = "  accumulate, grid.c:12";
    assert_text(text_fit_place(place, 23), place);
    assert_text(text_fit_place(place, 21), "  acc..ate, grid.c:12");
    assert_text(text_fit_place(place, 18), "  grid.c:12");
    assert_text(text_fit_place("accumulate+0x18", 10), "accu..0x18");
    for (unsigned width = 0; width < 24; width++) {
        g_autofree char *fitted = text_fit_place(place, width);
        assert_in_range(text_width(fitted), 0, width);
    }
}

static void numbers_round_as_they_print(void **state) {
    (void)state;
    assert_string_equal(text_decimal(-1234.56, 1).text, "-1,234.6");
    assert_string_equal(text_decimal(999.999, 2).text, "1,000.00");
    assert_string_equal(text_decimal(-0.2, 0).text, "0");
    assert_string_equal(text_si(0.00099996, "J").text, "1.00 mJ");
    assert_string_equal(text_si(12345, "W").text, "12.3 kW");
    assert_string_equal(text_si(0, "J").text, "0.00 J");
    assert_string_equal(text_exact(1234567890123456).text, "1234567890123456");
    assert_string_equal(text_exact(1e8 / 3).text, "33333333.3333333");
    assert_string_equal(text_exact(0.25).text, "0.25");
}

static void paragraphs_wrap_below_their_lead(void **state) {
    (void)state;
    struct capture capture;
    terminal_paragraph(capture_begin(&capture, 12), "1. ", "one two three %s", "four");
    assert_text(capture_end(&capture), "1. one two\n   three\n   four\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(controls_are_spelt_out),
        cmocka_unit_test(stray_bytes_are_latin_1),
        cmocka_unit_test(fitting_counts_columns),
        cmocka_unit_test(a_place_keeps_its_file_and_line),
        cmocka_unit_test(numbers_round_as_they_print),
        cmocka_unit_test(paragraphs_wrap_below_their_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
