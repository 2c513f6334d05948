/* Timers and signals as descriptors, and timers on a thread's own clock. */
#include "cases.h"

#include <poll.h>
#include <pthread.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

enum { MILLISECOND = 1000000 };

static void arm(int timer, long first, long interval) {
    CHECK(timerfd_settime(timer, 0, &(struct itimerspec){{0, interval}, {0, first}}, NULL) == 0);
}

static uint64_t expiries(int timer) {
    uint64_t count = 0;
    CHECK(read(timer, &count, sizeof count) == sizeof count);
    return count;
}

static int is_ready(int file, int milliseconds) {
    return poll(&(struct pollfd){file, POLLIN}, 1, milliseconds);
}

static sigset_t block(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    CHECK(pthread_sigmask(SIG_BLOCK, &set, NULL) == 0);
    return set;
}

CASE(timer_file_counts_expiries) {
    int timer = timerfd_create(CLOCK_MONOTONIC, 0);
    int64_t start = nanoseconds(CLOCK_MONOTONIC);
    CHECK(is_ready(timer, 1) == 0);
    arm(timer, 2 * MILLISECOND, 0);
    CHECK(expiries(timer) == 1 && nanoseconds(CLOCK_MONOTONIC) - start >= 3 * MILLISECOND);
    CHECK(is_ready(timer, 3) == 0);

    struct itimerspec setting;
    arm(timer, MILLISECOND, MILLISECOND);
    CHECK(usleep(5500) == 0 && timerfd_gettime(timer, &setting) == 0);
    CHECK(setting.it_interval.tv_nsec == MILLISECOND && setting.it_value.tv_nsec <= MILLISECOND);
    CHECK(expiries(timer) >= 5 && is_ready(timer, -1) == 1);
    arm(timer, 0, 0);
    CHECK(fcntl(timer, F_SETFL, O_NONBLOCK) == 0);
    CHECK_FAILS(read(timer, &start, sizeof start), EAGAIN);
    CHECK_FAILS(read(timer, &start, 4), EINVAL);
    CHECK_FAILS(write(timer, &start, sizeof start), EINVAL);
    CHECK_FAILS(timerfd_gettime(1, &setting), EINVAL);
    CHECK_FAILS(timerfd_create(CLOCK_PROCESS_CPUTIME_ID, 0), EINVAL);
}

static void *arm_for_time_of_day(void *timer) {
    CHECK(usleep(1000) == 0);
    int64_t end = nanoseconds(CLOCK_REALTIME) + MILLISECOND;
    struct itimerspec setting = {{0, MILLISECOND}, {end / 1000000000, end % 1000000000}};
    CHECK(timerfd_settime((long)timer, TFD_TIMER_ABSTIME, &setting, NULL) == 0);
    return NULL;
}

CASE(timer_file_wakes_a_thread_that_already_waits) {
    long timer = timerfd_create(CLOCK_REALTIME, TFD_NONBLOCK);
    int list = epoll_create1(0);
    struct epoll_event event = {EPOLLIN | EPOLLET, {.u64 = 7}};
    pthread_t thread;
    CHECK(epoll_ctl(list, EPOLL_CTL_ADD, timer, &event) == 0);
    CHECK(pthread_create(&thread, NULL, arm_for_time_of_day, (void *)timer) == 0);
    for (int i = 0; i < 3; i++)
        CHECK(epoll_wait(list, &event, 1, -1) == 1 && event.data.u64 == 7 && expiries(timer) > 0);
}

CASE_WITHOUT_QEMU(epoll_waits_for_nanoseconds) {
    struct epoll_event event;
    int64_t start = nanoseconds(CLOCK_MONOTONIC);
    CHECK(epoll_pwait2(epoll_create1(0), &event, 1, &(struct timespec){0, 250000}, NULL) == 0);
    CHECK((nanoseconds(CLOCK_MONOTONIC) - start) / 50000 == 5);
}

static void *queue_later(void *unused) {
    CHECK(usleep(1000) == 0 && sigqueue(getpid(), SIGRTMIN, (union sigval){3}) == 0);
    return NULL;
}

CASE(signal_file_takes_blocked_signals) {
    struct signalfd_siginfo records[3];
    sigset_t queued = block(SIGRTMIN), plain = block(SIGUSR1), pending;
    int file = signalfd(-1, &queued, SFD_CLOEXEC);
    CHECK(raise(SIGUSR1) == 0 && is_ready(file, 0) == 0);
    for (int i = 1; i <= 2; i++) CHECK(sigqueue(getpid(), SIGRTMIN, (union sigval){i}) == 0);
    CHECK(is_ready(file, 0) == 1 && read(file, records, sizeof records) == 2 * sizeof *records);
    CHECK(records[0].ssi_signo == SIGRTMIN && records[0].ssi_code == SI_QUEUE);
    CHECK(records[0].ssi_pid == getpid() && records[0].ssi_int == 1 && records[1].ssi_int == 2);

    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, queue_later, NULL) == 0);
    CHECK(read(file, records, sizeof records) == sizeof *records && records[0].ssi_int == 3);
    CHECK(signalfd(file, &plain, 0) == file);
    CHECK_FAILS(read(file, records, 8), EINVAL);
    CHECK(read(file, records, sizeof records) == sizeof *records &&
          records[0].ssi_signo == SIGUSR1);
    CHECK(sigpending(&pending) == 0 && !sigismember(&pending, SIGUSR1));
}

CASE(timer_sends_an_ignored_signal_that_is_blocked) {
    timer_t timer;
    struct signalfd_siginfo record;
    sigset_t set = block(SIGURG);
    CHECK(timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGURG}, &timer) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){{0, MILLISECOND}, {0, 1}}, NULL) == 0);
    CHECK(sigwaitinfo(&set, NULL) == SIGURG);
    CHECK(read(signalfd(-1, &set, 0), &record, sizeof record) > 0 && record.ssi_code == SI_TIMER);
}

static void *work_for(void *duration) {
    int64_t start = nanoseconds(CLOCK_THREAD_CPUTIME_ID);
    while (nanoseconds(CLOCK_THREAD_CPUTIME_ID) - start < (long)duration) continue;
    return NULL;
}

CASE_WITHOUT_QEMU(timer_on_a_threads_clock_counts_no_other) {
    enum { LIMIT = 20000 };
    timer_t timer;
    pthread_t thread;
    sigset_t set = block(SIGALRM), pending;
    CHECK(timer_create(CLOCK_THREAD_CPUTIME_ID, NULL, &timer) == 0);
    CHECK(pthread_create(&thread, NULL, work_for, (void *)(2L * LIMIT)) == 0);
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, LIMIT}}, NULL) == 0);
    CHECK(pthread_join(thread, NULL) == 0);
    CHECK(sigpending(&pending) == 0 && !sigismember(&pending, SIGALRM));
    work_for((void *)LIMIT);
    CHECK(sigtimedwait(&set, NULL, &(struct timespec){0}) == SIGALRM);
}
