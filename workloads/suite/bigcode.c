/* A long pipeline of small stages, as in a compiler or a server: more code than the L1 I-cache
 * holds, on more pages than the I-TLB maps. */
#include "workload.h"

enum { STAGES = 256, ROUNDS = 12 };

struct state {
    uint64_t a, b;
};

/* Odd, so that it permutes the stages: consecutive ones lie pages apart. */
#define SCATTER(position) ((position)*77 % STAGES)

__attribute__((always_inline)) static inline struct state mix(struct state s, unsigned stage) {
#pragma GCC unroll 12
    for (unsigned round = 0; round < ROUNDS; round++) {
        const unsigned turn = 1 + (stage + 11 * round) % 63;
        s.a += s.b ^ (stage * ROUNDS + round);
        s.b = (s.b << turn | s.b >> (64 - turn)) ^ s.a;
        s.a ^= s.a >> 29;
    }
    return s;
}

/* The no-ops stand for the error handling of a real program: they take room, and never run. */
#define DEFINE(n)                                                                                  \
    PROFILED struct state stage_##n(struct state s) {                                              \
        if (__builtin_expect(s.a == 0, 0)) __asm__(".fill 120, 4, 0x13");                          \
        return mix(s, n);                                                                          \
    }
#define ADDRESS(n) stage_##n,

// clang-format off
#define TIMES_4(f, n) f(n##0) f(n##1) f(n##2) f(n##3)
#define TIMES_8(f, n) TIMES_4(f, n) f(n##4) f(n##5) f(n##6) f(n##7)
#define TIMES_64(f, n) TIMES_8(f, n##0) TIMES_8(f, n##1) TIMES_8(f, n##2) TIMES_8(f, n##3) \
                       TIMES_8(f, n##4) TIMES_8(f, n##5) TIMES_8(f, n##6) TIMES_8(f, n##7)
#define EACH_STAGE(f) TIMES_64(f, 00) TIMES_64(f, 01) TIMES_64(f, 02) TIMES_64(f, 03) /* in octal */
// clang-format on

EACH_STAGE(DEFINE)
static struct state (*const stages[STAGES])(struct state) = {EACH_STAGE(ADDRESS)};

PROFILED struct state run_pipeline(struct state s) {
#pragma GCC unroll 256
    for (unsigned position = 0; position < STAGES; position++) s = stages[SCATTER(position)](s);
    return s;
}

PROFILED struct state run_as_loop(struct state s) {
    for (unsigned position = 0; position < STAGES; position++) s = mix(s, SCATTER(position));
    return s;
}

int main(int argc, char **argv) {
    const long items = argument(argc, argv, 1, (struct parameter){"items", 1, 400, 100000000});
    struct state before = {0, 0}, after = {1, 2};
    for (long item = 0; item < items; item++) {
        before = after;
        after = run_pipeline(before);
    }
    const struct state expected = run_as_loop(before);
    return verdict(after.a == expected.a && after.b == expected.b,
                   "the stages agree with one loop");
}
