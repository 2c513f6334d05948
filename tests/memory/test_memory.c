#include "sim/memory/memory.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum { PAGE = MEMORY_PAGE_BYTES };

static struct error error;

static uint64_t word_at(const struct memory *memory, uint64_t address) {
    uint64_t word;
    memory_read(memory, address, &word, sizeof word);
    return word;
}

static bool set_word(struct memory *memory, uint64_t address, uint64_t word) {
    return memory_write(memory, address, &word, sizeof word);
}

static void only_written_pages_are_backed(void **state) {
    struct memory *memory = memory_create(MEMORY_DEFAULT_LIMIT, &error);
    assert_int_equal(word_at(memory, 0x80000000), 0);
    assert_int_equal(memory_used(memory), 0);

    assert_true(set_word(memory, 0x80ffffff, 0x1122334455667788));
    assert_int_equal(word_at(memory, 0x81000000), 0x0011223344556677);
    assert_int_equal(memory_used(memory), 2 * PAGE);

    assert_true(set_word(memory, MEMORY_END - 4, UINT64_MAX));
    assert_int_equal(word_at(memory, MEMORY_END - 4), UINT32_MAX);

    memory_discard_page(memory, 0x81000123);
    assert_int_equal(word_at(memory, 0x80ffffff), 0x88);
    assert_int_equal(memory_used(memory), 2 * PAGE);
    assert_int_equal(memory_peak(memory), 3 * PAGE);
    memory_destroy(memory);
}

static void the_limit_is_an_error_that_names_it(void **state) {
    struct memory *memory = memory_create(2 * PAGE, &error);
    uint64_t frame;
    assert_true(set_word(memory, PAGE, 1));
    assert_true(memory_allocate_frame(memory, &frame, &error));
    assert_true(memory_check(memory, &error));

    assert_false(set_word(memory, 2 * PAGE, 1));
    assert_false(memory_check(memory, &error));
    assert_false(memory_allocate_frame(memory, &frame, &error));
    assert_non_null(strstr(error.message, "limit of 8KiB"));
    assert_true(set_word(memory, PAGE, 2));
    memory_destroy(memory);
}

static void a_frame_comes_back_zeroed_after_its_last_release(void **state) {
    struct memory *memory = memory_create(MEMORY_DEFAULT_LIMIT, &error);
    uint64_t frame, again;
    assert_true(memory_allocate_frame(memory, &frame, &error));
    assert_true(memory_is_ram(frame));
    set_word(memory, frame, 7);
    set_word(memory, frame + PAGE - 8, 7);
    memory_retain_frame(memory, frame);
    memory_release_frame(memory, frame);
    assert_int_equal(word_at(memory, frame), 7);

    memory_release_frame(memory, frame);
    assert_true(memory_allocate_frame(memory, &again, &error));
    assert_int_equal(again, frame);
    assert_int_equal(word_at(memory, frame) | word_at(memory, frame + PAGE - 8), 0);
    memory_destroy(memory);
}

static void a_copy_has_the_same_pages_and_no_others(void **state) {
    struct memory *from = memory_create(MEMORY_DEFAULT_LIMIT, &error);
    struct memory *to = memory_create(MEMORY_DEFAULT_LIMIT, &error);
    set_word(from, 0x80000000, 1);
    set_word(to, 0x90000000, 2);
    assert_true(memory_copy(to, from));
    assert_int_equal(word_at(to, 0x80000000), 1);
    assert_int_equal(memory_used(to), PAGE);
    memory_destroy(from);
    memory_destroy(to);
}

static void log_access(void *log, uint64_t address, size_t size, bool write) {
    g_string_append_printf(log, "%s %x+%zu; ", write ? "drop" : "clean", (unsigned)address, size);
}

static void log_write(void *log, uint64_t address, const void *data, size_t size) {
    g_string_append_printf(log, "wrote %x %.*s; ", (unsigned)address, (int)size,
                           (const char *)data);
}

static void log_release(void *log, uint64_t frame) {
    g_string_append_printf(log, "freed %x; ", (unsigned)frame);
}

static void hooks_see_host_accesses_page_by_page(void **state) {
    g_autoptr(GString) log = g_string_new("");
    struct memory *memory = memory_create(MEMORY_DEFAULT_LIMIT, &error);
    memory_set_hooks(memory, &(struct memory_hooks){log, log_access, log_write, log_release, NULL});
    char text[6] = "";
    uint64_t frame;

    set_word(memory, 0x5000, 1);
    assert_true(memory_host_write(memory, 0x1ffe, "hello", 5));
    memory_host_read(memory, 0x1ffe, text, 5);
    assert_true(memory_allocate_frame(memory, &frame, &error));
    memory_release_frame(memory, frame);

    assert_string_equal(text, "hello");
    assert_string_equal(log->str, "drop 1ffe+2; wrote 1ffe he; drop 2000+3; wrote 2000 llo; "
                                  "clean 1ffe+2; clean 2000+3; "
                                  "drop 10000000+4096; freed 10000000; ");
    memory_destroy(memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_written_pages_are_backed),
        cmocka_unit_test(the_limit_is_an_error_that_names_it),
        cmocka_unit_test(a_frame_comes_back_zeroed_after_its_last_release),
        cmocka_unit_test(a_copy_has_the_same_pages_and_no_others),
        cmocka_unit_test(hooks_see_host_accesses_page_by_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
