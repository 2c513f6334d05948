/* Calls a region of three unlike phases. Each reads the cycle counter at its boundaries, and the
 * program prints where those lie on average, as parts of the region. Usage: phases CALLS [THREADS]
 */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum { MARKS = 4, MAX_THREADS = 4 };

static inline unsigned long now(void) {
    unsigned long cycle;
    __asm__ volatile("rdcycle %0" : "=r"(cycle));
    return cycle;
}

struct state {
    unsigned long marks[MARKS];
    unsigned long a, b, c;
    double x;
};

__attribute__((noipa)) static void step(struct state *state) {
    unsigned long a = state->a, b = state->b, c = state->c;
    double x = state->x;
    const unsigned long start = now();
    for (int i = 0; i < 150; i++) a += i, b ^= a, c += b >> 3; /* adding */
    __asm__ volatile("" : "+r"(a), "+r"(b), "+r"(c));
    const unsigned long added = now();
    for (int i = 0; i < 30; i++) x = 3.1 / (x + 1.3); /* dividing */
    __asm__ volatile("" : "+f"(x));
    const unsigned long divided = now();
    for (int i = 0; i < 70; i++) a = a * a * b + 1; /* multiplying */
    __asm__ volatile("" : "+r"(a));
    const unsigned long end = now();
    *state = (struct state){{0, state->marks[1] + added - start, state->marks[2] + divided - start,
                             state->marks[3] + end - start},
                            a,
                            b,
                            c,
                            x};
}

static int calls;

static void *work(void *state) {
    for (int i = 0; i < calls; i++) step(state);
    return NULL;
}

int main(int argc, char **argv) {
    static struct state states[MAX_THREADS];
    pthread_t threads[MAX_THREADS];
    const int thread_count = argc > 2 ? atoi(argv[2]) : 1;
    calls = atoi(argv[1]);
    for (int i = 1; i < thread_count; i++) pthread_create(&threads[i], NULL, work, &states[i]);
    work(&states[0]);
    for (int i = 1; i < thread_count; i++) pthread_join(threads[i], NULL);
    const unsigned long *marks = states[0].marks;
    printf("%f %f\n", (double)marks[1] / marks[3], (double)marks[2] / marks[3]);
    return 0;
}
