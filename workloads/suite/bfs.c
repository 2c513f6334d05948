/* Breadth-first search of a random graph: scattered loads that decide branches. */
#include "workload.h"

enum { DEGREE = 6 };

struct vertex {
    uint32_t edges[DEGREE];
    uint32_t level; /* 1 at the root, 0 if not reached */
    uint32_t parent;
};

/* The first edges form a ring, so that every vertex can be reached. */
PROFILED void connect(struct vertex *graph, uint32_t count) {
    uint64_t seed = 1;
    for (uint32_t v = 0; v < count; v++) {
        graph[v].edges[0] = v + 1 < count ? v + 1 : 0;
        for (int e = 1; e < DEGREE; e++) graph[v].edges[e] = random_below(&seed, count);
    }
}

/* Returns how many vertices it reached. */
PROFILED uint32_t search(struct vertex *graph, uint32_t *queue) {
    uint32_t tail = 0;
    queue[tail++] = 0;
    graph[0].level = 1;
    for (uint32_t head = 0; head < tail; head++) {
        const struct vertex *from = &graph[queue[head]];
        for (int e = 0; e < DEGREE; e++) {
            struct vertex *to = &graph[from->edges[e]];
            if (to->level) continue;
            to->level = from->level + 1;
            to->parent = queue[head];
            queue[tail++] = from->edges[e];
        }
    }
    return tail;
}

/* Levels are distances if no edge skips one and each vertex is one below its parent. */
PROFILED bool are_distances(const struct vertex *graph, uint32_t count) {
    bool right = true;
    for (uint32_t v = 0; v < count; v++) {
        right &= v == 0 || graph[graph[v].parent].level + 1 == graph[v].level;
        for (int e = 0; e < DEGREE; e++)
            right &= graph[graph[v].edges[e]].level <= graph[v].level + 1;
    }
    return right;
}

int main(int argc, char **argv) {
    const long count = argument(argc, argv, 1, (struct parameter){"vertices", 1, 72000, 50000000});
    struct vertex *graph = allocate(count, sizeof *graph);
    connect(graph, count);
    const uint32_t reached = search(graph, allocate(count, sizeof(uint32_t)));
    return verdict(reached == count && are_distances(graph, count), "every level is a distance");
}
