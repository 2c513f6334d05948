#include "profiler/scout.h"

#include "sim/plan/sampling.h"
#include "tea/attribute/portions.h"

enum {
    /* Errands that may be under way. Windows are placed by what the older ones found, so they keep
     * closer. */
    WINDOW_LAG = 16,
    OTHER_LAG = 128,

    LEAD_IN_PART = 4, /* of the setting: the core is warm but for what is in flight */
    AUDIT_EVERY = 16, /* windows */
    AUDIT_LEAD_INS = 16,

    /* Segments grow to a part of the run so far, so that the last leaves few processors idle. */
    SEGMENT_PARTS = 64,
    LONGEST_SEGMENTS = 16,
    OVERLAP_PART = 25, /* of the shortest segment */
    SEGMENT_STEPS = 16,

    CALLS_PROLOGUE_SEGMENTS = 8,
    CALLS_STRIDE = 1000,
};

#define NOWHERE UINT64_MAX

/* All positions count the main program's instructions. */
struct scout {
    const struct profiler_options *options;
    const struct settings *settings;
    struct machine *machine;
    struct workers *workers;
    struct spacing spacing;
    struct harvest harvest;
    GQueue errands; /* that the harvest lacks, oldest first */
    uint64_t prologue;

    struct errand next;  /* yet to be prepared, */
    uint64_t next_from;  /* at this position, or NOWHERE */
    uint64_t audit_from; /* likewise, for an audit of it */
    uint64_t next_look;  /* for new code, or for the end of a call */
};

const char *scout_obstacle(const struct profiler_options *options) {
    const struct machine_options *machine = &options->machine;
    if (!options->uses_workers || !machine->settings.sample_workers) return "sample.workers=off";
    if (options->what_if) return "--what-if";
    if (options->cure_count) return "--cure";
    if (options->recorder.region) return "--region";
    if (machine->program_count > 1) return "--with";
    if (machine->max_cycles) return "--max-cycles";
    if (machine->wave_path) return "--wave";
    if (machine->commit_trace_path) return "--commit-trace";
    return machine->listener.pipeline ? "--pipeview" : NULL;
}

uint64_t scout_prologue(const struct profiler_options *options) {
    const struct settings *settings = &options->machine.settings;
    if (options->sampled) return sampling_prologue(settings);
    return options->roi ? CALLS_PROLOGUE_SEGMENTS * settings->segment : settings->segment / 2;
}

static uint64_t position(const struct scout *scout) {
    return machine_status(scout->machine).instructions;
}

/* Planning */

static uint64_t lead_in(const struct scout *scout) {
    return scout->settings->lead_in / LEAD_IN_PART;
}

/* Where to fork for that lead-in, or as near as there is still time for. */
static uint64_t lead_in_start(const struct scout *scout, uint64_t length) {
    const uint64_t open = scout->next.job.marks[STRETCH_OPEN];
    return open - MIN(length, open - position(scout));
}

static void plan_window(struct scout *scout) {
    const struct spaced_window window = spacing_next(&scout->spacing);
    const uint64_t end = window.start + scout->settings->sample_window;
    scout->next = (struct errand){{.marks = {window.start, end, end, end}, .timeline_steps = 1},
                                  ERRAND_WINDOW,
                                  .weight = window.weight};
    scout->next_from = lead_in_start(scout, lead_in(scout));
    const bool is_audited = scout->spacing.periods % AUDIT_EVERY == AUDIT_EVERY / 2;
    const uint64_t longer =
        AUDIT_LEAD_INS * MAX(lead_in(scout), scout->settings->sample_window / 4);
    scout->audit_from = is_audited ? lead_in_start(scout, longer) : NOWHERE;
}

static void plan_segment(struct scout *scout, uint64_t start) {
    const uint64_t shortest = scout->settings->segment, overlap = shortest / OVERLAP_PART;
    const uint64_t part = (start - scout->options->skip) / SEGMENT_PARTS;
    const uint64_t end = start + CLAMP(part, shortest, LONGEST_SEGMENTS * shortest);
    scout->next = (struct errand){
        {.marks = {start, start + overlap, end, end + overlap}, .timeline_steps = SEGMENT_STEPS},
        ERRAND_SEGMENT,
        .weight = 1};
    scout->next_from = lead_in_start(scout, lead_in(scout));
}

