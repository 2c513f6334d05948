#include "tea/analysis/accuracy.h"

#include <math.h>

static double log_factorial(double n) {
    int sign;
    return lgamma_r(n + 1, &sign);
}

/* De Moivre: E|X - np| = 2 k C(n, k) p^k (1 - p)^(n - k + 1), where k = floor(np) + 1. */
double binomial_deviation(uint64_t n, double p) {
    if (n == 0 || p <= 0 || p >= 1) return 0;
    double trials = (double)n;
    double k = fmin(floor(trials * p) + 1, trials);
    double log_choices = log_factorial(trials) - log_factorial(k) - log_factorial(trials - k);
    return 2 * k * exp(log_choices + k * log(p) + (trials - k + 1) * log1p(-p)) / trials;
}

double accuracy_error(const struct breakdown *golden, const struct breakdown *sampled) {
    /* Summing what is missed, not what is shared, makes a perfect sampler's error exactly 0. */
    double missed = 0;
    for (size_t i = 0; i < golden->entry_count; i++) {
        const struct stack *truth = &golden->entries[i].stack;
        for (unsigned part = 0; part < truth->count; part++) {
            double seen = stack_cycles_of(&sampled->entries[i].stack, truth->parts[part].signature);
            missed += fmax(0, truth->parts[part].cycles - seen);
        }
    }
    return fmin(1, scope_share(golden->scope, missed));
}

static double noise_of(const struct breakdown *golden, uint64_t samples) {
    if (samples == 0) return 1;
    double deviation = 0;
    for (size_t i = 0; i < golden->ranked_count; i++) {
        const struct stack *truth = &golden->ranked[i]->stack;
        for (unsigned part = 0; part < truth->count; part++)
            deviation +=
                binomial_deviation(samples, scope_share(golden->scope, truth->parts[part].cycles));
    }
    return deviation / 2;
}

struct accuracy accuracy_of(const struct scope *scope, const struct profile_sampler *sampler,
                            enum grouping by) {
    unsigned unseen = ~profile_source_events(sampler->source);
    g_auto(Breakdown) golden =
        breakdown_of(scope, (struct breakdown_query){.by = by, .ignored_events = unseen});
    g_auto(Breakdown) sampled =
        breakdown_of(scope, (struct breakdown_query){.by = by, .sampler = sampler});
    uint64_t samples = scope_samples(scope, sampler);
    return (struct accuracy){samples, accuracy_error(&golden, &sampled),
                             noise_of(&golden, samples)};
}

bool accuracy_locked_on(struct accuracy accuracy) {
    return accuracy.samples > 0 && accuracy.error > 2 * accuracy.noise + 0.01;
}
