#include "sim/memory/page_table.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { PAGE = MEMORY_PAGE_BYTES, BOTH = MEMORY_FLUSH_TLBS | MEMORY_FLUSH_CODE };

static struct error error;
static struct memory *memory;
static struct page_table *table;
static unsigned flushes;

static void note_flush(void *context, unsigned what) {
    flushes |= what;
}

static unsigned take_flushes(void) {
    unsigned taken = flushes;
    flushes = 0;
    return taken;
}

static int set_up(void **state) {
    memory = memory_create(8 * PAGE, &error);
    memory_set_hooks(memory, &(struct memory_hooks){.flush = note_flush});
    table = page_table_create(memory, &error);
    flushes = 0;
    return 0;
}

/* Fails if any frame has leaked. */
static int tear_down(void **state) {
    page_table_destroy(table);
    uint64_t used = memory_used(memory);
    memory_destroy(memory);
    return used != 0;
}

/* Returns the frame, or 0. */
static uint64_t map(uint64_t address, unsigned permissions) {
    uint64_t frame;
    assert_true(memory_allocate_frame(memory, &frame, &error));
    return page_table_map(table, (struct page_mapping){address, frame, permissions}, &error) ? frame
                                                                                             : 0;
}

static uint64_t entry_at(uint64_t page_number, unsigned index) {
    uint64_t entry;
    memory_read(memory, page_number * PAGE + 8 * index, &entry, sizeof entry);
    return entry;
}

static void the_tables_are_in_the_specification_s_format(void **state) {
    uint64_t frame = map(3U << 30 | 5 << 21 | 7 << 12, PAGE_WRITE);
    uint64_t satp = page_table_satp(table);
    assert_int_equal(satp >> 44, 0x80000);
    uint64_t top = entry_at(satp << 20 >> 20, 3), middle = entry_at(top >> 10, 5);
    assert_int_equal(top & 0x3ff, 1);
    assert_int_equal(middle & 0x3ff, 1);
    assert_int_equal(entry_at(middle >> 10, 7), frame >> 2 | 0xd7); /* D A U W R V */
}

static void flushes_are_announced_when_something_cached_may_change(void **state) {
    map(0x10000, PAGE_READ);
    map(0x11000, PAGE_READ | PAGE_EXECUTE);
    page_table_protect(table, 0x10000, PAGE, PAGE_READ);
    assert_int_equal(take_flushes(), 0);
    page_table_protect(table, 0x10000, PAGE, PAGE_WRITE);
    assert_int_equal(take_flushes(), MEMORY_FLUSH_TLBS);
    map(0x11000, PAGE_EXECUTE);
    assert_int_equal(take_flushes(), BOTH);
    page_table_unmap(table, 0, PAGE_TABLE_END);
    assert_int_equal(take_flushes(), BOTH);
}

static void a_page_without_permissions_keeps_its_frame(void **state) {
    uint64_t frame = map(0x10000, PAGE_WRITE);
    struct page_mapping found;
    page_table_protect(table, 0, PAGE_TABLE_END, 0);
    assert_true(page_table_find(table, 0x10fff, &found));
    assert_int_equal(found.address, 0x10000);
    assert_int_equal(found.frame, frame);
    assert_int_equal(found.permissions, 0);
    assert_false(page_table_find(table, 0x11000, &found));
    assert_false(page_table_find(table, 0x10000 | UINT64_C(1) << 39, &found));
}

static void moving_takes_the_frames_along(void **state) {
    uint64_t frame = map(0x11000, PAGE_READ), target = PAGE_TABLE_END - 4 * PAGE;
    struct page_mapping found;
    assert_true(page_table_move(table, 0x10000, target, 4 * PAGE, &error));
    assert_true(page_table_next(table, 0, PAGE_TABLE_END, &found));
    assert_int_equal(found.address, target + PAGE);
    assert_int_equal(found.frame, frame);
    assert_int_equal(found.permissions, PAGE_READ);
}

static void running_out_of_memory_loses_nothing(void **state) {
    struct page_mapping found;
    map(1 << 30, PAGE_READ);
    for (unsigned i = 1; i < 4; i++) map((1 << 30) + i * PAGE, PAGE_READ);
    assert_int_equal(map(0, PAGE_READ), 0);
    assert_false(page_table_move(table, 1 << 30, 0, PAGE, &error));
    assert_true(page_table_find(table, 1 << 30, &found));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_tables_are_in_the_specification_s_format),
        TEST(flushes_are_announced_when_something_cached_may_change),
        TEST(a_page_without_permissions_keeps_its_frame),
        TEST(moving_takes_the_frames_along),
        TEST(running_out_of_memory_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
