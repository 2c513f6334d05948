/* A co-runner that takes all the memory bandwidth it can: it dirties each line of 8 MiB in turn. */
#include "workload.h"

enum { BYTES = 8 << 20 };

PROFILED void dirty_lines(uint8_t *buffer) {
    for (size_t at = 0; at < BYTES; at += LINE_BYTES) buffer[at]++;
}

int main(int argc, char **argv) {
    const long passes = argument(argc, argv, 1, (struct parameter){"passes", 1, 100, 1000000});
    uint8_t *buffer = allocate(BYTES, 1);
    for (long pass = 0; pass < passes; pass++) dirty_lines(buffer);
    return verdict(buffer[0] == (uint8_t)passes && buffer[BYTES - LINE_BYTES] == (uint8_t)passes,
                   "each pass reached both ends");
}
