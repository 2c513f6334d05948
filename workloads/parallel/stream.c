/* A victim of contention that needs bandwidth: stream [KIB [PASSES]] adds up an array. */
#include "workload.h"

PROFILED uint64_t add_up(const uint64_t *words, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i += 2) sum += words[i] + words[i + 1];
    return sum;
}

int main(int argc, char **argv) {
    const size_t bytes =
        1024 * argument(argc, argv, 1, (struct parameter){"KiB", 4, 4096, 1 << 22});
    const long passes = argument(argc, argv, 2, (struct parameter){"passes", 1, 2, 1000000});
    uint64_t *words = allocate(bytes, 1), expected = 0;
    for (size_t i = 0; i < bytes / sizeof *words; i += PAGE_BYTES / sizeof *words)
        expected += words[i] = i;

    bool same = true;
    for (long pass = 0; pass < passes; pass++)
        same &= add_up(words, bytes / sizeof *words) == expected;
    return verdict(same, "each pass gives the sum");
}
