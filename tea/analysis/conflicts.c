#include "tea/analysis/conflicts.h"

#include <inttypes.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int by_line_and_contender(const void *a, const void *b, void *threads) {
    const struct profile_conflict *left = a, *right = b;
    const struct profile_thread *thread = threads;
    int order = ORDER(thread[left->thread].process, thread[right->thread].process);
    if (!order) order = ORDER(left->line, right->line);
    if (!order) order = ORDER(left->thread, right->thread);
    return order ? order : ORDER(left->instruction, right->instruction);
}

static int costliest_line_first(const void *a, const void *b) {
    const struct contended_line *left = a, *right = b;
    return ORDER(right->cycles, left->cycles);
}

static int costliest_contender_first(const void *a, const void *b) {
    const struct contender *left = a, *right = b;
    return ORDER(right->cycles, left->cycles);
}

static void clear_line(void *line) {
    g_array_unref(((struct contended_line *)line)->contenders);
}

/* Conflicts come sorted, so each belongs to the last line and contender or starts a new one. */
static void add_conflict(GArray *lines, const struct profile *profile,
                         const struct profile_conflict *conflict) {
    uint32_t process = profile->threads[conflict->thread].process;
    struct contended_line *line =
        lines->len ? &g_array_index(lines, struct contended_line, lines->len - 1) : NULL;
    if (!line || line->process != process || line->address != conflict->line) {
        g_array_set_size(lines, lines->len + 1);
        line = &g_array_index(lines, struct contended_line, lines->len - 1);
        *line = (struct contended_line){.process = process,
                                        .address = conflict->line,
                                        .symbol = conflict->symbol,
                                        .contenders =
                                            g_array_new(FALSE, FALSE, sizeof(struct contender))};
    }
    GArray *all = line->contenders;
    struct contender *contender =
        all->len ? &g_array_index(all, struct contender, all->len - 1) : NULL;
    if (!contender || contender->thread != conflict->thread ||
        contender->instruction != conflict->instruction) {
        g_array_set_size(all, all->len + 1);
        contender = &g_array_index(all, struct contender, all->len - 1);
        *contender =
            (struct contender){.instruction = conflict->instruction, .thread = conflict->thread};
    }
    double misses = (double)conflict->misses * profile->extrapolation;
    double cycles = (double)conflict->cycles * profile->extrapolation;
    contender->misses += misses;
    contender->cycles += cycles;
    line->misses += misses;
    line->cycles += cycles;
}

GArray *conflicts_of(const struct scope *scope) {
    const struct profile *profile = scope->profile;
    g_autoptr(GArray) sorted = g_array_new(FALSE, FALSE, sizeof(struct profile_conflict));
    g_array_append_vals(sorted, profile->conflicts, profile->conflict_count);
    g_array_sort_with_data(sorted, by_line_and_contender, profile->threads);

    GArray *lines = g_array_new(FALSE, FALSE, sizeof(struct contended_line));
    g_array_set_clear_func(lines, clear_line);
    for (unsigned i = 0; i < sorted->len; i++) {
        const struct profile_conflict *conflict =
            &g_array_index(sorted, struct profile_conflict, i);
        if (scope_has(scope, conflict->core, conflict->thread))
            add_conflict(lines, profile, conflict);
    }
    g_array_sort(lines, costliest_line_first);
    for (unsigned i = 0; i < lines->len; i++)
        g_array_sort(g_array_index(lines, struct contended_line, i).contenders,
                     costliest_contender_first);
    return lines;
}

char *contended_line_name(const struct contended_line *line) {
    if (!line->symbol[0]) return g_strdup_printf("0x%" PRIx64, line->address);
    return g_strdup_printf("0x%" PRIx64 " (%s)", line->address, line->symbol);
}

const char *contention_name(enum contention_cause cause) {
    static const char *const names[CONTENTION_CAUSES] = {"queueing", "eviction", "coherence"};
    return names[cause];
}

const char *contention_meaning(enum contention_cause cause) {
    static const char *const meanings[CONTENTION_CAUSES] = {
        [CONTENTION_QUEUEING] = "waiting behind other cores for DRAM or the LLC",
        [CONTENTION_EVICTION] = "refetching lines that other cores evicted",
        [CONTENTION_COHERENCE] = "taking lines back from other cores",
    };
    return meanings[cause];
}
