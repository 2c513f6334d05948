/* A discrete-event simulation on a binary heap of pointers: malloc, and comparisons that miss. */
#include "workload.h"

enum { HOPS = 4, LONGEST_DELAY = 1 << 20 };

struct event {
    uint64_t time;
    uint32_t hops_left;
    char payload[60];
};

struct queue {
    struct event **heap; /* from index 1 */
    size_t size;
};

PROFILED void schedule(struct queue *queue, uint64_t time, uint32_t hops_left) {
    struct event *event = malloc(sizeof *event);
    if (!event) abort();
    event->time = time;
    event->hops_left = hops_left;
    size_t at = ++queue->size;
    for (; at > 1 && queue->heap[at / 2]->time > time; at /= 2)
        queue->heap[at] = queue->heap[at / 2];
    queue->heap[at] = event;
}

PROFILED struct event *take_earliest(struct queue *queue) {
    struct event **heap = queue->heap;
    struct event *earliest = heap[1], *last = heap[queue->size--];
    size_t at = 1;
    for (size_t child = 2; child <= queue->size; at = child, child *= 2) {
        if (child < queue->size && heap[child + 1]->time < heap[child]->time) child++;
        if (last->time <= heap[child]->time) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return earliest;
}

int main(int argc, char **argv) {
    const long count = argument(argc, argv, 1, (struct parameter){"messages", 1, 11000, 20000000});
    struct queue queue = {allocate(count + 1, sizeof(struct event *)), 0};
    uint64_t seed = 1, now = 0;
    for (long i = 0; i < count; i++) schedule(&queue, random_below(&seed, LONGEST_DELAY), HOPS - 1);

    long handled = 0;
    bool in_order = true;
    for (; queue.size > 0; handled++) {
        struct event *event = take_earliest(&queue);
        in_order &= event->time >= now;
        now = event->time;
        if (event->hops_left)
            schedule(&queue, now + random_below(&seed, LONGEST_DELAY), event->hops_left - 1);
        free(event);
    }
    return verdict(in_order && handled == count * HOPS, "every event is handled, in order");
}
