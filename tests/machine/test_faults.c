/* Runs the whole machine with a memory that misbehaves, and with callers that are careless. */
#include "profiler/profiler.h"

#include <elf.h>
#include <glib.h>
#include <malloc.h>
#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#define ORIGIN UINT64_C(0x80000000)

enum { LOAD_OFFSET = 4, DATA_OFFSET = 0x400 };

enum fault { NO_FAULT, FLIPPED_BIT, NO_ANSWER };

struct faulty {
    struct machine *machine;
    enum fault fault;
};

static char *write_program(void) {
    static const struct image {
        Elf64_Ehdr header;
        Elf64_Phdr segment;
        uint32_t code[3];
    } image = {
        {.e_ident = {0x7f, 'E', 'L', 'F', ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
         .e_type = ET_EXEC,
         .e_machine = EM_RISCV,
         .e_version = EV_CURRENT,
         .e_entry = ORIGIN,
         .e_phoff = offsetof(struct image, segment),
         .e_ehsize = sizeof image.header,
         .e_phentsize = sizeof image.segment,
         .e_phnum = 1},
        {.p_type = PT_LOAD,
         .p_flags = PF_R | PF_X,
         .p_offset = offsetof(struct image, code),
         .p_vaddr = ORIGIN,
         .p_paddr = ORIGIN,
         .p_filesz = sizeof image.code,
         .p_memsz = sizeof image.code},
        {
            0x00000097, /* auipc x1, 0 */
            0x4000b103, /* ld x2, 0x400(x1) */
            0x0000006f, /* j . */
        },
    };
    char *path = NULL;
    const int file = g_file_open_tmp(NULL, &path, NULL);
    assert_int_equal(write(file, &image, sizeof image), sizeof image);
    close(file);
    return path;
}

static struct service answer(void *context, unsigned core G_GNUC_UNUSED,
                             const struct core_request *request, uint64_t now) {
    const struct faulty *faulty = context;
    const bool lost = faulty->fault == NO_ANSWER && request->address == ORIGIN + DATA_OFFSET;
    return (struct service){.ready = lost ? BACKING_PENDING : now + 10};
}

static void read_line(void *context, unsigned core G_GNUC_UNUSED,
                      const struct core_request *request, uint8_t data[CORE_LINE_BYTES]) {
    const struct faulty *faulty = context;
    memory_read(machine_memory(faulty->machine), request->address, data, CORE_LINE_BYTES);
    if (faulty->fault == FLIPPED_BIT && request->address == ORIGIN + DATA_OFFSET) data[0] ^= 4;
}

static enum machine_outcome run(enum fault fault, struct machine_failure *failure) {
    if (!core_model_at(0)) skip();
    g_autofree char *path = write_program();
    struct faulty faulty = {.fault = fault};
    struct machine_options options = {
        .model = core_model_at(0),
        .settings = settings_default(),
        .programs = &(struct guest_options){.arguments = (const char *[]){path, NULL}, .cpus = 1},
        .program_count = 1,
        .check = true,
        .backing = &(struct backing){.context = &faulty, .request = answer, .read = read_line},
    };
    options.settings.watchdog = 1000;
    struct error error;
    assert_true(settings_resolve(&options.settings, options.model, &error));
    faulty.machine = machine_create(&options, &error);
    if (!faulty.machine) fail_msg("%s", error.message);

    struct recorder *recorder = recorder_create(&(struct recorder_options){
        .cores = 1, .periods = {1}, .period_count = 1, .bare_metal = true});
    machine_start(faulty.machine, recorder_sink(recorder), NULL);
    assert_false(machine_advance(faulty.machine, 10000));
    const enum machine_outcome outcome = machine_status(faulty.machine).outcome;
    *failure = *machine_failure(faulty.machine);
    machine_destroy(faulty.machine);
    recorder_destroy(recorder);
    unlink(path);
    return outcome;
}

static void assert_fails_at_the_load(enum fault fault, const char *pattern) {
    struct machine_failure failure;
    assert_int_equal(run(fault, &failure), MACHINE_FAILED);
    if (!g_pattern_match_simple(pattern, failure.error.message))
        fail_msg("%s", failure.error.message);
    assert_true(failure.has_place);
    assert_int_equal(failure.pc, ORIGIN + LOAD_OFFSET);
    assert_int_equal(failure.bits, 0x4000b103);
}

static void a_sound_memory_passes(void **state G_GNUC_UNUSED) {
    struct machine_failure failure;
    assert_int_equal(run(NO_FAULT, &failure), MACHINE_ENDED);
}

static void a_flipped_bit_fires_the_checker(void **state G_GNUC_UNUSED) {
    assert_fails_at_the_load(FLIPPED_BIT,
                             "check failed (core 0, cycle *, after 1 instructions): "
                             "the result is 0x4 on the core, but 0x0 on the emulator*");
}

static void a_lost_request_fires_the_watchdog(void **state G_GNUC_UNUSED) {
    assert_fails_at_the_load(NO_ANSWER, "the core hangs *1,000 cycles*read of 0x80000400*head*");
}

static void options_without_a_program_are_refused(void **state G_GNUC_UNUSED) {
    const struct guest_options programs[] = {
        {.cpus = 1},
        {.arguments = (const char *[]){NULL}, .cpus = 1},
        {.arguments = (const char *[]){"program", NULL}},
    };
    struct machine_options options = {.settings = settings_default(), .program_count = 1};
    struct error error;
    assert_null(machine_create(&options, &error));
    assert_string_equal(error.message, "there is no program to run");
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        options.programs = &programs[i];
        assert_null(machine_create(&options, &error));
        assert_string_equal(error.message, "each program needs a path, and at least one core");
    }
}

static void runs_end_early_and_in_any_order(void **state G_GNUC_UNUSED) {
    enum { RUNS = 3, CYCLES = 20, FREED_BYTE = 0x5a };
    if (!core_model_at(0)) skip();
    mallopt(M_PERTURB, FREED_BYTE);
    g_autofree char *path = write_program();
    const struct guest_options program = {.arguments = (const char *[]){path, NULL}, .cpus = 1};
    struct profiler_options options = profiler_default_options();
    options.machine.model = core_model_at(0);
    options.machine.programs = &program;
    struct error error;
    struct profiler *profilers[RUNS];
    for (int i = 0; i < RUNS; i++) {
        profilers[i] = profiler_create(&options, &error);
        assert_true(profilers[i] && machine_advance(profiler_machine(profilers[i]), CYCLES));
    }
    for (int i = RUNS; i-- > 0;) {
        struct profile *profile = profiler_finish(profilers[i], &error);
        assert_int_equal(profile->run.ending, ENDING_INTERRUPTED);
        assert_int_equal(profile->cycles, CYCLES);
        profile_free(profile);
        profiler_destroy(profilers[i]);
    }
    unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sound_memory_passes),
        cmocka_unit_test(a_flipped_bit_fires_the_checker),
        cmocka_unit_test(a_lost_request_fires_the_watchdog),
        cmocka_unit_test(options_without_a_program_are_refused),
        cmocka_unit_test(runs_end_early_and_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
