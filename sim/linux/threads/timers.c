#include "sim/linux/clock.h"
#include "sim/linux/process.h"

GArray *timers_create(void) {
    static const struct timer interval_timers[INTERVAL_TIMERS] = {
        [ITIMER_REAL] = {true, .info = {SIGALRM, .code = SI_KERNEL}},
        [ITIMER_VIRTUAL] = {true, .counts_cpu_time = true, .info = {SIGVTALRM, .code = SI_KERNEL}},
        [ITIMER_PROF] = {true, .counts_cpu_time = true, .info = {SIGPROF, .code = SI_KERNEL}},
    };
    GArray *timers = g_array_new(false, true, sizeof(struct timer));
    return g_array_append_vals(timers, interval_timers, INTERVAL_TIMERS);
}

uint64_t timer_now(const struct process *process, const struct timer *timer) {
    return timer->counts_cpu_time ? process->scheduler.cycles : process->platform->now;
}

uint64_t timer_remaining(const struct process *process, const struct timer *timer) {
    uint64_t now = timer_now(process, timer);
    return timer->expiry > now ? timer->expiry - now : 0;
}

static void expire(struct process *process, struct timer *timer) {
    uint64_t late = timer_now(process, timer) - timer->expiry;
    uint64_t missed = timer->interval ? late / timer->interval : 0;
    timer->expiry =
        timer->interval ? clock_after(timer->expiry, (missed + 1) * timer->interval) : 0;
    if (timer->info.signal == 0) return;

    struct abi_signal_info *pending = signal_find_like(process, &timer->info);
    if (timer->info.code == SI_TIMER) {
        uint64_t overruns = missed + (pending ? (uint64_t)pending->timer.overruns + 1 : 0);
        timer->info.timer.overruns = (int32_t)MIN(overruns, INT32_MAX);
    }
    struct thread *thread = scheduler_find(&process->scheduler, timer->thread);
    if (pending)
        *pending = timer->info;
    else if (thread || timer->thread == 0)
        signal_send(process, thread, &timer->info);
}

void timers_advance(struct process *process) {
    for (guint id = 0; id < process->timers->len; id++) {
        struct timer *timer = &g_array_index(process->timers, struct timer, id);
        if (timer->expiry != 0 && timer->expiry <= timer_now(process, timer))
            expire(process, timer);
    }
}

/* One that could wake nobody must not keep a deadlock from being seen. */
static bool matters(const struct process *process, const struct timer *timer) {
    return timer->expiry != 0 && timer->expiry != GUEST_NEVER && timer->info.signal != 0 &&
           !signal_is_ignored(process, timer->info.signal) &&
           !signal_find_like(process, &timer->info) &&
           (timer->thread == 0 || scheduler_find(&process->scheduler, timer->thread));
}

uint64_t timers_next_signal(const struct process *process) {
    uint64_t next = GUEST_NEVER;
    for (guint id = 0; id < process->timers->len; id++) {
        const struct timer *timer = &g_array_index(process->timers, struct timer, id);
        if (!matters(process, timer)) continue;
        unsigned rate = timer->counts_cpu_time ? scheduler_busy_cpus(&process->scheduler) : 1;
        if (rate == 0) continue;
        uint64_t due = process->platform->now + (timer_remaining(process, timer) + rate - 1) / rate;
        next = MIN(next, due);
    }
    return next;
}
