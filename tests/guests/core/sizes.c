/* Work that fits the default core's structures and overflows smaller ones. Prints "name cycles". */
#include <stdint.h>
#include <stdio.h>

enum { LINE = 64, PAGE = 4096, WAYS = 6, LAPS = 100 };

static _Alignas(PAGE) char pages[WAYS][PAGE];
static int lines_used = 1;

/* Times `body`, in which a0 and a1 point at lines that are in DRAM, and whose translations are in
 * the TLB. The first pass warms the I-cache. */
#define TIME(name, body)                                                                           \
    do {                                                                                           \
        uint64_t start = 0, end = 0;                                                               \
        for (int pass = 0; pass < 2; pass++, lines_used++) {                                       \
            __asm__ volatile(".balign 64; rdcycle %0; and t0, %0, x0\n"                            \
                             "add a0, %2, t0; add a1, %3, t0\n" body "\n rdcycle %1"               \
                             : "=&r"(start), "=&r"(end)                                            \
                             : "r"(pages[0] + lines_used * LINE),                                  \
                               "r"(pages[1] + lines_used * LINE)                                   \
                             : "a0", "a1", "t0", "t1", "t2", "memory");                            \
        }                                                                                          \
        printf("%s %lu\n", name, (unsigned long)(end - start));                                    \
    } while (0)

/* The two misses overlap only if all that is between them fits. */
#define BETWEEN_MISSES(count, filler)                                                              \
    "ld t1, 0(a0)\n.rept " #count "\n" filler "\n.endr\n ld t2, 0(a1)"

/* A chain of 200 cycles, and then a load that waits for it. */
#define AFTER_A_WAIT(first)                                                                        \
    first "\n.rept 66\n mul t0, t0, t0\n.endr\n add a0, a0, t0; ld t1, 0(a0)"

/* A chase through lines that all fall in one set. */
static void time_one_set(void) {
    for (int way = 0; way < WAYS; way++) *(void **)pages[way] = pages[(way + 1) % WAYS];
    void *volatile *link = (void *)pages[0];
    uint64_t start, end;
    __asm__ volatile("rdcycle %0" : "=r"(start) : : "memory");
    for (int step = 0; step < LAPS * WAYS; step++) link = *link;
    __asm__ volatile("rdcycle %0" : "=r"(end) : : "memory");
    printf("core.l1d_ways %lu\n", (unsigned long)(end - start));
}

/* A loop through code whose lines all fall in one set. */
static void time_one_code_set(void) {
    uint64_t start, end;
    __asm__ volatile("rdcycle %0; li t0, %2; j 1f\n .balign %3; 1:\n"
                     ".rept %4 - 1\n j 2f; .balign %3; 2:\n.endr\n"
                     "addi t0, t0, -1; beqz t0, 3f; j 1b; 3: rdcycle %1"
                     : "=&r"(start), "=r"(end)
                     : "i"(10 * LAPS), "i"(PAGE), "i"(WAYS)
                     : "t0");
    printf("core.l1i_ways %lu\n", (unsigned long)(end - start));
}

int main(void) {
    time_one_set();
    time_one_code_set();
    TIME("core.rob", BETWEEN_MISSES(80, "nop"));
    TIME("core.issue_queue", BETWEEN_MISSES(24, "add t0, t1, t1"));
    TIME("core.load_queue", BETWEEN_MISSES(16, "ld t0, 0(sp)"));
    TIME("core.store_queue", BETWEEN_MISSES(16, "sd x0, -8(sp)"));
    TIME("core.mshrs", BETWEEN_MISSES(1, "nop"));
    TIME("no_prefetch", AFTER_A_WAIT("nop"));
    TIME("prefetch.r", AFTER_A_WAIT("ori x0, a0, 1"));
    TIME("prefetch.w", AFTER_A_WAIT("ori x0, a0, 3"));
    return 0;
}