/* The machine has gone back from a call by up to two lead-ins. The errand goes on until none is
 * open. */
static void plan_calls(struct scout *scout) {
    const uint64_t start = position(scout);
    scout->next = (struct errand){
        {.marks = {start, NOWHERE, NOWHERE, NOWHERE}, .timeline_steps = SEGMENT_STEPS},
        ERRAND_CALLS,
        .weight = 1};
    scout->next_from = start;
    scout->next_look = start + MAX(scout->settings->segment, 3 * scout->settings->lead_in);
}

struct scout *scout_create(const struct profiler_options *options, struct machine *machine,
                           struct recorder *recorder, struct error *error) {
    struct workers *workers = workers_create(options, machine, recorder, error);
    if (!workers) return NULL;
    struct scout *scout = g_new(struct scout, 1);
    *scout = (struct scout){options, &options->machine.settings, machine, workers,
                            .harvest = {.recorder = recorder}};
    scout->next_from = scout->audit_from = scout->next_look = NOWHERE;
    scout->prologue = position(scout) - options->skip;
    if (!options->roi) recorder_begin_census(recorder);
    if (options->segments) plan_segment(scout, position(scout));
    if (options->sampled) {
        scout->spacing = spacing_new(scout->settings, options->skip, position(scout));
        scout->harvest.spacing = &scout->spacing;
        scout->next_look = position(scout);
        plan_window(scout);
    }
    return scout;
}

/* Errands */

static void forget_errand(struct scout *scout, struct errand *errand) {
    workers_clear(scout->workers, &errand->job);
    g_free(errand);
}

void scout_destroy(struct scout *scout) {
    if (!scout) return;
    for (struct errand *errand; (errand = g_queue_pop_head(&scout->errands));)
        forget_errand(scout, errand);
    workers_destroy(scout->workers);
    g_free(scout);
}

static void take_in_oldest(struct scout *scout) {
    struct errand *errand = g_queue_pop_head(&scout->errands);
    workers_fetch(scout->workers, &errand->job);
    harvest_add(&scout->harvest, errand);
    forget_errand(scout, errand);
}

static bool prepare(struct scout *scout, enum errand_kind kind) {
    const guint lag = scout->options->sampled ? WINDOW_LAG : OTHER_LAG;
    while (scout->errands.length >= lag) {
        const struct errand *oldest = g_queue_peek_head(&scout->errands);
        if (oldest->job.state == JOB_WAITING) break;
        if (!workers_await(scout->workers, &oldest->job)) return false;
        take_in_oldest(scout);
    }
    struct errand *errand = g_memdup2(&scout->next, sizeof scout->next);
    errand->kind = kind;
    g_queue_push_tail(&scout->errands, errand);
    return workers_prepare(scout->workers, &errand->job);
}

static bool prepare_what_is_due(struct scout *scout) {
    if (position(scout) >= scout->audit_from) {
        scout->audit_from = NOWHERE;
        if (!prepare(scout, ERRAND_AUDIT)) return false;
    }
    if (position(scout) < scout->next_from) return true;
    scout->next_from = NOWHERE;
    if (!prepare(scout, scout->next.kind)) return false;
    if (scout->options->sampled) plan_window(scout);
    if (scout->options->segments) plan_segment(scout, scout->next.job.marks[STRETCH_CLOSE]);
    return true;
}

static bool start_what_is_due(struct scout *scout) {
    for (const GList *link = scout->errands.head; link; link = link->next) {
        struct errand *errand = link->data;
        if (errand->job.state != JOB_WAITING || position(scout) < errand->job.marks[STRETCH_LAST])
            continue;
        errand->last_pc = machine_look(scout->machine).last_pc;
        if (!workers_start(scout->workers, &errand->job)) return false;
    }
    return true;
}

/* Running ahead */

