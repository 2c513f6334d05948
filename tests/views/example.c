#include "tests/views/example.h"

#define NONE PROFILE_NONE

#define FILL(type, ...)                                                                            \
    do {                                                                                           \
        const struct profile_##type rows[] = {__VA_ARGS__};                                        \
        profile->type##s = g_memdup2(rows, sizeof rows);                                           \
        profile->type##_count = G_N_ELEMENTS(rows);                                                \
    } while (0)

#define ROW(who, under, what, events, cycles, executions)                                          \
    {                                                                                              \
        .sampler = (who), .path = (under), .instruction = (what), .signature = (events),           \
        .weight = (uint64_t)(cycles)*PROFILE_CYCLE, .count = (executions)                          \
    }
#define STATE(which, events, cycles)                                                               \
    { .state = (which), .signature = (events), .weight = (uint64_t)(cycles)*PROFILE_CYCLE }

enum { IN_MAIN, IN_WALK, IN_SORT, IN_INNER_SORT, IN_MEMCPY };

/* clang-format off */
static void fill_code(struct profile *profile) {
    FILL(object, {"a.out", "/home/a.out", ""}, {"libc.so.6", "/lib/libc.so.6", ""});
    FILL(file, {"/home/a.cpp"}, {"/usr/include/c++/12/bits/stl_vector.h"});
    FILL(line, {0, 5, "    while (at) at = next[at];"}, {0, 14, "    key /= radix;"});
    FILL(location,
         {0, 5, "", NONE}, {1, 100, "std::vector<int>::operator[](unsigned long)", 0},
         {0, 12, "", NONE}, {0, 13, "", NONE}, {0, 14, "", NONE}, {0, 20, "", NONE},
         {0, 21, "", NONE});
    FILL(function,
         {0, "_start", "_start", 0x100, 4, .location = NONE},
         {0, "main", "main", 0x200, 8, .location = 5},
         {0, "walk(int)", "_Z4walki", 0x300, 8, .location = 0},
         {0, "sort.isra.0", "sort.isra.0", 0x400, 12, .location = 2},
         {1, "memcpy", "memcpy", 0x500, 32, .location = NONE});
    FILL(instruction,
         {START, 0x100, 0, "jal 0x200", NONE},
         {MAIN, 0x200, 0, "jal 0x300", 5}, {MAIN, 0x204, 0, "jal 0x400", 6},
         {WALK, 0x300, 0, "ld a5, 0(a5)", 1}, {WALK, 0x304, 0, "bnez a5, 0x300", 0},
         {SORT, 0x400, 0, "jal 0x400", 2}, {SORT, 0x404, 0, "jal 0x500", 3},
         {SORT, 0x408, 0, "divu a0, a0, a1", 4},
         {MEMCPY, 0x518, 0, "sd a1, 0(a0)", NONE});
    FILL(path, {NONE, CALL_MAIN}, {IN_MAIN, CALL_WALK}, {IN_MAIN, CALL_SORT}, {IN_SORT, RECURSE},
         {IN_INNER_SORT, CALL_MEMCPY});
}

static void fill_cycles(struct profile *profile) {
    FILL(sampler,
         {.source = SOURCE_GOLDEN, .period = 1, .samples = 1000},
         {.source = SOURCE_TEA, .period = 100, .samples = 10},
         {.source = SOURCE_IBS, .period = 100, .samples = 10});
    FILL(row,
         ROW(0, NONE, CALL_MAIN, 0, 10, 1),
         ROW(0, IN_MAIN, CALL_WALK, 0, 5, 1),
         ROW(0, IN_MAIN, CALL_SORT, 0, 5, 1),
         ROW(0, IN_WALK, LOAD, DRAM, 500, 5),
         ROW(0, IN_WALK, LOAD, 0, 20, 20),
         ROW(0, IN_WALK, BRANCH, MISPREDICTED, 60, 5),
         ROW(0, IN_SORT, RECURSE, 0, 10, 1),
         ROW(0, IN_INNER_SORT, CALL_MEMCPY, 0, 10, 1),
         ROW(0, IN_SORT, DIVIDE, 0, 100, 5),
         ROW(0, IN_INNER_SORT, DIVIDE, 0, 80, 4),
         ROW(0, IN_MEMCPY, STORE, QUEUE_FULL, 200, 56),
         ROW(TEA_SAMPLER, IN_WALK, LOAD, DRAM, 6, 0),
         ROW(TEA_SAMPLER, IN_WALK, BRANCH, 0, 1, 0),
         ROW(TEA_SAMPLER, IN_SORT, DIVIDE, 0, 2, 0),
         ROW(TEA_SAMPLER, IN_MEMCPY, STORE, QUEUE_FULL, 1, 0),
         ROW(IBS_SAMPLER, IN_WALK, LOAD, DRAM, 4, 0),
         ROW(IBS_SAMPLER, IN_MEMCPY, STORE, 0, 4, 0));
    FILL(total, {.cycles = 1000, .instructions = 100,
                 .counters = {[COUNTER_DISPATCHED] = 300, [COUNTER_FRONTEND_SLOTS] = 400}});
    FILL(state,
         STATE(TEA_COMPUTE, 0, 60), STATE(TEA_STALLED, 0, 180),
         STATE(TEA_COMPUTE, DRAM, 5), STATE(TEA_STALLED, DRAM, 495),
         STATE(TEA_FLUSHED, MISPREDICTED, 60), STATE(TEA_DRAINED, QUEUE_FULL, 200));
    FILL(slice, {.cycles = 600, .instructions = 30}, {.start = 600, .cycles = 400});
    FILL(slice_part, {0, DRAM, 500 * PROFILE_CYCLE}, {0, 0, 100 * PROFILE_CYCLE},
         {1, 0, 400 * PROFILE_CYCLE});
}
/* clang-format on */

struct profile *example_create(void) {
    struct profile *profile = profile_new();
    profile->run = (struct profile_run){.program = "a.out",
                                        .command = "a.out 3",
                                        .preset = "default",
                                        .cores = 1,
                                        .width = 4,
                                        .frequency = 1000000};
    FILL(setting, {"llc.size", "2MiB"});
    FILL(thread, {0, 100, "a.out"}, {0, 101, "a.out"}, {1, 200, "hog"}, {0, 0, "[idle]"});
    profile->thread_count = 1;
    fill_code(profile);
    fill_cycles(profile);
    example_scope(profile);
    return profile;
}

struct profile_row *example_row(struct profile *profile, uint32_t instruction) {
    struct profile_row *row = profile->rows;
    while (row->instruction != instruction) row++;
    return row;
}

struct scope example_scope(struct profile *profile) {
    struct error error;
    if (!profile_derive(profile, &error)) fail_msg("%s", error.message);
    return scope_of(profile, SELECT_MAIN_PROGRAM);
}

int example_set_up(void **state) {
    *state = example_create();
    return 0;
}

int example_tear_down(void **state) {
    profile_free(*state);
    return 0;
}
