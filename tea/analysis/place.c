#include "tea/analysis/place.h"

#include "tea/symbols/names.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

enum { NAME_IN_DESCRIPTION = 16 };

static const char *object_of(const struct profile *profile, uint32_t instruction) {
    return profile->objects[place_function(profile, instruction)->object].name;
}

static bool names_dynamic_linker(const char *name) {
    return g_str_has_prefix(name, "ld-") && strstr(name, ".so");
}

/* The dynamic linker's real name fills a column. */
static const char *short_object_name(const char *name) {
    return names_dynamic_linker(name) ? "ld.so" : name;
}

bool place_is_idle(const struct profile *profile, uint32_t instruction) {
    return strcmp(object_of(profile, instruction), "[idle]") == 0;
}

bool place_is_truncated(const struct profile *profile, uint32_t instruction) {
    return strcmp(object_of(profile, instruction), "[truncated]") == 0;
}

bool place_is_in_dynamic_linker(const struct profile *profile, uint32_t instruction) {
    return names_dynamic_linker(object_of(profile, instruction));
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

bool place_is_users(const struct profile *profile, uint32_t instruction) {
    uint32_t own = place_own_location(profile, instruction);
    return own != PROFILE_NONE &&
           !is_system_header(profile->files[profile->locations[own].file].path);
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
    const char *offset = strstr(name, "+0x");
    if (offset && names_dynamic_linker(name))
        return g_strconcat(short_object_name(name), offset, NULL);
    if (strlen(name) <= width || !strpbrk(name, "(<")) return g_strdup(name);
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
    if (address == function->address) return g_steal_pointer(&name);
    if (!function->symbol[0])
        return g_strdup_printf("%s+0x%" PRIx64, short_object_name(object_of(profile, instruction)),
                               address);
    return g_strdup_printf("%s+0x%" PRIx64, name, address - function->address);
}

/* Debug information names an inlined function without its scopes, unless it has linkage. */
static bool ran_inlined(const struct profile *profile, const char *wanted) {
    g_autofree char *stem = function_name_stem(wanted);
    const char *colon = strrchr(stem, ':');
    for (size_t i = 0; i < profile->location_count; i++) {
        const char *inlined = profile->locations[i].inlined;
        if (!inlined[0]) continue;
        if (function_name_matches(wanted, inlined)) return true;
        if (!colon) continue;
        g_autofree char *inlined_stem = function_name_stem(inlined);
        if (strcmp(inlined_stem, colon + 1) == 0) return true;
    }
    return false;
}

static char *suggest_names(const struct profile *profile, const char *wanted) {
    g_autoptr(GPtrArray) nearest = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < profile->function_count; i++)
        if (profile->functions[i].symbol[0])
            function_name_offer(nearest, wanted, profile->functions[i].name);
    if (nearest->len == 0) return g_strdup("; those that did have no symbols");
    return function_name_suggest(nearest);
}

/* Whether "0x107e0", "a.out+0x107e0" or "memset+0x48" lies in the function. */
static bool holds_address(const struct profile *profile, const struct profile_function *function,
                          const char *wanted) {
    const char *digits = g_strrstr(wanted, "0x");
    guint64 number;
    if (!digits || (digits > wanted && digits[-1] != '+') ||
        !g_ascii_string_to_unsigned(digits + 2, 16, 0, UINT64_MAX, &number, NULL))
        return false;
    const bool inside = number - function->address < function->size;
    if (digits == wanted) return inside;
    g_autofree char *base = g_strndup(wanted, digits - 1 - wanted);
    const char *object = profile->objects[function->object].name;
    if (inside && (strcmp(base, object) == 0 || strcmp(base, short_object_name(object)) == 0))
        return true;
    return number < function->size && function_name_matches(base, function->name);
}

bool *place_match_functions(const struct profile *profile, const char *wanted,
                            struct error *error) {
    g_autofree bool *matches = g_new0(bool, profile->function_count);
    bool any = false;
    for (size_t i = 0; i < profile->function_count; i++) {
        const struct profile_function *function = &profile->functions[i];
        matches[i] = function_name_matches(wanted, function->name) ||
                     (wanted[0] && strcmp(wanted, function->symbol) == 0) ||
                     holds_address(profile, function, wanted);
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
