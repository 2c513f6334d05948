/* threads COUNT ROUNDS makes threads fight over memory in every way, and prints what must come of
 * it whatever their timing. */
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { MOST_THREADS = 16, PAGE = 4096 };

static long rounds;
static long by_lr_sc, by_mutex, by_spinlock;
static atomic_long by_amo, faults;
static atomic_int spinlock;
static volatile unsigned char own_bytes[MOST_THREADS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_barrier_t barrier;
static volatile long *doomed_page;
static _Thread_local sigjmp_buf escape;

/* The longest loop for which the ISA promises progress: 16 instructions. */
static void increment_with_lr_sc(long *counter) {
    long value, failed;
    __asm__ volatile("1: lr.d %0, (%2)\n"
                     "   .rept 12\n addi %0, %0, 1\n .endr\n"
                     "   addi %0, %0, -11\n"
                     "   sc.d %1, %0, (%2)\n"
                     "   bnez %1, 1b"
                     : "=&r"(value), "=&r"(failed)
                     : "r"(counter)
                     : "memory");
}

static void count_in_every_way(long thread) {
    increment_with_lr_sc(&by_lr_sc);
    atomic_fetch_add(&by_amo, 1);
    own_bytes[thread]++;

    pthread_mutex_lock(&mutex);
    by_mutex++;
    pthread_mutex_unlock(&mutex);

    while (atomic_exchange_explicit(&spinlock, 1, memory_order_acquire)) sched_yield();
    by_spinlock++;
    atomic_store_explicit(&spinlock, 0, memory_order_release);
}

static void leave_fault(int number) {
    faults++;
    siglongjmp(escape, number);
}

/* The first thread takes a page away, and the others' TLBs must lose it too. */
static void shoot_down(long thread) {
    pthread_barrier_wait(&barrier);
    if (thread == 0) {
        while (doomed_page[0] < 50) sched_yield();
        mprotect((void *)doomed_page, PAGE, PROT_NONE);
    } else if (!sigsetjmp(escape, 1)) {
        for (;;) {
            __atomic_fetch_add(doomed_page, 1, __ATOMIC_RELAXED);
            if (doomed_page[0] % 16 == 0) sched_yield();
        }
    }
}

static void *run_thread(void *argument) {
    pthread_barrier_wait(&barrier);
    for (long i = 0; i < rounds; i++) increment_with_lr_sc(&by_lr_sc);
    for (long i = 0; i < rounds; i++) count_in_every_way((long)argument);
    shoot_down((long)argument);
    return NULL;
}

int main(int argc, char **argv) {
    const long count = argc == 3 ? atol(argv[1]) : 0;
    if (count < 2 || count > MOST_THREADS) return 2;
    rounds = atol(argv[2]);
    signal(SIGSEGV, leave_fault);
    doomed_page = mmap(NULL, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    pthread_barrier_init(&barrier, NULL, count);

    pthread_t threads[MOST_THREADS];
    for (long i = 1; i < count; i++) pthread_create(&threads[i], NULL, run_thread, (void *)i);
    run_thread(NULL);
    for (long i = 1; i < count; i++) pthread_join(threads[i], NULL);

    printf("%ld %ld %ld %ld %ld", by_lr_sc, (long)by_amo, by_mutex, by_spinlock, (long)faults);
    for (long i = 0; i < count; i++) printf(" %d", own_bytes[i]);
    putchar('\n');
    return 0;
}