static void look_for_new_code(struct scout *scout) {
    const uint64_t now = position(scout);
    const struct errand *latest = g_queue_peek_tail(&scout->errands);
    const bool is_busy = latest && latest->job.state == JOB_WAITING;
    if (!is_busy && machine_look(scout->machine).is_in_new_code &&
        spacing_meet_new_code(&scout->spacing, now + lead_in(scout)))
        plan_window(scout);
    scout->next_look = now + spacing_stride(&scout->spacing);
}

static void look_for_end_of_calls(struct scout *scout) {
    scout->next_look = position(scout) + CALLS_STRIDE;
    if (machine_look(scout->machine).is_in_region) return;
    struct errand *errand = g_queue_peek_tail(&scout->errands);
    errand->job.marks[STRETCH_LAST] = position(scout);
    scout->next_look = NOWHERE;
    machine_seek_again(scout->machine);
}

struct leg {
    uint64_t end;
    enum scout_attention attention;
};

static void reach_no_further(struct leg *leg, uint64_t now, uint64_t end,
                             enum scout_attention attention) {
    if (now < end)
        leg->end = MIN(leg->end, end);
    else
        leg->attention = MAX(leg->attention, attention);
}

static struct leg next_leg(const struct scout *scout) {
    const uint64_t now = position(scout), from = MIN(scout->next_from, scout->audit_from);
    struct leg leg = {MIN(from, scout->next_look), SCOUT_FAR};
    reach_no_further(&leg, now, from - MIN(from, scout->settings->warm_up), SCOUT_NEAR);
    for (const GList *link = scout->errands.head; link; link = link->next) {
        const struct job *job = &((const struct errand *)link->data)->job;
        if (job->state != JOB_WAITING) continue;
        leg.end = MIN(leg.end, job->marks[STRETCH_LAST]);
        leg.attention = MAX(leg.attention, SCOUT_NEAR);
        reach_no_further(&leg, now, job->marks[STRETCH_OPEN], SCOUT_WITHIN);
    }
    return leg;
}

static bool take_step(struct scout *scout) {
    if (scout->options->roi && scout->next_look == NOWHERE) plan_calls(scout);
    if (!prepare_what_is_due(scout)) return false;
    const struct leg leg = next_leg(scout);
    if (!machine_scout(scout->machine, leg.end, leg.attention)) return false;
    if (position(scout) >= scout->next_look)
        (scout->options->roi ? look_for_end_of_calls : look_for_new_code)(scout);
    return start_what_is_due(scout);
}

bool scout_advance(struct scout *scout) {
    if (take_step(scout)) return true;
    machine_stop(scout->machine);
    return false;
}

/* The end */

/* Returns false if the run ended before the errand's stretch. */
static bool cut_short(struct job *job, uint64_t end) {
    for (unsigned mark = 0; mark < STRETCH_MARKS; mark++)
        if (job->marks[mark] > end) job->marks[mark] = end;
    return job->marks[STRETCH_OPEN] < end;
}

void scout_finish(struct scout *scout) {
    const enum machine_outcome outcome = machine_status(scout->machine).outcome;
    bool goes_on = outcome != MACHINE_INTERRUPTED && outcome != MACHINE_FAILED;
    for (GList *link = scout->errands.head, *next; link; link = next) {
        struct errand *errand = link->data;
        next = link->next;
        if (errand->job.state != JOB_WAITING) continue;
        if (cut_short(&errand->job, position(scout))) {
            goes_on = goes_on && workers_start(scout->workers, &errand->job);
        } else {
            forget_errand(scout, errand);
            g_queue_delete_link(&scout->errands, link);
        }
    }
    for (const struct errand *oldest; (oldest = g_queue_peek_head(&scout->errands));) {
        goes_on = goes_on && workers_await(scout->workers, &oldest->job);
        take_in_oldest(scout);
    }
}

const struct machine_failure *scout_failure(const struct scout *scout) {
    return workers_failure(scout->workers);
}

const struct harvest *scout_harvest(const struct scout *scout) {
    return &scout->harvest;
}

void scout_estimate(const struct scout *scout, struct profile_run *run) {
    harvest_estimate(&scout->harvest, scout->prologue, run);
}
