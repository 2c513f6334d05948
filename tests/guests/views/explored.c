/* Phases that the page must tell apart: arithmetic, then misses, then a second thread. */
#include <pthread.h>
#include <stdlib.h>

#define APART __attribute__((noipa))

enum { PAGES = 96, WORDS_IN_PAGE = 512 };

#ifndef ROUNDS
#define ROUNDS 12
#endif

static inline __attribute__((always_inline)) unsigned long lightly(unsigned long n) {
    return (n | 1) * n; /* the light line */
}

APART unsigned long divide(unsigned long n) {
    for (unsigned long i = 3; i < 1500; i++) {
        n = ~n / i; /* the heavy line */
        n = lightly(n);
    }
    return n;
}

APART unsigned long stride(const unsigned long *words, int rounds) {
    unsigned long at = 0;
    for (int i = 0; i < rounds * PAGES; i++) at = words[at]; /* the stride */
    return at;
}

APART unsigned long *link_pages(void) {
    unsigned long *words = malloc(sizeof *words * PAGES * WORDS_IN_PAGE); /* the allocation */
    for (unsigned long i = 0; i < PAGES; i++)
        words[i * WORDS_IN_PAGE] = (i + 37) % PAGES * WORDS_IN_PAGE;
    return words;
}

APART unsigned long shared(unsigned long n, int steps) {
    for (int i = 0; i < steps; i++) n = n * n + 7;
    return n;
}

APART void *helper(void *argument) {
    return (void *)(shared((unsigned long)argument, 9000) + 1);
}

unsigned long (*volatile chosen)(unsigned long) = divide;

int main(void) {
    const unsigned long *words = link_pages();
    unsigned long n = chosen(5);
    n += stride(words, ROUNDS);
    n += shared(n, 3000);
    pthread_t thread;
    pthread_create(&thread, NULL, helper, (void *)n);
    return pthread_join(thread, NULL);
}
