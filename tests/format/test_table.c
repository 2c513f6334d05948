#include "tea/format/table.h"
#include "tests/format/capture.h"

#include <math.h>

static char *write_table(enum table_format format, unsigned width, const char *name, size_t rows) {
    struct capture capture;
    cJSON *summary = cJSON_CreateObject();
    json_add_number(summary, "cycles", 7);
    struct table *table = table_create(capture_begin(&capture, width), format, summary);
    table_add_column(table, (struct table_column){"name", "Name", .kind = TABLE_NAME});
    table_add_column(table, (struct table_column){"a", "A", TABLE_NUMBER, .group = "more"});
    table_add_column(table, (struct table_column){"b", "B", TABLE_SHARE, .group = "more"});
    for (size_t row = 0; row < rows; row++) {
        table_string(table, row ? NULL : name);
        table_number(table, row ? NAN : -1234.25);
        table_number(table, 0.5);
    }
    table_finish(table);
    return capture_end(&capture);
}

static void text_aligns_and_shortens_names(void **state) {
    (void)state;
    assert_text(write_table(TABLE_TEXT, 27, "a_very_long_function_name", 2),
                "Name               A      B\n"
                "a_ver.._name  -1,234  50.0%\n"
                "                      50.0%\n");
}

static void csv_quotes_and_disarms_formulas(void **state) {
    (void)state;
    assert_text(write_table(TABLE_CSV, 80, "=f(\"a\", 1)", 2),
                "name,a,b\n\"'=f(\"\"a\"\", 1)\",-1234.25,0.5\n,,0.5\n");
    assert_text(write_table(TABLE_CSV, 80, "\t@x\n", 1), "name,a,b\n'    @x\\x0a,-1234.25,0.5\n");
    assert_text(write_table(TABLE_CSV, 80, "-12", 1), "name,a,b\n-12,-1234.25,0.5\n");
    assert_text(write_table(TABLE_CSV, 80, "-1-2", 1), "name,a,b\n'-1-2,-1234.25,0.5\n");
}

static void json_nests_groups_and_escapes_controls(void **state) {
    (void)state;
    assert_text(write_table(TABLE_JSON, 80, "\"\033\x9b\xe9", 2),
                "{\"cycles\":7,\n\"rows\":[\n"
                "{\"name\":\"\\\"\\u001b\\u009bé\",\"more\":{\"a\":-1234.25,\"b\":0.5}},\n"
                "{\"name\":null,\"more\":{\"b\":0.5}}\n]}\n");
}

static void an_empty_table_keeps_its_frame(void **state) {
    (void)state;
    assert_text(write_table(TABLE_TEXT, 80, "", 0), "Name  A  B\n");
    assert_text(write_table(TABLE_CSV, 80, "", 0), "name,a,b\n");
    assert_text(write_table(TABLE_JSON, 80, "", 0), "{\"cycles\":7,\n\"rows\":[\n]}\n");
}

static void json_in_a_page_cannot_end_its_element(void **state) {
    (void)state;
    struct capture capture;
    json_write(capture_begin(&capture, 80)->out, json_text("</script><!--"), true);
    assert_text(capture_end(&capture), "\"\\u003c/script>\\u003c!--\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_aligns_and_shortens_names),
        cmocka_unit_test(csv_quotes_and_disarms_formulas),
        cmocka_unit_test(json_nests_groups_and_escapes_controls),
        cmocka_unit_test(an_empty_table_keeps_its_frame),
        cmocka_unit_test(json_in_a_page_cannot_end_its_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
