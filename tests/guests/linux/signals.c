/* Signals, timers and sleeps. */
#include "cases.h"

#include <execinfo.h>
#include <sys/resource.h>
#include <sys/time.h>

static volatile int count;
static int values[8];

static void note(int number, siginfo_t *info, void *context) {
    caught = *info;
    values[count++ % 8] = info->si_value.sival_int;
}

static sigset_t block(int number) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    CHECK(sigprocmask(SIG_BLOCK, &set, NULL) == 0);
    return set;
}

static int is_blocked(int number) {
    sigset_t set;
    return sigprocmask(SIG_BLOCK, NULL, &set) == 0 && sigismember(&set, number);
}

static void arm(int timer, long microseconds, long interval) {
    CHECK(setitimer(timer, &(struct itimerval){{0, interval}, {0, microseconds}}, NULL) == 0);
}

CASE(blocked_signal_waits_and_merges) {
    handle(SIGUSR1, note, 0);
    sigset_t set = block(SIGUSR1), pending;
    CHECK(kill(getpid(), SIGUSR1) == 0 && kill(getpid(), SIGUSR1) == 0 && count == 0);
    CHECK(sigpending(&pending) == 0 && sigismember(&pending, SIGUSR1));
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0 && count == 1);
    CHECK(caught.si_code == SI_USER && caught.si_pid == getpid() && caught.si_uid == getuid());
}

CASE(real_time_signals_queue_in_order) {
    handle(SIGRTMIN, note, 0);
    sigset_t set = block(SIGRTMIN);
    for (int i = 1; i <= 3; i++) CHECK(sigqueue(getpid(), SIGRTMIN, (union sigval){i}) == 0);
    CHECK(sigprocmask(SIG_UNBLOCK, &set, NULL) == 0);
    CHECK(count == 3 && values[0] == 1 && values[1] == 2 && values[2] == 3);
}

static void note_mask(int number, siginfo_t *info, void *context) {
    count = is_blocked(number);
}

