/* hottest PROGRAM [ARGS...]: profiles a program through the C library, and names the instruction
 * that cost most. */
#include "profiler/profiler.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void print_hottest(const struct profile *profile) {
    const struct profile_sampler *golden = profile_find_sampler(profile, SOURCE_GOLDEN, 0);
    double *cycles = calloc(profile->instruction_count, sizeof *cycles);
    if (!cycles) return;
    size_t hottest = 0;
    for (size_t i = 0; i < golden->row_count; i++) {
        const size_t instruction = golden->rows[i].instruction;
        cycles[instruction] += profile_row_cycles(profile, &golden->rows[i]);
        if (cycles[instruction] > cycles[hottest]) hottest = instruction;
    }
    const struct profile_instruction *instruction = &profile->instructions[hottest];
    printf("%.0f of %.0f cycles: %s, in %s\n", cycles[hottest], profile->cycles, instruction->text,
           profile->functions[instruction->function].name);
    free(cycles);
}

static struct profile *run(const char *const *arguments, struct error *error) {
    const struct guest_options program = {.arguments = arguments, .cpus = 1};
    struct profiler_options options = profiler_default_options();
    options.machine.programs = &program;
    struct profiler *profiler = profiler_create(&options, error);
    if (!profiler) return NULL;
    while (machine_advance(profiler_machine(profiler), 100000)) continue;
    struct profile *profile = profiler_finish(profiler, error);
    profiler_destroy(profiler);
    return profile;
}

int main(int argc, char **argv) {
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is to end the program, and not its profiler */
    struct error error = {.message = "usage: hottest PROGRAM [ARGS...]"};
    struct profile *profile = argc > 1 ? run((const char *const *)argv + 1, &error) : NULL;
    if (!profile) {
        fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    print_hottest(profile);
    profile_free(profile);
    return EXIT_SUCCESS;
}
