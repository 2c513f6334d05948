/* Ways for a program to end badly. */
#include "cases.h"

#include <pthread.h>
#include <sys/time.h>

__attribute__((noinline)) void poke(volatile int *pointer) {
    *pointer = 1; /* the faulting line */
}

CASE(null_pointer) {
    static int *volatile nothing;
    poke(nothing + 2);
}

CASE(in_library) {
    static const char *volatile nothing;
    exit(strlen(nothing));
}

CASE(constant) {
    poke((int *)"constant");
}

__attribute__((noinline)) long recurse(long depth) {
    volatile char frame[1 << 16];
    frame[0] = 1;
    return depth < 0 ? 0 : recurse(depth + 1) + frame[0];
}

CASE(overflow) {
    recurse(0);
}

CASE(aborts) {
    abort();
}

CASE(vector) {
    __asm__ volatile(".word 0x0d0572d7"); /* vsetvli t0, a0, e32, m1, ta, ma */
}

CASE(unhandled_alarm) {
    alarm(5);
    pause();
}

static pthread_mutex_t held = PTHREAD_MUTEX_INITIALIZER;

static void *wait_for_mutex(void *unused) {
    return (void *)(long)pthread_mutex_lock(&held);
}

CASE(deadlock) {
    pthread_t thread;
    signal(SIGALRM, SIG_IGN); /* so this timer, which ticks for ever, wakes nobody */
    setitimer(ITIMER_REAL, &(struct itimerval){{1, 0}, {1, 0}}, NULL);
    pthread_mutex_lock(&held);
    pthread_create(&thread, NULL, wait_for_mutex, NULL);
    pthread_join(thread, NULL);
}

CASE(paused) {
    pause();
}

CASE(endless_output) {
    static char block[PAGE];
    for (;;) (void)!write(1, block, sizeof block);
}

CASE(endless_memory) {
    for (;;)
        CHECK(mmap(NULL, 16 << 20, READ_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0) !=
              MAP_FAILED);
}

CASE(endless_threads) {
    pthread_t thread;
    int count = 1;
    pthread_mutex_lock(&held);
    while (pthread_create(&thread, NULL, wait_for_mutex, NULL) == 0) count++;
    printf("%d threads\n", count);
}

CASE(endless_files) {
    while (open("/dev/null", O_RDONLY) >= 0) continue;
    CHECK(errno == EMFILE);
}

CASE(unsynced_mapping) {
    int file = open("mapped", O_RDWR | O_CREAT, 0666);
    CHECK(ftruncate(file, 4) == 0);
    memcpy(mmap(NULL, PAGE, READ_WRITE, MAP_SHARED, file, 0), "kept", 4);
    abort();
}
