/* A victim of contention that needs latency: chase [LOG2_KIB [LOADS]] follows a scattered ring.
 *
 * By default the ring has 4 MiB and lives in DRAM. `resident` is this file with a ring of 512 KiB,
 * which stays in the last-level cache until a co-runner evicts it. */
#include "workload.h"

#ifdef RESIDENT
enum { USUAL_LOG2_KIB = 9, USUAL_LOADS = 60000 };
#else
enum { USUAL_LOG2_KIB = 12, USUAL_LOADS = 30000 };
#endif

struct node {
    _Alignas(LINE_BYTES) const struct node *next;
};

/* A congruential generator of full period, for any power of two. */
static size_t successor(size_t index, size_t count) {
    return (index * 1664525 + 1013904223) & (count - 1);
}

PROFILED void link_ring(struct node *nodes, size_t count) {
    for (size_t i = 0; i < count; i++) nodes[i].next = &nodes[successor(i, count)];
}

PROFILED const struct node *follow(const struct node *node, long loads) {
    while (loads-- > 0) node = node->next;
    return node;
}

int main(int argc, char **argv) {
    const struct parameter size = {"log2 of the KiB", 0, USUAL_LOG2_KIB, 22};
    const size_t count = (1024ul << argument(argc, argv, 1, size)) / sizeof(struct node);
    const long loads =
        argument(argc, argv, 2, (struct parameter){"loads", 1, USUAL_LOADS, 1 << 30});
    struct node *nodes = allocate(count, sizeof *nodes);
    link_ring(nodes, count);

    size_t last = 0;
    for (long i = 0; i < loads; i++) last = successor(last, count);
    return verdict(follow(nodes, loads) == &nodes[last], "the chase ends where it should");
}
