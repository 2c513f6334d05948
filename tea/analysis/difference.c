#include "tea/analysis/difference.h"

#include "base/number.h"
#include "tea/analysis/place.h"
#include "tea/symbols/names.h"

#include <math.h>
#include <string.h>

/* A clone counts as its original. Code with no symbol is named after its file, whatever that is. */
static char *original_name(const struct profile_function *function) {
    return function->symbol[0] ? function_name_original(function->name) : g_strdup(function->name);
}

static void clear_change(struct change *change) {
    g_free(change->function);
    for (unsigned side = 0; side < SIDES; side++) stack_clear(&change->stacks[side]);
}

static void free_change(void *change) {
    clear_change(change);
    g_free(change);
}

static void add_entry(struct change *change, enum side side, const struct entry *entry) {
    stack_merge(&change->stacks[side], &entry->stack);
    change->instructions[side] += entry->count;
    change->joules[side] += entry->joules;
    change->contention[side] += entry_contention(entry);
}

static bool add_side(struct difference *difference, enum side side, GHashTable *by_name,
                     struct error *error) {
    const struct profile *profile = difference->scopes[side]->profile;
    g_autofree bool *under = NULL;
    if (difference->function &&
        !(under = place_match_functions(profile, difference->function, error)))
        return error_prefix(error, "in the %s run", side == OLD ? "old" : "new");
    g_auto(Breakdown) functions =
        breakdown_of(difference->scopes[side],
                     (struct breakdown_query){.by = BY_FUNCTION, .energy = true, .under = under});
    for (size_t i = 0; i < functions.ranked_count; i++) {
        const struct entry *entry = functions.ranked[i];
        g_autofree char *name = original_name(place_function(profile, entry->instruction));
        struct change *change = g_hash_table_lookup(by_name, name);
        if (!change) {
            change = g_new0(struct change, 1);
            change->function = g_steal_pointer(&name);
            g_hash_table_insert(by_name, change->function, change);
            g_ptr_array_add(difference->changes, change);
        }
        add_entry(change, side, entry);
        add_entry(&difference->total, side, entry);
    }
    /* Adding fractions leaves dust, which a threshold of 0 must not take for growth. */
    struct stack *total = &difference->total.stacks[side];
    total->cycles = round(total->cycles * PROFILE_CYCLE) / PROFILE_CYCLE;
    return true;
}

static int largest_change_first(const void *a, const void *b) {
    double left = fabs(change_cycles(*(const struct change *const *)a));
    double right = fabs(change_cycles(*(const struct change *const *)b));
    return (left < right) - (left > right);
}

bool difference_of(struct difference *difference, const struct scope *old, const struct scope *new,
                   const char *function, struct error *error) {
    *difference = (struct difference){
        .scopes = {old, new},
        .function = function,
        .changes = g_ptr_array_new_with_free_func(free_change),
    };
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    if (!add_side(difference, OLD, by_name, error) || !add_side(difference, NEW, by_name, error)) {
        difference_clear(difference);
        return false;
    }
    g_ptr_array_sort(difference->changes, largest_change_first);
    return true;
}

void difference_clear(struct difference *difference) {
    clear_change(&difference->total);
    g_ptr_array_unref(difference->changes);
}

double change_growth(const struct change *change) {
    double cycles = change_cycles(change);
    return cycles == 0 ? 0 : cycles / change->stacks[OLD].cycles;
}

static void compare_text(GString *mismatch, const char *what, const char *old, const char *new) {
    if (strcmp(old, new) == 0) return;
    g_string_append_printf(mismatch, "%s%s was %s and is %s", mismatch->len ? "; " : "", what,
                           old[0] ? old : "not given", new[0] ? new : "not given");
}

char *difference_mismatch(const struct profile *old, const struct profile *new) {
    g_autoptr(GString) mismatch = g_string_new(NULL);
    compare_text(mismatch, "--core", old->run.preset, new->run.preset);
    /* Another preset brings other sizes; a setting that only one teasim knows is no change. */
    for (size_t i = 0; i < old->setting_count && strcmp(old->run.preset, new->run.preset) == 0;
         i++) {
        const char *value = profile_find_setting(new, old->settings[i].key);
        if (value) compare_text(mismatch, old->settings[i].key, old->settings[i].value, value);
    }
    compare_text(mismatch, "--cores", number_grouped(old->run.cores).text,
                 number_grouped(new->run.cores).text);
    compare_text(mismatch, "--roi", old->run.roi, new->run.roi);
    compare_text(mismatch, "--skip", number_grouped(old->run.skipped).text,
                 number_grouped(new->run.skipped).text);
    compare_text(mismatch, "--sampled", old->estimated ? "given" : "",
                 new->estimated ? "given" : "");
    compare_text(mismatch, "the exit status", number_grouped(old->run.status).text,
                 number_grouped(new->run.status).text);
    return mismatch->len ? g_strdup(mismatch->str) : NULL;
}
