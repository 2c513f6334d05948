/* sliced_run SLICE CORES PROFILE PROGRAM [ARGS...] profiles a program, SLICE cycles at a call. */
#include "profiler/profiler.h"

#include <stdio.h>
#include <stdlib.h>

enum { SLICE = 1, CORES, PROFILE, PROGRAM };

static bool profile_in_slices(char **words, struct error *error) {
    const struct guest_options program = {.arguments = (const char *const *)words + PROGRAM,
                                          .cpus = strtoul(words[CORES], NULL, 10)};
    struct profiler_options options = profiler_default_options();
    options.machine.programs = &program;
    struct profiler *profiler = profiler_create(&options, error);
    if (!profiler) return false;
    const uint64_t slice = strtoull(words[SLICE], NULL, 10);
    while (machine_advance(profiler_machine(profiler), slice)) continue;
    struct profile *profile = profiler_finish(profiler, error);
    const bool written = profile && profile_write(profile, words[PROFILE], error);
    profile_free(profile);
    profiler_destroy(profiler);
    return written;
}

int main(int count, char **words) {
    struct error error = {.message = "usage: sliced_run SLICE CORES PROFILE PROGRAM [ARGS...]"};
    if (count > PROGRAM && profile_in_slices(words, &error)) return EXIT_SUCCESS;
    fprintf(stderr, "%s\n", error.message);
    return EXIT_FAILURE;
}
