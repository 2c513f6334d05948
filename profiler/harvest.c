#include "profiler/harvest.h"

#include "sim/core/core.h"
#include "sim/uncore/dram.h"
#include "tea/attribute/portions.h"
#include "tea/format/text.h"

#include <math.h>

/* As SPACING_UNSEEN_BIAS: what lasts longer than the overlap at a seam. Some of that is paid once
 * in a segment, however short, such as a line that only a mispredicted path would have fetched. */
static const double UNSEEN_SEAM_BIAS = 0.0075, UNSEEN_SEAM_CYCLES = 200;

/* Timing decides when dirty lines are cleaned, so warming can only guess which are left, and no
 * lead-in is long enough to show it. A window may be off by this share of its time writing them. */
static const double UNSEEN_WRITING_BIAS = 0.1;

/* Code that no window has met mostly runs once, and so comes from DRAM a line at a time. */
enum { LINE_INSTRUCTIONS = CORE_LINE_BYTES / 4 };

/* The cycles from one mark to the next, or 0 if the job did not get there. */
static uint64_t cycles_before(const struct job *job, enum stretch_mark mark) {
    const struct stretch_outcome *outcome = &job->outcome;
    return outcome->reached > mark ? outcome->cycles[mark] - outcome->cycles[mark - 1] : 0;
}

static void compare_with_warm_run(struct harvest *harvest, const struct job *job) {
    const uint64_t cold = cycles_before(job, STRETCH_SETTLED);
    if (harvest->warm_from != job->marks[STRETCH_OPEN] || !harvest->warm_cycles || !cold) return;
    const double excess = (double)cold - (double)harvest->warm_cycles;
    harvest->pairs++;
    harvest->pair_cycles += (double)harvest->warm_cycles;
    harvest->excess += excess;
    harvest->excess_squares += excess * excess;
    harvest->excess_sizes += fabs(excess);
}

static void keep_warm_run(struct harvest *harvest, const struct job *job, enum stretch_mark end) {
    harvest->warm_from = job->marks[end - 1];
    harvest->warm_cycles = cycles_before(job, end);
}

void harvest_add(struct harvest *harvest, const struct errand *errand) {
    const struct job *job = &errand->job;
    if (errand->kind == ERRAND_AUDIT) {
        if (job->state == JOB_DONE) keep_warm_run(harvest, job, STRETCH_SETTLED);
        return;
    }
    harvest->count++;
    if (job->state != JOB_DONE) {
        harvest->dropped++;
        return;
    }
    const void *words = g_mapped_file_get_contents(job->portion);
    const struct portion_summary portion =
        recorder_add_portion(harvest->recorder, words, errand->weight);
    harvest->instructions += portion.instructions;
    harvest->left_out += job->outcome.left_out;
    compare_with_warm_run(harvest, job);
    if (errand->kind == ERRAND_WINDOW)
        spacing_learn(harvest->spacing, errand->weight, portion.instructions, portion.cycles,
                      portion.expected_cycles);
    if (errand->kind != ERRAND_SEGMENT) return;
    keep_warm_run(harvest, job, STRETCH_LAST);
    harvest->diverged += errand->last_pc && errand->last_pc != job->outcome.last_pc;
}

/* The share by which the audited windows were off, as far as chance does not explain it. */
static double audited_bias(const struct harvest *harvest) {
    if (harvest->pairs == 0) return 0;
    const double scatter = harvest->excess_squares - pow(harvest->excess, 2) / harvest->pairs;
    return fmax(fabs(harvest->excess) - sqrt(fmax(scatter, 0)), 0) / harvest->pair_cycles;
}

/* In cycles. `margin` includes `bias`; `unmeasured` are those that no worker stands for. */
struct doubt {
    double bias, margin, unmeasured;
};

static struct doubt doubt_of_segments(const struct harvest *harvest, double on_cores,
                                      double unmeasured) {
    const double unseen = UNSEEN_SEAM_BIAS * on_cores + UNSEEN_SEAM_CYCLES * harvest->count;
    return (struct doubt){harvest->excess_sizes, harvest->excess_sizes + unseen, unmeasured};
}

static struct doubt doubt_of_windows(const struct harvest *harvest,
                                     const struct census_summary *census, double on_cores,
                                     double unmeasured) {
    const struct hierarchy_settings *memory = &harvest->spacing->settings->hierarchy;
    const double writing =
        memory->llc_clean_early ? census->dram_writes * dram_line_cycles(memory) : 0;
    const double bias =
        (audited_bias(harvest) + SPACING_UNSEEN_BIAS) * on_cores + UNSEEN_WRITING_BIAS * writing;
    const double chance = spacing_margin(harvest->spacing);
    const double cold = census->guessed_sites / LINE_INSTRUCTIONS * (double)memory->dram_latency;
    return (struct doubt){bias, bias + (isnan(chance) ? unmeasured : chance) + cold,
                          unmeasured * (double)harvest->dropped / (double)MAX(harvest->count, 1)};
}

void harvest_estimate(const struct harvest *harvest, uint64_t prologue, struct profile_run *run) {
    const struct census_summary census = recorder_scale_to_census(harvest->recorder);
    const double whole = (double)run->represented_instructions;
    const double measured = fmin((double)prologue + harvest->instructions, whole);
    const double on_cores = census.cycles - census.kernel_cycles;
    const double unmeasured = on_cores * (1 - measured / whole);
    const struct doubt doubt = harvest->spacing
                                   ? doubt_of_windows(harvest, &census, on_cores, unmeasured)
                                   : doubt_of_segments(harvest, on_cores, unmeasured);
    run->estimate = (struct profile_estimate){
        .method = harvest->spacing ? ESTIMATE_WINDOWS : ESTIMATE_SEGMENTS,
        .stretches = harvest->count - harvest->dropped,
        .measured_instructions = (uint64_t)measured,
        .margin_cycles =
            (uint64_t)ceil(doubt.margin + fmax(census.guessed_cycles, doubt.unmeasured)),
        .bias_cycles = (uint64_t)ceil(doubt.bias),
    };
}

void harvest_add_notes(const struct harvest *harvest, struct profile *profile) {
    const struct count_text all = text_count((double)harvest->count, "part");
    g_autofree char *dropped = g_strdup_printf(
        "Of the %s that workers ran, %s had to be dropped: teasim was interrupted, or the program "
        "asked the host for other things on the core than on the emulator.",
        all.text, number_grouped(harvest->dropped).text);
    g_autofree char *diverged = g_strdup_printf("Of the %s that workers ran, %s ended elsewhere in "
                                                "the program than on the emulator, as its "
                                                "path depends on time. Counts are the emulator's.",
                                                all.text, number_grouped(harvest->diverged).text);
    if (harvest->dropped) profile_add_note(profile, dropped);
    if (harvest->diverged) profile_add_note(profile, diverged);
}
