#include "tea/analysis/place.h"

#include "tea/symbols/names.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

enum { NAME_IN_DESCRIPTION = 16 };

bool place_is_idle(const struct profile *profile, uint32_t instruction) {
    return strcmp(profile->objects[place_function(profile, instruction)->object].name, "[idle]") ==
           0;
}

bool place_is_in_dynamic_linker(const struct profile *profile, uint32_t instruction) {
    const char *object = profile->objects[place_function(profile, instruction)->object].name;
    return g_str_has_prefix(object, "ld-") && strstr(object, ".so");
}

const char *place_text(const struct profile *profile, uint32_t instruction) {
    return place_is_idle(profile, instruction) ? "(no thread)"
                                               : profile->instructions[instruction].text;
}

bool place_same_line(const struct profile *profile, uint32_t a, uint32_t b) {
    if (a == PROFILE_NONE || b == PROFILE_NONE) return a == b;
    return profile->locations[a].file == profile->locations[b].file &&
           profile->locations[a].line == profile->locations[b].line;
}

static bool is_system_header(const char *path) {
    return strstr(path, "/include/c++/") || g_str_has_prefix(path, "/rustc/") ||
           (g_str_has_prefix(path, "/usr/") && strstr(path, "/include/") &&
            !g_str_has_prefix(path, "/usr/src/") && !g_str_has_prefix(path, "/usr/local/src/"));
}

uint32_t place_own_location(const struct profile *profile, uint32_t instruction) {
    uint32_t at = profile->instructions[instruction].location;
    while (at != PROFILE_NONE && profile->locations[at].caller != PROFILE_NONE &&
           is_system_header(profile->files[profile->locations[at].file].path))
        at = profile->locations[at].caller;
    return at;
}

const char *place_function_name(const struct profile *profile, uint32_t instruction,
                                uint32_t location) {
    if (location != PROFILE_NONE && profile->locations[location].inlined[0])
        return profile->locations[location].inlined;
    return place_function(profile, instruction)->name;
}

const char *place_source(const struct profile *profile, uint32_t location) {
    if (location == PROFILE_NONE) return NULL;
    const struct profile_location *at = &profile->locations[location];
    return profile_find_line(profile, at->file, at->line);
}

char *place_line(const struct profile *profile, uint32_t location) {
    const struct profile_location *at = &profile->locations[location];
    g_autofree char *file = g_path_get_basename(profile->files[at->file].path);
    return g_strdup_printf("%s:%" PRIu32, file, at->line);
}

char *place_short_name(const char *name, unsigned width) {
    if (strlen(name) <= width || !strchr(name, '(')) return g_strdup(name);
    g_autofree char *stem = function_name_stem(name);
    if (!stem[0]) return g_strdup(name);
    return g_strconcat(stem, g_str_has_suffix(name, "@plt") ? "@plt" : "", NULL);
}

char *place_inlined(const struct profile *profile, uint32_t location) {
    g_autofree char *name = place_short_name(profile->locations[location].inlined, 0);
    g_autofree char *line = place_line(profile, location);
    return g_strdup_printf("%s, %s", name, line);
}

char *place_describe(const struct profile *profile, uint32_t instruction) {
    uint32_t location = place_own_location(profile, instruction);
    g_autofree char *name =
        place_short_name(place_function_name(profile, instruction, location), NAME_IN_DESCRIPTION);
    if (location != PROFILE_NONE) {
        g_autofree char *line = place_line(profile, location);
        return g_strdup_printf("%s, %s", name, line);
    }
    const struct profile_function *function = place_function(profile, instruction);
    uint64_t address = profile->instructions[instruction].address;
    if (!function->symbol[0] && place_is_in_dynamic_linker(profile, instruction))
        return g_strdup_printf("ld.so+0x%" PRIx64, address); /* its real name fills a column */
    if (address == function->address) return g_steal_pointer(&name);
    if (!function->symbol[0])
        return g_strdup_printf("%s+0x%" PRIx64, profile->objects[function->object].name, address);
    return g_strdup_printf("%s+0x%" PRIx64, name, address - function->address);
}

static bool ran_inlined(const struct profile *profile, const char *wanted) {
    for (size_t i = 0; i < profile->location_count; i++) {
        const char *inlined = profile->locations[i].inlined;
        if (inlined[0] && function_name_matches(wanted, inlined)) return true;
    }
    return false;
}

static char *suggest_names(const struct profile *profile, const char *wanted) {
    g_autoptr(GPtrArray) nearest = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < profile->function_count; i++)
        if (profile->functions[i].symbol[0])
            function_name_offer(nearest, wanted, profile->functions[i].name);
    return function_name_suggest(nearest);
}

bool *place_match_functions(const struct profile *profile, const char *wanted,
                            struct error *error) {
    g_autofree bool *matches = g_new0(bool, profile->function_count);
    bool any = false;
    for (size_t i = 0; i < profile->function_count; i++) {
        const struct profile_function *function = &profile->functions[i];
        matches[i] = function_name_matches(wanted, function->name) ||
                     (wanted[0] && strcmp(wanted, function->symbol) == 0);
        any |= matches[i];
    }
    if (any) return g_steal_pointer(&matches);
    if (ran_inlined(profile, wanted)) {
        error_set(error,
                  "'%s' was inlined into its callers; name one of those, or build it with "
                  "__attribute__((noinline))",
                  wanted);
    } else {
        g_autofree char *names = suggest_names(profile, wanted);
        error_set(error, "no function '%s' ran%s", wanted, names);
    }
    return NULL;
}

bool place_is_under(const struct profile *profile, const struct profile_row *row,
                    const bool *functions) {
    if (functions[profile->instructions[row->instruction].function]) return true;
    for (uint32_t path = row->path; path != PROFILE_NONE; path = profile->paths[path].parent)
        if (functions[profile->instructions[profile->paths[path].call].function]) return true;
    return false;
}
