#include "tea/analysis/fold.h"

#include "tea/analysis/place.h"

#include <inttypes.h>
#include <math.h>

static const double OUTLIER_DEVIATIONS = 2;
static const double MIN_LINE_SHARE = 0.05;
/* Samples have locked if they leave a gap this wide, and this many times what chance would. */
static const double LOCKED_GAP = 0.04, LOCKED_GAP_OVER_CHANCE = 3;

struct placed_sample {
    double x;
    const struct profile_fold_sample *source;
};

struct folding {
    struct fold *fold;
    const struct profile *profile;
    const struct energy_table *prices;
    double shortest, longest; /* of the instances that count, in cycles */
};

static double quantity_of(const struct folding *folding, enum fold_quantity quantity,
                          const struct profile_progress *progress) {
    const uint64_t *counters = progress->counters;
    switch (quantity) {
    case FOLD_INSTRUCTIONS: return (double)progress->instructions;
    case FOLD_JOULES: return energy_joules(folding->prices, progress->cycles, counters);
    case FOLD_BRANCH_MISSES: return (double)counters[COUNTER_BRANCH_MISSES];
    case FOLD_L1D_MISSES:
        return (double)(counters[COUNTER_L1D_LOAD_MISSES] + counters[COUNTER_L1D_STORE_MISSES]);
    case FOLD_DTLB_MISSES: return (double)counters[COUNTER_DTLB_MISSES];
    default: return (double)counters[COUNTER_LLC_MISSES];
    }
}

static const struct placed_sample *sample_at(const struct fold *fold, size_t index) {
    return &g_array_index(fold->samples, struct placed_sample, index);
}

/* Choosing instances and samples */

static void bound_lengths(struct folding *folding) {
    double count = 0, mean = 0, squares = 0;
    for (size_t i = 0; i < folding->profile->instance_count; i++) {
        const struct profile_instance *instance = &folding->profile->instances[i];
        if (instance->thread != folding->fold->thread) continue;
        const double cycles = (double)instance->total.cycles, offset = cycles - mean;
        mean += offset / ++count;
        squares += offset * (cycles - mean);
    }
    const double margin = count > 1 ? OUTLIER_DEVIATIONS * sqrt(squares / (count - 1)) : 0;
    folding->shortest = mean - margin;
    folding->longest = mean + margin;
}

static bool counts(const struct folding *folding, uint32_t thread, double cycles) {
    return thread == folding->fold->thread && cycles >= folding->shortest &&
           cycles <= folding->longest;
}

static void average_instances(struct folding *folding) {
    struct fold *fold = folding->fold;
    for (size_t i = 0; i < folding->profile->instance_count; i++) {
        const struct profile_instance *instance = &folding->profile->instances[i];
        if (!counts(folding, instance->thread, (double)instance->total.cycles)) {
            fold->outliers += instance->thread == fold->thread;
            continue;
        }
        const double count = (double)++fold->instances;
        fold->cycles += ((double)instance->total.cycles - fold->cycles) / count;
        for (enum fold_quantity quantity = 0; quantity < FOLD_QUANTITIES; quantity++) {
            double *mean = &fold->curves[quantity].total;
            *mean += (quantity_of(folding, quantity, &instance->total) - *mean) / count;
        }
    }
}

static int compare_samples(const void *left, const void *right) {
    const struct placed_sample *a = left, *b = right;
    return (a->x > b->x) - (a->x < b->x);
}

static void place_samples(struct folding *folding) {
    const struct profile *profile = folding->profile;
    for (size_t i = 0; i < profile->fold_sample_count; i++) {
        const struct profile_fold_sample *source = &profile->fold_samples[i];
        const struct profile_instance *instance = &profile->instances[source->instance];
        const double cycles = (double)instance->total.cycles;
        const struct placed_sample sample = {(double)source->since_entry.cycles / cycles, source};
        if (counts(folding, instance->thread, cycles))
            g_array_append_val(folding->fold->samples, sample);
    }
    g_array_sort(folding->fold->samples, compare_samples);
}

/* Whether a fold can be trusted */

static double widest_gap(const struct fold *fold) {
    double gap = 0, previous = 0;
    for (size_t i = 0; i < fold->samples->len; i++) {
        gap = fmax(gap, sample_at(fold, i)->x - previous);
        previous = sample_at(fold, i)->x;
    }
    return fmax(gap, 1 - previous);
}

