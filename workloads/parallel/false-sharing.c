/* Two threads, each with a counter of its own, in one cache line that they take from each other.
 * false-sharing-padded is this file with a line for each counter. */
#include "workload.h"

#include <pthread.h>
#include <stdatomic.h>

#ifdef PADDED
#define APART _Alignas(LINE_BYTES)
#else
#define APART
#endif

static _Alignas(LINE_BYTES) struct {
    APART atomic_long sent;
    APART atomic_long received;
} counters;

PROFILED void *count_sent(void *messages) {
    for (long left = *(const long *)messages; left > 0; left--)
        atomic_fetch_add_explicit(&counters.sent, 1, memory_order_relaxed);
    return NULL;
}

PROFILED void count_received(long messages) {
    for (long left = messages; left > 0; left--)
        atomic_fetch_add_explicit(&counters.received, 1, memory_order_relaxed);
}

int main(int argc, char **argv) {
    long messages = argument(argc, argv, 1, (struct parameter){"messages", 1, 10000, 1 << 30});
    pthread_t sender;
    if (pthread_create(&sender, NULL, count_sent, &messages)) abort();
    count_received(messages);
    pthread_join(sender, NULL);
    return verdict(counters.sent == messages && counters.received == messages, "no count is lost");
}
