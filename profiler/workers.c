#include "profiler/workers.h"

#include "base/processors.h"
#include "sim/record/record.h"
#include "sim/replay/snapshot.h"
#include "tea/attribute/portions.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 100 };

struct workers {
    const struct profiler_options *options;
    struct machine *machine;
    struct recorder *recorder;
    struct record *record;
    unsigned most_running, waiting;
    GPtrArray *running; /* jobs */
    int newest_file;    /* for the copy that is being forked */
    bool has_failed, was_interrupted;
    struct machine_failure failure;
};

/* What the scout and one worker share. The portion goes through a file, where it may wait long. */
struct letter {
    uint64_t marks[STRETCH_MARKS];
    unsigned timeline_steps;
    uint64_t record_length;

    struct stretch_outcome outcome;
    bool has_strayed, has_failed;
    struct machine_failure failure;
};

struct workers *workers_create(const struct profiler_options *options, struct machine *machine,
                               struct recorder *recorder, struct error *error) {
    struct record *record = record_create(error);
    if (!record) return NULL;
    struct workers *workers = g_new(struct workers, 1);
    *workers = (struct workers){options,
                                machine,
                                recorder,
                                record,
                                .most_running = options->jobs ? options->jobs : processors_usable(),
                                .running = g_ptr_array_new()};
    return workers;
}

void workers_destroy(struct workers *workers) {
    if (!workers) return;
    g_ptr_array_unref(workers->running);
    record_destroy(workers->record);
    g_free(workers);
}

const struct machine_failure *workers_failure(const struct workers *workers) {
    return workers->has_failed ? &workers->failure : NULL;
}

/* In the copies */

static void detach(void *context) {
    const struct workers *workers = context;
    machine_detach(workers->machine, workers->record);
}

static bool write_portion(int file, const GArray *words, struct letter *letter) {
    const size_t bytes = words->len * sizeof(uint64_t);
    for (size_t done = 0; done < bytes;) {
        const ssize_t count = write(file, words->data + done, bytes - done);
        if (count < 0)
            return error_set(&letter->failure.error, "a worker cannot hand back its profile: %s",
                             strerror(errno));
        done += (size_t)count;
    }
    return true;
}

static void work(void *context, unsigned job G_GNUC_UNUSED, void *shared) {
    const struct workers *workers = context;
    struct letter *letter = shared;
    letter->has_failed = true;
    if (!record_catch_up_to(workers->record, letter->record_length, &letter->failure.error)) return;
    recorder_begin_portion(workers->recorder, letter->marks[STRETCH_OPEN]);
    letter->outcome = machine_run_stretch(workers->machine, letter->marks);
    letter->has_strayed = machine_has_strayed(workers->machine);
    letter->failure = *machine_failure(workers->machine);
    if (!letter->has_strayed && machine_status(workers->machine).outcome == MACHINE_FAILED) return;
    g_autoptr(GArray) words = recorder_export_portion(workers->recorder, letter->timeline_steps);
    letter->has_failed = !write_portion(workers->newest_file, words, letter);
}

/* In the scout */

static bool may_go_on(const struct workers *workers) {
    return !workers->has_failed && !workers->was_interrupted;
}

static bool fail(struct workers *workers, const struct machine_failure *failure) {
    if (!workers->has_failed) workers->failure = *failure;
    workers->has_failed = true;
    return false;
}

/* The host's answers are written down only while some job has yet to start. */
bool workers_prepare(struct workers *workers, struct job *job) {
    struct machine_failure failure = {0};
    if (workers->waiting++ == 0) machine_record_host(workers->machine, workers->record);
    job->file = workers->newest_file = record_open_scratch(&failure.error);
    if (job->file >= 0 && record_flush(workers->record, &failure.error) &&
        record_catch_up(workers->record, &failure.error))
        job->snapshot =
            snapshot_take(&(struct snapshot_options){workers, detach, work, sizeof(struct letter)},
                          &failure.error);
    return job->snapshot ? may_go_on(workers) : fail(workers, &failure);
}

static void release(struct workers *workers, struct job *job) {
    g_ptr_array_remove(workers->running, job);
    g_clear_pointer(&job->snapshot, snapshot_destroy);
}

void workers_clear(struct workers *workers, struct job *job) {
    if (job->state == JOB_WAITING && --workers->waiting == 0)
        machine_record_host(workers->machine, NULL);
    release(workers, job);
    g_clear_pointer(&job->portion, g_mapped_file_unref);
    if (job->file >= 0) close(job->file);
    job->file = -1;
    job->state = JOB_DROPPED;
}

static void lose(struct workers *workers, struct job *job, const char *reason) {
    struct machine_failure failure = {0};
    error_set(&failure.error, "the worker for the instructions from %s on was lost: %s",
              number_grouped(job->marks[STRETCH_OPEN]).text, reason);
    fail(workers, &failure);
    job->state = JOB_DROPPED;
}

void workers_fetch(struct workers *workers, struct job *job) {
    if (job->state != JOB_DONE) return;
    job->portion = g_mapped_file_new_from_fd(job->file, false, NULL);
    if (!job->portion) lose(workers, job, "its profile cannot be read");
}

static void collect(struct workers *workers, struct job *job,
                    const struct snapshot_report *report) {
    struct letter *letter = snapshot_shared(job->snapshot);
    job->state = JOB_DROPPED;
    job->outcome = letter->outcome;
    if (!report->returned) {
        lose(workers, job, report->error.message);
    } else if (letter->has_failed) {
        fail(workers, &letter->failure);
    } else if (!letter->has_strayed) {
        job->state = JOB_DONE;
    }
    release(workers, job);
}

/* Collects the jobs that end within that time. */
static void look_round(struct workers *workers, int milliseconds) {
    const struct machine_listener *listener = &workers->options->machine.listener;
    GPtrArray *running = workers->running;
    g_autofree struct pollfd *watched = g_new(struct pollfd, running->len);
    for (guint i = 0; i < running->len; i++) {
        const struct job *job = running->pdata[i];
        watched[i] = (struct pollfd){snapshot_descriptor(job->snapshot), .events = POLLIN};
    }
    poll(watched, running->len, milliseconds);
    for (guint i = running->len; i-- > 0;) {
        struct job *job = running->pdata[i];
        struct snapshot_report report;
        if (snapshot_wait(job->snapshot, 0, &report)) collect(workers, job, &report);
    }
    if (listener->interrupted && listener->interrupted(listener->context))
        workers->was_interrupted = true;
}

bool workers_start(struct workers *workers, struct job *job) {
    struct machine_failure failure = {0};
    if (!may_go_on(workers)) return false;
    if (!record_flush(workers->record, &failure.error)) return fail(workers, &failure);
    if (--workers->waiting == 0) machine_record_host(workers->machine, NULL);
    struct letter *letter = snapshot_shared(job->snapshot);
    memcpy(letter->marks, job->marks, sizeof job->marks);
    letter->timeline_steps = job->timeline_steps;
    letter->record_length = record_length(workers->record);
    snapshot_start(job->snapshot, 0);
    job->state = JOB_RUNNING;
    g_ptr_array_add(workers->running, job);
    look_round(workers, 0);
    while (may_go_on(workers) && workers->running->len >= workers->most_running)
        look_round(workers, POLL_MILLISECONDS);
    return may_go_on(workers);
}

bool workers_await(struct workers *workers, const struct job *job) {
    while (may_go_on(workers) && job->state == JOB_RUNNING) look_round(workers, POLL_MILLISECONDS);
    return may_go_on(workers);
}
