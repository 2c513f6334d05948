/* Threads and futexes. */
#include "cases.h"

#include <fenv.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>

enum { THREADS = 3, ROUNDS = 40 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static volatile long shared;
static __thread long own = 5;

static pthread_t start(void *(*function)(void *), long argument) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, function, (void *)argument) == 0);
    return thread;
}

static long join(pthread_t thread) {
    void *result;
    CHECK(pthread_join(thread, &result) == 0);
    return (long)result;
}

static void *take_turns(void *index) {
    for (int round = 0; round < ROUNDS; round++) {
        pthread_mutex_lock(&mutex);
        while (shared % THREADS != (long)index) pthread_cond_wait(&changed, &mutex);
        shared++;
        own += (long)index;
        pthread_cond_broadcast(&changed);
        pthread_mutex_unlock(&mutex);
    }
    return (void *)own;
}

CASE(threads_take_turns_with_storage_of_their_own) {
    pthread_t threads[THREADS];
    for (long i = 0; i < THREADS; i++) threads[i] = start(take_turns, i);
    for (long i = 0; i < THREADS; i++) CHECK(join(threads[i]) == 5 + ROUNDS * i);
    CHECK(shared == THREADS * ROUNDS && own == 5);
}

static void *answer_by_spinning(void *unused) {
    fesetround(FE_DOWNWARD);
    shared = 1;
    while (shared != 2) continue;
    return (void *)(long)fegetround();
}

CASE(spinning_thread_is_preempted) {
    pthread_t thread = start(answer_by_spinning, 0);
    while (shared != 1) continue;
    shared = 2;
    CHECK(fegetround() == FE_TONEAREST && join(thread) == FE_DOWNWARD);
}

static void *add_by_exchange(void *unused) {
    for (int i = 0; i < 300; i++) {
        long old = shared;
        if (i % 100 == 0) sched_yield();
        while (!__atomic_compare_exchange_n(&shared, &old, old + 1, 0, __ATOMIC_SEQ_CST,
                                            __ATOMIC_SEQ_CST))
            continue;
    }
    return NULL;
}

CASE(atomic_updates_are_not_lost) {
    pthread_t first = start(add_by_exchange, 0), second = start(add_by_exchange, 0);
    CHECK(join(first) + join(second) == 0 && shared == 600);
}

static long futex(int *word, int operation, int value, long count, int *other, int extra) {
    return syscall(SYS_futex, word, operation | FUTEX_PRIVATE_FLAG, value, count, other, extra);
}

CASE(waits_time_out) {
    int word = 1;
    int64_t begin = nanoseconds(CLOCK_MONOTONIC), end = nanoseconds(CLOCK_REALTIME) + 3000000;
    CHECK_FAILS(futex(&word, FUTEX_WAIT, 0, 0, NULL, 0), EAGAIN);
    CHECK_FAILS(futex(&word, FUTEX_WAIT, 1, (long)&(struct timespec){0, 1000000}, NULL, 0),
                ETIMEDOUT);
    CHECK(nanoseconds(CLOCK_MONOTONIC) - begin >= 1000000);
    struct timespec until = {end / 1000000000, end % 1000000000};
    pthread_mutex_lock(&mutex);
    CHECK(pthread_cond_timedwait(&changed, &mutex, &until) == ETIMEDOUT);
    CHECK(nanoseconds(CLOCK_REALTIME) >= end);
}

static int words[2];

static void *wait_on_first_word(void *unused) {
    return (void *)futex(&words[0], FUTEX_WAIT, 0, 0, NULL, 0);
}

CASE(waiter_is_requeued_and_woken_by_an_operation) {
    pthread_t thread = start(wait_on_first_word, 0);
    while (futex(&words[0], FUTEX_CMP_REQUEUE, 0, 1, &words[1], 0) == 0) usleep(100);
    CHECK(futex(&words[0], FUTEX_WAKE, 1, 0, NULL, 0) == 0);
    int add_if_zero = FUTEX_OP(FUTEX_OP_ADD, 7, FUTEX_OP_CMP_EQ, 0);
    CHECK(futex(&words[0], FUTEX_WAKE_OP, 1, 1, &words[1], add_if_zero) == 1);
    CHECK(join(thread) == 0 && words[1] == 7);
}

static void *write_much(void *end) {
    return (void *)write((long)end, map_pages(25, PROT_READ), 100000);
}

CASE(pipe_blocks_only_its_own_thread) {
    static char buffer[30000];
    int ends[2];
    CHECK(pipe(ends) == 0);
    pthread_t thread = start(write_much, ends[1]);
    for (long total = 0, count; total < 100000; total += count)
        CHECK((count = read(ends[0], buffer, sizeof buffer)) > 0);
    CHECK(join(thread) == 100000);
}

static void note_thread(int number, siginfo_t *info, void *context) {
    own = gettid();
}

static void *await_handler(void *unused) {
    while (*(volatile long *)&own == 5) usleep(1000);
    return (void *)(long)(own == gettid());
}

CASE(signal_reaches_the_thread_that_allows_it) {
    handle(SIGUSR1, note_thread, 0);
    pthread_t thread = start(await_handler, 0);
    CHECK(pthread_kill(thread, SIGUSR1) == 0 && join(thread) == 1);
    sigset_t all;
    sigfillset(&all);
    thread = start(await_handler, 0);
    CHECK(pthread_sigmask(SIG_BLOCK, &all, NULL) == 0 && kill(getpid(), SIGUSR1) == 0);
    CHECK(join(thread) == 1 && own == 5);
}

static void *wait_for_good(void *semaphore) {
    sem_wait(semaphore);
    return NULL;
}