static char *find_problem(const struct fold *fold) {
    const char *region = fold->profile->run.region;
    const size_t calls = fold->instances + fold->outliers;
    if (calls < FOLD_MIN_INSTANCES) {
        return g_strdup_printf(
            "too few instances to fold: %s returned %zu time%s, and folding needs "
            "at least %d; run longer, or choose a function that is called more often",
            region, calls, calls == 1 ? "" : "s", FOLD_MIN_INSTANCES);
    }
    const struct profile_sampler *tea = profile_find_sampler(fold->profile, SOURCE_TEA, 0);
    const double count = fold->samples->len, measured = fold->cycles * (double)fold->instances;
    const double gap = widest_gap(fold);
    const double due = tea ? measured / (double)tea->period : 0;
    const double chance_gap = count < FOLD_MIN_SAMPLES ? log(due) / due : log(count) / count;
    if (due >= FOLD_MIN_SAMPLES && !tea->jitter && gap > LOCKED_GAP &&
        gap > LOCKED_GAP_OVER_CHANCE * chance_gap) {
        return g_strdup_printf("the period of %" PRIu64
                               " cycles has locked on to %s, which takes %.0f: a "
                               "stretch of %.0f%% of it was never sampled; run again with --jitter",
                               tea->period, region, fold->cycles, 100 * gap);
    }
    if (count < FOLD_MIN_SAMPLES) {
        return g_strdup_printf(
            "too few samples to fold: %.0f fell in %zu instances of %s, and folding "
            "needs at least %d; run longer, or with --period %.0f",
            count, fold->instances, region, FOLD_MIN_SAMPLES,
            fmax(1, floor(measured / (10 * FOLD_MIN_SAMPLES))));
    }
    return NULL;
}

/* Curves */

static void fit_quantity(const struct folding *folding, enum fold_quantity quantity) {
    struct fold *fold = folding->fold;
    g_autofree struct curve_sample *points = g_new(struct curve_sample, fold->samples->len);
    size_t count = 0;
    for (size_t i = 0; i < fold->samples->len; i++) {
        const struct placed_sample *sample = sample_at(fold, i);
        const struct profile_instance *instance =
            &folding->profile->instances[sample->source->instance];
        const double total = quantity_of(folding, quantity, &instance->total);
        const double so_far = quantity_of(folding, quantity, &sample->source->since_entry);
        if (total > 0) points[count++] = (struct curve_sample){sample->x, so_far / total};
    }
    curve_fit(points, count, fold->curves[quantity].folded);
    curve_make_monotonic(fold->curves[quantity].folded);
}

/* A band of instances counts if its mean length would. If none does, all of the thread's do. */
static void sum_exact_curve(const struct folding *folding, enum fold_quantity quantity, bool all) {
    const struct profile *profile = folding->profile;
    double *exact = folding->fold->curves[quantity].exact;
    for (size_t first = 0; first < profile->curve_point_count; first += PROFILE_CURVE_STEPS) {
        const struct profile_curve_point *band = &profile->curve_points[first];
        const double cycles = (double)band[PROFILE_CURVE_STEPS - 1].sum.cycles / band->instances;
        if (all ? band->thread != folding->fold->thread : !counts(folding, band->thread, cycles))
            continue;
        for (size_t step = 0; step < PROFILE_CURVE_STEPS; step++) {
            exact[step + 1] += quantity_of(folding, quantity, &band[step].sum);
        }
    }
}

static void judge_quantity(const struct folding *folding, enum fold_quantity quantity) {
    struct fold_curve *curve = &folding->fold->curves[quantity];
    sum_exact_curve(folding, quantity, false);
    if (curve->exact[PROFILE_CURVE_STEPS] == 0) sum_exact_curve(folding, quantity, true);
    const double total = curve->exact[PROFILE_CURVE_STEPS];
    curve->error = NAN;
    for (size_t step = 0; total > 0 && curve->total > 0 && step <= PROFILE_CURVE_STEPS; step++) {
        curve->exact[step] /= total;
        const double folded = curve_at(curve->folded, (double)step / PROFILE_CURVE_STEPS);
        curve->error = fmax(curve->error, fabs(folded - curve->exact[step]));
    }
}

double fold_amount(const struct fold *fold, enum fold_quantity quantity, double from, double to) {
    const struct fold_curve *curve = &fold->curves[quantity];
    return (curve_at(curve->folded, to) - curve_at(curve->folded, from)) * curve->total;
}

double fold_exact_amount(const struct fold *fold, enum fold_quantity quantity, unsigned step) {
    const struct fold_curve *curve = &fold->curves[quantity];
    return (curve->exact[step + 1] - curve->exact[step]) * curve->total;
}

/* Phases */

static size_t first_sample_from(const struct fold *fold, double x) {
    size_t index = 0;
    while (index < fold->samples->len && sample_at(fold, index)->x < x) index++;
    return index;
}

struct stack fold_stack(const struct fold *fold, double from, double to) {
    const size_t first = first_sample_from(fold, from), end = first_sample_from(fold, to);
    struct stack stack = {0};
    for (size_t i = first; i < end; i++) {
        stack_add(&stack, sample_at(fold, i)->source->signature,
                  (to - from) * fold->cycles / (double)(end - first));
    }
    return stack;
}

/* Numbers the distinct lines that it is shown from 0. Code without lines goes by `block`s of
 * addresses within its function. */
