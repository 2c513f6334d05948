/* Ends a census. The portions say what an execution of each instruction costs, and the census how
 * many there were; so it matters little how many windows fell in each phase. */
#include "tea/attribute/portions.h"

#include "tea/attribute/breakdowns.h"
#include "tea/attribute/progress.h"
#include "tea/attribute/recording.h"

#include <math.h>

/* An instruction that ran far more often than the portions suggest may have been seen only cold.
 * Its further executions are guessed to cost what the average one does. */
static const double MOST_FACTOR = 4;

struct site_scale {
    double factor;
    uint64_t measured, scaled; /* executions */
};

static uint64_t times(uint64_t value, double factor) {
    return (uint64_t)round((double)value * factor);
}

static struct lane *lane_at(const struct recorder *recorder, uint32_t lane) {
    return &g_array_index(recorder->lanes, struct lane, lane);
}

static struct site_scale *find_scales(struct recorder *recorder) {
    const struct tally *cells = &recorder->ledger.cells;
    const uint32_t sites = recorder->code->sites->len;
    struct site_scale *scales = g_new0(struct site_scale, sites);
    for (uint32_t i = 0; i < cells->count; i++)
        scales[ledger_key_place(tally_key(cells, i)).site].measured +=
            tally_values(cells, i)[CELL_COUNT];
    for (uint32_t site = 0; site < sites; site++) {
        const double executions = (double)census_site(recorder->census, site)->executions;
        if (site < PSEUDO_SITES)
            scales[site].factor = 1;
        else if (scales[site].measured > 0)
            scales[site].factor = fmin(executions / (double)scales[site].measured, MOST_FACTOR);
    }
    return scales;
}

/* Golden's weights, by lane and signature. */
static struct tally sum_by_signature(const struct tally *cells) {
    struct tally sums = tally_new(1);
    for (uint32_t i = 0; i < cells->count; i++) {
        const struct tally_key key = tally_key(cells, i);
        *tally_at(&sums,
                  (struct tally_key){ledger_key_place(key).lane, ledger_key_signature(key)}) +=
            tally_values(cells, i)[CELL_WEIGHT];
    }
    return sums;
}

/* Counts are rounded so that each site's sum is right. */
static void scale_cells(struct tally *cells, struct site_scale *scales, uint32_t sites) {
    g_autofree uint64_t *passed = g_new0(uint64_t, sites);
    for (uint32_t i = 0; i < cells->count; i++) {
        const uint32_t site = ledger_key_place(tally_key(cells, i)).site;
        struct site_scale *scale = &scales[site];
        uint64_t *values = tally_values(cells, i);
        passed[site] += values[CELL_COUNT];
        values[CELL_COUNT] = times(passed[site], scale->factor) - scale->scaled;
        scale->scaled += values[CELL_COUNT];
        values[CELL_WEIGHT] = times(values[CELL_WEIGHT], scale->factor);
        values[CELL_SQUASHED] = times(values[CELL_SQUASHED], scale->factor);
    }
}

static void scale_tally(struct tally *tally, enum ledger_context context,
                        const struct site_scale *scales) {
    for (uint32_t i = 0; i < tally->count; i++) {
        const struct tally_key key = tally_key(tally, i);
        const uint32_t site =
            context == LEDGER_LINE ? (uint32_t)key.low : ledger_key_place(key).site;
        uint64_t *values = tally_values(tally, i);
        for (unsigned value = 0; value < tally->values; value++)
            values[value] = (uint64_t)((double)values[value] * scales[site].factor);
    }
}

static void scale_ledger(struct recorder *recorder, struct site_scale *scales) {
    struct ledger *ledger = &recorder->ledger;
    struct tally before = sum_by_signature(&ledger->cells);
    scale_cells(&ledger->cells, scales, recorder->code->sites->len);
    struct tally after = sum_by_signature(&ledger->cells);
    for (uint32_t i = 0; i < ledger->states.count; i++) {
        struct tally_key key = tally_key(&ledger->states, i);
        key.low %= SIGNATURES;
        const uint64_t old = *tally_at(&before, key);
        uint64_t *weight = tally_values(&ledger->states, i);
        if (old > 0) *weight = times(*weight, (double)*tally_at(&after, key) / (double)old);
    }
    tally_clear(&before);
    tally_clear(&after);
    for (const struct ledger_table *table = LEDGER_TABLES; table->values; table++) {
        struct tally *tally = ledger_tally(ledger, table);
        if (tally != &ledger->cells && tally != &ledger->states && tally != &ledger->calls)
            scale_tally(tally, table->context, scales);
    }
}

/* Guessing */

struct usual_path {
    uint32_t path;
    uint64_t first_value; /* of its entry; 0 if there is none */
};

