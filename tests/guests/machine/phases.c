/* phases ROUNDS FILLER alternates three unlike functions, for runs that profile only a part. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

enum { ENTRIES = 2048 };

static unsigned table[ENTRIES];
static jmp_buf escape;

__attribute__((noipa)) static unsigned stir(unsigned state, long count) {
    while (count-- > 0) {
        state = state * 1664525 + 1013904223;
        table[state >> 21] += state;
    }
    return state;
}

__attribute__((noipa)) static unsigned chase(unsigned index) {
    for (unsigned i = 0; i < 400; i++) index = (table[index % ENTRIES] >> 9) + i;
    return index;
}

__attribute__((noipa)) static unsigned descend(unsigned value, int depth) {
    if (depth == 0) return chase(value);
    return descend(value, depth - 1) / (depth | 1) + value;
}

__attribute__((noipa, noreturn)) static void give_up(void) {
    longjmp(escape, 1);
}

int main(int argc, char **argv) {
    if (argc != 3) return 2;
    const long rounds = atol(argv[1]), filler = atol(argv[2]);
    if (!setjmp(escape)) give_up();
    unsigned state = 1;
    for (long round = 0; round < rounds; round++) state += descend(stir(state, filler), 20);
    printf("%u\n", state);
    return 0;
}