CASE(blocked_thread_is_cancelled) {
    sem_t never;
    sem_init(&never, 0, 0);
    pthread_t thread = start(wait_for_good, (long)&never);
    CHECK(usleep(1000) == 0 && pthread_cancel(thread) == 0);
    CHECK(join(thread) == (long)PTHREAD_CANCELED);
}

static void *outlive_main(void *main_thread) {
    CHECK(join((pthread_t)main_thread) == 7);
    puts("ok");
    return NULL;
}

CASE(process_outlives_its_main_thread) {
    start(outlive_main, (long)pthread_self());
    pthread_exit((void *)7);
}

static void *lock_and_die(void *unused) {
    return (void *)(long)pthread_mutex_lock(&mutex);
}

CASE_WITHOUT_QEMU(robust_mutex_reports_its_dead_owner) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    CHECK(pthread_mutex_init(&mutex, &attributes) == 0 && join(start(lock_and_die, 0)) == 0);
    CHECK(pthread_mutex_lock(&mutex) == EOWNERDEAD);
}

CASE(thread_has_a_name_a_stack_and_a_cpu) {
    char name[16];
    pthread_attr_t attributes;
    char *stack;
    size_t size;
    CHECK(pthread_setname_np(pthread_self(), "worker") == 0);
    CHECK(pthread_getname_np(pthread_self(), name, 16) == 0 && strcmp(name, "worker") == 0);
    CHECK(pthread_getattr_np(pthread_self(), &attributes) == 0);
    CHECK(pthread_attr_getstack(&attributes, (void **)&stack, &size) == 0);
    CHECK(name > stack && name < stack + size);
    cpu_set_t allowed, one;
    CHECK(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
    for (int cpu = 0; cpu < 8; cpu++) {
        if (!CPU_ISSET(cpu, &allowed)) continue;
        CPU_ZERO(&one);
        CPU_SET(cpu, &one);
        CHECK(sched_setaffinity(0, sizeof one, &one) == 0 && sched_getcpu() == cpu);
    }
}

static void *read_own_name(void *semaphore) {
    char name[16];
    CHECK(sem_wait(semaphore) == 0 && pthread_getname_np(pthread_self(), name, sizeof name) == 0);
    return (void *)(long)strcmp(name, "named");
}

CASE(thread_is_named_by_another) {
    char name[16];
    sem_t named;
    sem_init(&named, 0, 0);
    pthread_t thread = start(read_own_name, (long)&named);
    CHECK(pthread_setname_np(thread, "named") == 0);
    CHECK(pthread_getname_np(thread, name, sizeof name) == 0 && strcmp(name, "named") == 0);
    CHECK(sem_post(&named) == 0 && join(thread) == 0);
}

static void *add_until_told(void *unused) {
    long added = 0;
    for (shared = 1; shared == 1; added++) __atomic_fetch_add(&words[1], 1, __ATOMIC_RELAXED);
    return (void *)added;
}

CASE(futex_operation_is_atomic) {
    pthread_t thread = start(add_until_told, 0);
    while (shared == 0) sched_yield();
    for (int i = 0; i < ROUNDS; i++)
        futex(&words[0], FUTEX_WAKE_OP, 1, 1, &words[1], FUTEX_OP(FUTEX_OP_ADD, 1, 0, 0));
    shared = 2;
    long added = join(thread);
    CHECK(words[1] == added + ROUNDS);
}

static void inherit_priority(int robustness) {
    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setprotocol(&attributes, PTHREAD_PRIO_INHERIT);
    pthread_mutexattr_setrobust(&attributes, robustness);
    CHECK(pthread_mutex_init(&mutex, &attributes) == 0);
}

static void *add_under_mutex(void *unused) {
    for (int round = 0; round < ROUNDS; round++) {
        CHECK(pthread_mutex_lock(&mutex) == 0);
        long old = shared;
        sched_yield();
        shared = old + 1;
        CHECK(pthread_mutex_unlock(&mutex) == 0);
    }
    return NULL;
}

static void *lock_for_a_while(void *unused) {
    int64_t end = nanoseconds(CLOCK_REALTIME) + 2000000;
    CHECK(pthread_mutex_trylock(&mutex) == EBUSY);
    long result =
        pthread_mutex_timedlock(&mutex, &(struct timespec){end / 1000000000, end % 1000000000});
    CHECK(nanoseconds(CLOCK_REALTIME) >= end);
    return (void *)result;
}

CASE(mutex_with_priority_inheritance_excludes) {
    pthread_t threads[THREADS];
    inherit_priority(PTHREAD_MUTEX_STALLED);
    handle(SIGUSR1, note_thread, 0);
    CHECK(pthread_mutex_lock(&mutex) == 0);
    for (int i = 0; i < THREADS; i++) threads[i] = start(add_under_mutex, 0);
    CHECK(join(start(lock_for_a_while, 0)) == ETIMEDOUT && pthread_kill(threads[0], SIGUSR1) == 0);
    CHECK(usleep(100) == 0 && shared == 0 && pthread_mutex_unlock(&mutex) == 0);
    for (int i = 0; i < THREADS; i++) join(threads[i]);
    CHECK(shared == THREADS * ROUNDS);
}

static void *lock_and_die_later(void *unused) {
    CHECK(pthread_mutex_lock(&mutex) == 0);
    shared = 1;
    return (void *)(long)usleep(100);
}

CASE_WITHOUT_QEMU(waiter_inherits_a_robust_mutex) {
    inherit_priority(PTHREAD_MUTEX_ROBUST);
    start(lock_and_die_later, 0);
    while (shared == 0) sched_yield();
    CHECK(pthread_mutex_lock(&mutex) == EOWNERDEAD && pthread_mutex_consistent(&mutex) == 0);
    CHECK(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_trylock(&mutex) == 0);
}
