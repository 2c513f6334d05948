/* Data and the blame for a full store queue, on traces worked out by hand; and the live blocks. */
#include "tea/attribute/blocks.h"
#include "tests/attribute/trace_script.h"

#include <string.h>

enum { ELSEWHERE = 0x900000 };

struct share {
    double cycles, caused;
};

static struct share share_of(const struct profile *profile, uint64_t address, const char *datum) {
    struct share share = {0};
    for (size_t i = 0; i < profile->data_stall_count; i++) {
        const struct profile_data_stall *stall = &profile->data_stalls[i];
        if (profile->instructions[stall->instruction].address != address ||
            strcmp(profile->datums[stall->datum].name, datum) != 0)
            continue;
        share.cycles += (double)stall->weight / PROFILE_CYCLE;
        share.caused += (double)stall->caused / PROFILE_CYCLE;
    }
    return share;
}

static struct trace_commit access_to(uint64_t pc, uint64_t address, unsigned signature) {
    return (struct trace_commit){pc, NOP, .signature = signature, .address = address};
}

static void wait_behind(struct script *script, uint64_t cycles, uint64_t pc, uint64_t address) {
    script_record(script, (struct trace_record){
                              .repeat = cycles, .rob_empty = true, .waiting_store = {pc, address}});
}

static void each_access_brings_its_share_to_its_datum(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    script_stall(script, 20);
    script_record(script, (struct trace_record){
                              .commits = 4,
                              .commit = {access_to(A, COUNTERS_VARIABLE + 127, ST_L1),
                                         access_to(A + 4, COUNTERS_VARIABLE + 128, ST_L1 | ST_LLC),
                                         access_to(A + 8, COUNTERS_VARIABLE, 0),
                                         access_to(A + 12, COUNTERS_VARIABLE, DR_L1)}});
    const struct profile *profile = script_finish(script, A + 16);
    assert_exactly(share_of(profile, A, "counters").cycles, 20.25);
    assert_exactly(share_of(profile, A + 4, "[unknown]").cycles, 0.25);
    assert_int_equal(profile->data_stall_count, 2);
}

static void a_wait_for_the_queue_is_blamed_on_the_stores_that_held_it(void **state) {
    (void)state;
    g_autoptr(script_t) script = script_start((struct recorder_options){0});
    script_commit(script, A, NOP, 0);
    wait_behind(script, 100, A, COUNTERS_VARIABLE);
    script_empty(script, 2);
    wait_behind(script, 30, A + 4, ELSEWHERE);
    script_record(script,
                  (struct trace_record){.commits = 1, .commit = {access_to(B, ELSEWHERE, DR_SQ)}});
    wait_behind(script, 50, A, COUNTERS_VARIABLE); /* for something else than the queue */
    script_commit(script, B + 4, NOP, DR_L1);
    const struct profile *profile = script_finish(script, B + 8);

    assert_exactly(weight_at(profile, SOURCE_GOLDEN, B, DR_SQ), 133);
    assert_exactly(share_of(profile, A, "counters").cycles, 100);
    assert_exactly(share_of(profile, A, "counters").caused, 100);
    assert_exactly(share_of(profile, A + 4, "[unknown]").caused, 30);
    assert_exactly(share_of(profile, B, "[unknown]").cycles, 3);
    assert_exactly(share_of(profile, B, "[unknown]").caused, 0);
}

static void blocks_agree_with_a_map_of_every_byte(void **state) {
    (void)state;
    enum { BYTES = 200, GRAIN = 5, SITES = 3 };
    struct footprint footprints[SITES] = {0};
    const struct footprint *owners[BYTES] = {0};
    struct blocks *blocks = blocks_create();
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned step = 0; step < 2000; step++) {
        int start = g_rand_int_range(random, 0, BYTES) / GRAIN * GRAIN;
        int end = g_rand_int_range(random, start, MIN(start + 40, BYTES) + 1);
        const int site = g_rand_int_range(random, 0, 2 * SITES);
        struct footprint *owner = site < SITES ? &footprints[site] : NULL;
        struct block *found = blocks_find(blocks, start);
        if (owner) {
            blocks_add(blocks, (struct block){start, end, owner});
        } else if (found && site > SITES) {
            start = (int)found->start;
            end = (int)found->end;
            blocks_drop(blocks, found);
        } else {
            blocks_remove(blocks, start, end);
        }
        for (int byte = start; byte < end; byte++) owners[byte] = owner;

        uint64_t live[SITES] = {0};
        for (int byte = 0; byte < BYTES; byte++) {
            const struct block *block = blocks_find(blocks, byte);
            assert_ptr_equal(block ? block->footprint : NULL, owners[byte]);
            if (block) live[block->footprint - footprints]++;
        }
        for (int i = 0; i < SITES; i++) assert_int_equal(footprints[i].live, live[i]);
    }
    blocks_destroy(blocks);
}

static void blocks_outlast_any_number_of_others_that_are_dropped(void **state) {
    (void)state;
    enum { BLOCKS = 200000, BYTES = 16, KEPT_EVERY = 1000 };
    struct footprint footprint = {0};
    struct blocks *blocks = blocks_create();
    for (uint64_t i = 0; i < BLOCKS; i++) {
        blocks_add(blocks, (struct block){i * BYTES, (i + 1) * BYTES, &footprint});
        if (i % KEPT_EVERY != 0) blocks_drop(blocks, blocks_find(blocks, i * BYTES));
    }
    for (uint64_t i = 0; i < BLOCKS; i++)
        assert_int_equal(blocks_find(blocks, i * BYTES + 1) != NULL, i % KEPT_EVERY == 0);
    assert_int_equal(footprint.live, BLOCKS / KEPT_EVERY * BYTES);
    blocks_destroy(blocks);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_access_brings_its_share_to_its_datum),
        cmocka_unit_test(a_wait_for_the_queue_is_blamed_on_the_stores_that_held_it),
        cmocka_unit_test(blocks_agree_with_a_map_of_every_byte),
        cmocka_unit_test(blocks_outlast_any_number_of_others_that_are_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