static void find_usual_paths(const struct code *code, const struct tally *tally,
                             struct usual_path *of_function) {
    for (uint32_t i = 0; i < tally->count; i++) {
        const struct place place = ledger_key_place(tally_key(tally, i));
        struct usual_path *usual = &of_function[code_site(code, place.site)->function];
        if (*tally_values(tally, i) > usual->first_value)
            *usual = (struct usual_path){place.path, *tally_values(tally, i)};
    }
}

static double average_weight(const struct tally *cells) {
    double weight = 0, count = 0;
    for (uint32_t i = 0; i < cells->count; i++) {
        if (ledger_key_place(tally_key(cells, i)).site < PSEUDO_SITES) continue;
        weight += (double)tally_values(cells, i)[CELL_WEIGHT];
        count += (double)tally_values(cells, i)[CELL_COUNT];
    }
    return count > 0 ? weight / count : PROFILE_CYCLE;
}

static void guess_the_rest(struct recorder *recorder, const struct site_scale *scales,
                           struct census_summary *summary) {
    const struct code *code = recorder->code;
    struct ledger *ledger = &recorder->ledger;
    g_autofree struct usual_path *paths = g_new0(struct usual_path, code->functions->len);
    find_usual_paths(code, &ledger->calls, paths);
    find_usual_paths(code, &ledger->cells, paths);
    const double average = average_weight(&ledger->cells);
    for (uint32_t site = PSEUDO_SITES; site < code->sites->len; site++) {
        const struct census_site *counted = census_site(recorder->census, site);
        if (counted->executions <= scales[site].scaled) continue;
        const uint64_t missing = counted->executions - scales[site].scaled;
        const struct usual_path *usual = &paths[code_site(code, site)->function];
        const struct place place = {counted->lane, usual->first_value ? usual->path : PROFILE_NONE,
                                    .site = site};
        ledger_cell(ledger, code, place, 0)[CELL_COUNT] += missing;
        recording_charge_unseen(recorder, place, times(missing, average));
        summary->guessed_cycles += (double)missing * average / PROFILE_CYCLE;
        summary->guessed_sites++;
    }
}

/* Totals */

struct lane_sums {
    uint64_t weight, count;
    uint64_t *heaviest; /* a cell's values */
};

/* A lane has whole cycles, so its heaviest cell makes up the last one. */
static void total_lanes(struct recorder *recorder, struct profile_progress *of_core) {
    const struct tally *cells = &recorder->ledger.cells;
    g_autofree struct lane_sums *sums = g_new0(struct lane_sums, recorder->lanes->len);
    for (uint32_t i = 0; i < cells->count; i++) {
        struct lane_sums *lane = &sums[ledger_key_place(tally_key(cells, i)).lane];
        uint64_t *values = tally_values(cells, i);
        lane->weight += values[CELL_WEIGHT];
        lane->count += values[CELL_COUNT];
        if (!lane->heaviest || values[CELL_WEIGHT] > lane->heaviest[CELL_WEIGHT])
            lane->heaviest = values;
    }
    for (uint32_t i = 0; i < recorder->lanes->len; i++) {
        struct profile_progress *totals = &lane_at(recorder, i)->totals;
        if (totals->instructions > 0)
            *totals = progress_scaled(totals, (double)sums[i].count / (double)totals->instructions);
        totals->cycles = (sums[i].weight + PROFILE_CYCLE - 1) / PROFILE_CYCLE;
        totals->instructions = sums[i].count;
        if (sums[i].heaviest)
            sums[i].heaviest[CELL_WEIGHT] += totals->cycles * PROFILE_CYCLE - sums[i].weight;
        progress_add(&of_core[lane_at(recorder, i)->core], totals);
    }
}

struct census_summary recorder_scale_to_census(struct recorder *recorder) {
    const struct census *census = recorder->census;
    g_autoptr(GArray) no_costs = g_array_new(false, false, sizeof(struct timeline_cost));
    recorded_core_append(recorder->cores, (struct profile_progress){0}, no_costs,
                         census->kernel_cycles - census->shown_kernel_cycles);
    g_autofree struct site_scale *scales = find_scales(recorder);
    scale_ledger(recorder, scales);
    struct census_summary summary = {.kernel_cycles = (double)census->kernel_cycles};
    guess_the_rest(recorder, scales, &summary);

    struct profile_progress totals[SINK_MAX_CORES] = {0};
    total_lanes(recorder, totals);
    for (unsigned i = 0; i < recorder->options.cores; i++) {
        struct recorded_core *core = &recorder->cores[i];
        timeline_stretch(&core->attributor->timeline, &core->totals, &totals[i]);
        core->totals = totals[i];
        core->attributor->clock = totals[i].cycles;
        summary.cycles += (double)totals[i].cycles;
        summary.dram_writes += (double)totals[i].counters[COUNTER_DRAM_WRITES];
    }
    breakdowns_match_cells(&recorder->ledger);
    return summary;
}
