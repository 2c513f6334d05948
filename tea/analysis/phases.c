/* The best split is the one that describes the samples most briefly. Within a phase each sample's
 * traits are predicted from the earlier ones', so a phase is cheap if its samples are alike, and
 * each new phase has to learn afresh. Dynamic programming finds the cheapest of all splits. */
#include "tea/analysis/phases.h"

#include <glib.h>
#include <math.h>
#include <string.h>

/* A new phase starts as if it had seen this many samples of the whole region. */
static const double PRIOR_SAMPLES = 4;
/* What a boundary must save, in nats. The part for each sample keeps the blur between two phases,
 * and other differences that are real but slight, from counting as phases. */
static const double BOUNDARY_NATS = 4, BOUNDARY_NATS_PER_SAMPLE = 0.06;

struct predictor {
    double *prior, *seen; /* for each value of one trait */
    size_t values;
};

static struct predictor predictor_new(const struct phase_sample *samples, size_t count,
                                      enum phase_trait trait) {
    size_t values = 1;
    for (size_t i = 0; i < count; i++) values = MAX(values, (size_t)samples[i].traits[trait] + 1);
    const struct predictor predictor = {g_new0(double, values), g_new0(double, values), values};
    for (size_t i = 0; i < count; i++)
        predictor.prior[samples[i].traits[trait]] += PRIOR_SAMPLES / (double)count;
    return predictor;
}

/* The nats that a sample costs after `earlier` others of its phase. */
static double describe(struct predictor predictors[PHASE_TRAITS], const struct phase_sample *sample,
                       size_t earlier) {
    double chance = 1;
    for (enum phase_trait trait = 0; trait < PHASE_TRAITS; trait++) {
        const unsigned value = sample->traits[trait];
        chance *= (predictors[trait].seen[value]++ + predictors[trait].prior[value]) /
                  ((double)earlier + PRIOR_SAMPLES);
    }
    return -log(chance);
}

/* The best split found so far of the region up to a step of the grid. */
struct split {
    double nats;
    unsigned last_start;
};

static void try_phases_from(unsigned start, const struct phase_sample *samples, size_t count,
                            struct predictor predictors[PHASE_TRAITS], struct split *splits) {
    for (enum phase_trait trait = 0; trait < PHASE_TRAITS; trait++) {
        memset(predictors[trait].seen, 0, predictors[trait].values * sizeof(double));
    }
    size_t first = 0;
    while (first < count && samples[first].x * PHASE_GRID < start) first++;
    double nats = splits[start].nats + BOUNDARY_NATS + BOUNDARY_NATS_PER_SAMPLE * (double)count;
    size_t next = first;
    for (unsigned end = start + PHASE_MIN_STEPS; end <= PHASE_GRID; end++) {
        for (; next < count && samples[next].x * PHASE_GRID < end; next++) {
            nats += describe(predictors, &samples[next], next - first);
        }
        if (nats < splits[end].nats) splits[end] = (struct split){nats, start};
    }
}

size_t phases_find(const struct phase_sample *samples, size_t count, double ends[MAX_PHASES]) {
    struct predictor predictors[PHASE_TRAITS];
    for (enum phase_trait trait = 0; trait < PHASE_TRAITS; trait++) {
        predictors[trait] = predictor_new(samples, count, trait);
    }
    struct split splits[PHASE_GRID + 1] = {{0}};
    for (unsigned end = 1; end <= PHASE_GRID; end++) splits[end].nats = INFINITY;
    for (unsigned start = 0; start < PHASE_GRID; start++) {
        if (isfinite(splits[start].nats))
            try_phases_from(start, samples, count, predictors, splits);
    }
    for (enum phase_trait trait = 0; trait < PHASE_TRAITS; trait++) {
        g_free(predictors[trait].prior);
        g_free(predictors[trait].seen);
    }

    size_t phases = 0;
    for (unsigned end = PHASE_GRID; end > 0; end = splits[end].last_start) phases++;
    size_t phase = phases;
    for (unsigned end = PHASE_GRID; end > 0; end = splits[end].last_start) {
        ends[--phase] = (double)end / PHASE_GRID;
    }
    return phases;
}