CASE(flags_shape_a_handler) {
    struct sigaction action;
    handle(SIGUSR1, note_mask, 0);
    CHECK(raise(SIGUSR1) == 0 && count == 1 && !is_blocked(SIGUSR1));
    handle(SIGUSR1, note_mask, SA_NODEFER | SA_RESETHAND);
    CHECK(raise(SIGUSR1) == 0 && count == 0);
    CHECK(sigaction(SIGUSR1, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
    CHECK_FAILS(sigaction(SIGKILL, &action, NULL), EINVAL);
    CHECK(raise(SIGCHLD) == 0 && signal(SIGTERM, SIG_IGN) == SIG_DFL && raise(SIGTERM) == 0);
}

static char *handler_frame;

static void note_stack(int number, siginfo_t *info, void *context) {
    stack_t stack;
    handler_frame = (char *)&stack;
    CHECK(sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_ONSTACK);
    CHECK_FAILS(sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL), EPERM);
}

CASE(handler_runs_on_the_alternate_stack) {
    char *base = map_pages(8, READ_WRITE);
    CHECK_FAILS(sigaltstack(&(stack_t){base, 0, 16}, NULL), ENOMEM);
    CHECK(sigaltstack(&(stack_t){base, 0, 8 * PAGE}, NULL) == 0);
    handle(SIGUSR1, note_stack, SA_ONSTACK);
    CHECK(raise(SIGUSR1) == 0 && handler_frame > base && handler_frame < base + 8 * PAGE);
}

static void *frames[16];

static void unwind(int number, siginfo_t *info, void *context) {
    count = backtrace(frames, 16);
}

CASE(unwinder_passes_the_trampoline) {
    handle(SIGUSR1, unwind, 0);
    CHECK(raise(SIGUSR1) == 0);
    while (count > 0 && frames[count - 1] != __builtin_return_address(0)) count--;
    CHECK(count > 0);
}

CASE(sleep_lasts_as_long_as_asked) {
    int64_t start = nanoseconds(CLOCK_MONOTONIC), end = nanoseconds(CLOCK_REALTIME) + 4000000;
    CHECK(usleep(2000) == 0 && nanoseconds(CLOCK_MONOTONIC) - start >= 2000000);
    struct timespec until = {end / 1000000000, end % 1000000000};
    CHECK(clock_nanosleep(CLOCK_REALTIME, TIMER_ABSTIME, &until, NULL) == 0);
    CHECK(nanoseconds(CLOCK_REALTIME) >= end);
    CHECK_FAILS(nanosleep(&(struct timespec){0, 1000000000}, NULL), EINVAL);
}

CASE_WITHOUT_QEMU(clock_jumps_over_a_long_sleep) {
    struct rusage usage;
    struct timeval day;
    CHECK(sleep(86400) == 0 && nanoseconds(CLOCK_MONOTONIC) / 1000000000 == 86400);
    CHECK(gettimeofday(&day, NULL) == 0 && day.tv_sec == 1735689600 + 86400);
    CHECK(clock() < CLOCKS_PER_SEC / 100 && nanoseconds(CLOCK_THREAD_CPUTIME_ID) < 10000000);
    CHECK(getrusage(RUSAGE_SELF, &usage) == 0 && usage.ru_utime.tv_sec == 0);
}

CASE(alarm_cuts_a_sleep_short) {
    struct timespec left;
    handle(SIGALRM, note, SA_RESTART);
    arm(ITIMER_REAL, 100000, 100000);
    CHECK_FAILS(nanosleep(&(struct timespec){1000, 0}, &left), EINTR);
    CHECK(count > 0 && left.tv_sec > 900 && left.tv_sec < 1000);
    CHECK_FAILS(pause(), EINTR);
    struct itimerval setting;
    CHECK(getitimer(ITIMER_REAL, &setting) == 0 && setting.it_interval.tv_usec == 100000);
}

static int ends[2];

static void feed_pipe(int number, siginfo_t *info, void *context) {
    if (++count == 3) (void)!write(ends[1], "x", 1);
}

CASE(read_restarts_only_if_asked) {
    char byte;
    CHECK(pipe(ends) == 0);
    handle(SIGALRM, feed_pipe, SA_RESTART);
    arm(ITIMER_REAL, 5000, 5000);
    CHECK(read(ends[0], &byte, 1) == 1 && count >= 3);
    handle(SIGALRM, feed_pipe, 0);
    CHECK_FAILS(read(ends[0], &byte, 1), EINTR);
}

CASE(suspend_swaps_the_mask) {
    sigset_t none;
    sigemptyset(&none);
    handle(SIGALRM, note, 0);
    sigset_t set = block(SIGALRM);
    arm(ITIMER_REAL, 1000, 0);
    CHECK_FAILS(sigsuspend(&none), EINTR);
    CHECK(count == 1 && is_blocked(SIGALRM));
    CHECK_FAILS(sigtimedwait(&set, NULL, &(struct timespec){0, 1000}), EAGAIN);
    arm(ITIMER_REAL, 1000, 0);
    CHECK(sigwaitinfo(&set, &caught) == SIGALRM && count == 1);
}

CASE(timer_interrupts_computation_without_harm) {
    handle(SIGPROF, note, 0);
    arm(ITIMER_PROF, 3, 3);
    double sum = 0;
    long steps = 0;
    while (count < 5) sum += 0.5, steps++;
    arm(ITIMER_PROF, 0, 0);
    CHECK(sum == 0.5 * steps);
}

CASE(posix_timer_counts_overruns) {
    timer_t timer;
    struct sigevent event = {.sigev_signo = SIGUSR1, .sigev_value.sival_int = 7};
    struct itimerspec setting = {{0, 1000000}, {0, 1000000}};
    sigset_t set = block(SIGUSR1);
    CHECK(timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    CHECK(timer_settime(timer, 0, &setting, NULL) == 0 && usleep(10500) == 0);
    CHECK(sigwaitinfo(&set, &caught) == SIGUSR1 && caught.si_value.sival_int == 7);
    CHECK(caught.si_code == SI_TIMER && timer_getoverrun(timer) >= 9);
    CHECK(timer_gettime(timer, &setting) == 0 && setting.it_interval.tv_nsec == 1000000);
    CHECK(timer_delete(timer) == 0);
}
