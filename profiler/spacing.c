#include "profiler/spacing.h"

#include "base/statistics.h"
#include "sim/uncore/chaos.h"

#include <glib.h>
#include <math.h>

enum {
    FEWEST_PARTS = 32, /* a period is at most this part of the run so far */
    MOST_PARTS = 4096,
    PHASE_PARTS = 400,    /* a new phase of this part of the run gets windows of its own */
    SHORTEST_WINDOWS = 5, /* the shortest period; below it, sampling saves too little */
    STRIDES = 8,          /* in a period */
    SHORTEST_STRIDE = 2000,
    FEWEST_WINDOWS = 8,     /* from which a variance is believed */
    DOUBTFUL_WINDOWS = 100, /* up to which it may be half the true one */
};

struct spacing spacing_new(const struct settings *settings, uint64_t origin,
                           uint64_t first_period) {
    return (struct spacing){settings, origin, .next_period = first_period, .phase_start = origin};
}

/* More windows than the variance so far calls for, since that is itself an estimate. */
static double caution(const struct spacing *spacing) {
    return 1 + sqrt(DOUBTFUL_WINDOWS / fmax((double)spacing->windows, DOUBTFUL_WINDOWS));
}

/* Periods of one kth of the run so far weigh as 2k equal ones do. */
static double parts_for_margin(const struct spacing *spacing) {
    if (spacing->cycles <= 0) return FEWEST_PARTS;
    const double margin = (double)spacing->settings->sample_margin / SETTINGS_WHOLE_SHARE;
    const double deviation = fmax(margin - SPACING_UNSEEN_BIAS, margin / 2) / NORMAL_95;
    const double variation = spacing->squares * spacing->instructions / pow(spacing->cycles, 2);
    const double parts = caution(spacing) * variation / pow(deviation, 2) / 2;
    return CLAMP(parts, FEWEST_PARTS, MOST_PARTS);
}

static uint64_t choose_period(const struct spacing *spacing) {
    const struct settings *settings = spacing->settings;
    if (settings->sample_margin == 0) return settings->sample_period;
    const uint64_t so_far = spacing->next_period - spacing->origin;
    const uint64_t usual = (uint64_t)((double)so_far / parts_for_margin(spacing));
    const uint64_t in_phase =
        MAX(spacing->next_period - spacing->phase_start, so_far / PHASE_PARTS);
    return MAX(MIN(usual, in_phase), SHORTEST_WINDOWS * settings->sample_window);
}

struct spaced_window spacing_next(struct spacing *spacing) {
    const uint64_t length = spacing->settings->sample_window;
    const uint64_t weight = MAX(choose_period(spacing) / length, 1);
    const uint64_t start = spacing->next_period;
    const uint64_t lot = chaos_random(spacing->settings->sample_seed, spacing->periods++);
    spacing->period = weight * length;
    spacing->next_period += spacing->period;
    return (struct spaced_window){start + lot % (spacing->period - length + 1), weight};
}

uint64_t spacing_stride(const struct spacing *spacing) {
    const uint64_t phase = (spacing->next_period - spacing->origin) / PHASE_PARTS;
    return MAX(MIN(spacing->period / STRIDES, phase / 2), SHORTEST_STRIDE);
}

bool spacing_meet_new_code(struct spacing *spacing, uint64_t earliest) {
    const struct settings *settings = spacing->settings;
    const uint64_t phase = (earliest - spacing->origin) / PHASE_PARTS;
    spacing->unseen += spacing_stride(spacing);
    if (settings->sample_margin == 0 || spacing->unseen < phase ||
        spacing->period <= 2 * MAX(phase, SHORTEST_WINDOWS * settings->sample_window))
        return false;
    /* No window will stand for what has passed of the period. */
    const uint64_t gap = earliest - MIN(earliest, spacing->next_period - spacing->period);
    if (spacing->windows > 0)
        spacing->variance += pow((double)gap, 2) * spacing->squares / spacing->instructions;
    spacing->unseen = 0;
    spacing->next_period = spacing->phase_start = earliest;
    return true;
}

/* With one window in each period, the difference between neighbours stands for the variance. */
void spacing_learn(struct spacing *spacing, uint64_t weight, double instructions, double cycles,
                   double expected_cycles) {
    if (instructions <= 0) return;
    const double period = (double)weight * instructions;
    const double surprise = (cycles - expected_cycles) / instructions;
    const double square = pow(surprise - spacing->surprise, 2) / 2;
    spacing->windows++;
    spacing->instructions += period;
    spacing->cycles += (double)weight * cycles;
    spacing->surprise = surprise;
    spacing->squares += period * square;
    spacing->variance += period * (period - instructions) * square;
}

double spacing_margin(const struct spacing *spacing) {
    const uint64_t effective = MIN(spacing->windows, FEWEST_PARTS);
    return effective < FEWEST_WINDOWS ? NAN : student_95(effective - 1) * sqrt(spacing->variance);
}
