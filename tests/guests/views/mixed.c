/* Three costs in three functions, one of them recursive. Arguments: how many divides, and then
 * "crash" or an exit status. */
#include <stdlib.h>
#include <string.h>

enum { NODES = 1500, STRIDE = 8 };

static long links[NODES * STRIDE];

__attribute__((noipa)) static unsigned long divide(unsigned long value, long times) {
    while (times--) value = ~0UL / (value % 7 + 3); /* the divide */
    return value;
}

__attribute__((noipa)) static long chase(void) {
    long at = 0;
    for (int i = 0; i < 2 * NODES; i++) at = links[at]; /* the chase */
    return at;
}

__attribute__((noipa)) static unsigned long descend(int depth, long times) {
    return depth ? descend(depth - 1, times) ^ divide(depth, times) : 1;
}

int main(int argc, char **argv) {
    for (long i = 0; i < NODES; i++) links[i * STRIDE] = (i + 617) % NODES * STRIDE;
    volatile unsigned long sum = chase() + descend(4, argc > 1 ? atol(argv[1]) : 200);
    (void)sum;
    if (argc > 2 && strcmp(argv[2], "crash") == 0) __builtin_trap();
    return argc > 2 ? atoi(argv[2]) : 0;
}