static unsigned number_line(GHashTable *numbers, const struct profile *profile,
                            uint32_t instruction, uint64_t block) {
    const uint32_t location = place_own_location(profile, instruction);
    const struct profile_instruction *at = &profile->instructions[instruction];
    char *key = location == PROFILE_NONE
                    ? g_strdup_printf("%" PRIu32 "+%" PRIu64, at->function, at->address / block)
                    : g_strdup_printf("%" PRIu32 ":%" PRIu32, profile->locations[location].file,
                                      profile->locations[location].line);
    void *number = GUINT_TO_POINTER(g_hash_table_size(numbers));
    void *known;
    if (g_hash_table_lookup_extended(numbers, key, NULL, &known)) number = known;
    g_hash_table_insert(numbers, key, number);
    return GPOINTER_TO_UINT(number);
}

static int compare_lines(const void *left, const void *right) {
    const struct fold_line *a = left, *b = right;
    return (a->share < b->share) - (a->share > b->share);
}

static void find_lines(const struct fold *fold, struct fold_phase *phase) {
    const size_t first = first_sample_from(fold, phase->from),
                 end = first_sample_from(fold, phase->to);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct fold_line));
    for (size_t i = first; i < end; i++) {
        const struct fold_line line = {.instruction = sample_at(fold, i)->source->instruction};
        const unsigned number = number_line(numbers, fold->profile, line.instruction, UINT64_MAX);
        if (number == lines->len) g_array_append_val(lines, line);
        g_array_index(lines, struct fold_line, number).share += 1.0 / (double)(end - first);
    }
    g_array_sort(lines, compare_lines);
    for (size_t i = 0; i < MIN(lines->len, FOLD_PHASE_LINES); i++) {
        const struct fold_line *line = &g_array_index(lines, struct fold_line, i);
        if (i == 0 || line->share >= MIN_LINE_SHARE) phase->lines[phase->line_count++] = *line;
    }
}

static void find_phases(struct fold *fold) {
    enum { BLOCK_BYTES = 16 };
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree struct phase_sample *samples = g_new(struct phase_sample, fold->samples->len);
    for (size_t i = 0; i < fold->samples->len; i++) {
        const struct profile_fold_sample *source = sample_at(fold, i)->source;
        samples[i].x = sample_at(fold, i)->x;
        samples[i].traits[TRAIT_CODE] =
            number_line(numbers, fold->profile, source->instruction, BLOCK_BYTES);
        samples[i].traits[TRAIT_CAUSE] = signature_cause(source->signature);
    }
    double ends[MAX_PHASES];
    fold->phase_count = phases_find(samples, fold->samples->len, ends);
    for (size_t i = 0; i < fold->phase_count; i++) {
        struct fold_phase *phase = &fold->phases[i];
        phase->from = i > 0 ? ends[i - 1] : 0;
        phase->to = ends[i];
        phase->stack = fold_stack(fold, phase->from, phase->to);
        find_lines(fold, phase);
    }
}

static struct fold *fold_thread(const struct profile *profile, uint32_t thread,
                                const struct energy_table *prices) {
    struct fold *fold = g_new0(struct fold, 1);
    fold->profile = profile;
    fold->thread = thread;
    fold->samples = g_array_new(false, false, sizeof(struct placed_sample));
    struct folding folding = {.fold = fold, .profile = profile, .prices = prices};
    bound_lengths(&folding);
    average_instances(&folding);
    place_samples(&folding);
    fold->problem = find_problem(fold);
    if (fold->problem) return fold;
    for (enum fold_quantity quantity = 0; quantity < FOLD_QUANTITIES; quantity++) {
        fit_quantity(&folding, quantity);
        judge_quantity(&folding, quantity);
    }
    find_phases(fold);
    return fold;
}

static void free_fold(void *pointer) {
    struct fold *fold = pointer;
    for (size_t i = 0; i < fold->phase_count; i++) stack_clear(&fold->phases[i].stack);
    g_array_unref(fold->samples);
    g_free(fold->problem);
    g_free(fold);
}

GPtrArray *folds_of(const struct scope *scope, struct error *error) {
    const struct profile *profile = scope->profile;
    if (!*profile->run.region) {
        error_set(error, "the run has no region to fold; run it again with --region FUNCTION");
        return NULL;
    }
    g_autofree bool *called = g_new0(bool, profile->thread_count);
    for (size_t i = 0; i < profile->instance_count; i++)
        called[profile->instances[i].thread] = true;
    g_autoptr(GPtrArray) folds = g_ptr_array_new_with_free_func(free_fold);
    for (size_t i = 0; i < profile->total_count; i++) {
        const struct profile_total *total = &profile->totals[i];
        if (!called[total->thread] || !scope_has(scope, total->core, total->thread)) continue;
        called[total->thread] = false;
        g_ptr_array_add(folds, fold_thread(profile, total->thread, &scope->prices));
    }
    if (folds->len > 0) return g_steal_pointer(&folds);
    error_set(error,
              "too few instances to fold: no call of %s began and returned while the run was "
              "profiled; if it was inlined, mark it noinline",
              profile->run.region);
    return NULL;
}
