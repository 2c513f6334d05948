/* Jobs for copies of a scout: each runs one stretch on the cores, and hands back what it measured.
 *
 * A job's snapshot is taken where its stretch begins. It starts once the scout has passed the end,
 * since it replays the host's answers from the scout's record. */
#ifndef TEASIM_PROFILER_WORKERS_H
#define TEASIM_PROFILER_WORKERS_H

#include "profiler/options.h"

#include <glib.h>

enum job_state {
    JOB_WAITING,
    JOB_RUNNING,
    JOB_DONE,
    JOB_DROPPED, /* it left the recorded path, or was interrupted */
};

/* Zero it, and set the first two before it starts. */
struct job {
    uint64_t marks[STRETCH_MARKS];
    unsigned timeline_steps;

    enum job_state state;
    struct stretch_outcome outcome; /* once it is done */
    GMappedFile *portion;           /* after workers_fetch(), for recorder_add_portion() */
    struct snapshot *snapshot;
    int file;
};

struct workers;

/* All three must outlive it. Returns NULL and fills `error` on failure. */
struct workers *workers_create(const struct profiler_options *options, struct machine *machine,
                               struct recorder *recorder, struct error *error);
void workers_destroy(struct workers *workers); /* once every job is cleared; accepts NULL */

/* Each of these returns false once anything has failed or been interrupted. */

/* Takes a job's snapshot. The job must not move until it is cleared. */
bool workers_prepare(struct workers *workers, struct job *job);

/* Starts a job, and waits until a host processor is free for the scout. */
bool workers_start(struct workers *workers, struct job *job);

bool workers_await(struct workers *workers, const struct job *job); /* one that has started */

/* Brings in the portion of a job that is done. A failure drops the job, and fails the run. */
void workers_fetch(struct workers *workers, struct job *job);

/* Ends its processes, if they still run. */
void workers_clear(struct workers *workers, struct job *job);

/* The first failure, or NULL. */
const struct machine_failure *workers_failure(const struct workers *workers);

#endif
