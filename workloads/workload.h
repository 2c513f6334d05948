/* What the workloads share: arguments, memory, random numbers and the final check. */
#ifndef TEASIM_WORKLOADS_WORKLOAD_H
#define TEASIM_WORKLOADS_WORKLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Keeps a function whole and under its own name, so that a profile reads like the source. */
#define PROFILED __attribute__((noipa)) static

enum { LINE_BYTES = 64, PAGE_BYTES = 4096 };

struct parameter {
    const char *name;
    long least, usual, most;
};

/* The number in argv[index], or the usual one. Exits with status 2 if it is out of range. */
static inline long argument(int argc, char **argv, int index, struct parameter parameter) {
    if (index >= argc) return parameter.usual;
    char *end;
    const long value = strtol(argv[index], &end, 10);
    if (end > argv[index] && !*end && value >= parameter.least && value <= parameter.most)
        return value;
    fprintf(stderr, "%s: argument %d is %s, from %ld to %ld (default %ld)\n", argv[0], index,
            parameter.name, parameter.least, parameter.most, parameter.usual);
    exit(2);
}

/* Zeroed memory that starts on a page and lasts until the program ends. */
static inline void *allocate(size_t count, size_t size) {
    char *block = calloc(count * size + PAGE_BYTES, 1);
    if (!block) {
        fputs("out of memory\n", stderr);
        exit(2);
    }
    return block + (-(uintptr_t)block & (PAGE_BYTES - 1));
}

/* Knuth's 64-bit linear congruential generator, of which the high half is good. */
static inline uint32_t random_bits(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 32;
}

static inline uint32_t random_below(uint64_t *state, uint32_t limit) {
    return (uint64_t)random_bits(state) * limit >> 32;
}

/* From 0 up to 1. */
static inline double random_real(uint64_t *state) {
    return random_bits(state) * 0x1p-32;
}

/* Zicbop's prefetch.r, spelt as the hint that any RISC-V core and assembler accept. */
static inline void prefetch(const void *address) {
    __asm__ volatile("ori zero, %0, 1" : : "r"(address));
}

/* Prints whether the claim holds, and returns the exit status. */
static inline int verdict(bool holds, const char *claim) {
    printf("%s: %s\n", holds ? "ok" : "FAILED", claim);
    return !holds;
}

#endif
