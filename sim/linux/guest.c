/* Loads a program, and hands each call to the Linux process or to the bare-metal machine. */
#include "sim/linux/guest.h"

#include "sim/linux/bare/bare_metal.h"
#include "sim/linux/files/descriptors.h"
#include "sim/linux/loader/elf_image.h"
#include "sim/linux/loader/program_file.h"
#include "sim/linux/process.h"

#include <inttypes.h>

struct guest {
    struct platform platform;
    struct file_system *file_system;
    struct descriptors *descriptors;
    struct process *process; /* one of these two */
    struct bare_metal *bare_metal;
};

static bool load_program(struct guest *guest, const struct guest_options *options,
                         struct error *error) {
    struct file *program = program_file_open(guest->file_system, options->arguments[0], error);
    if (!program) return false;
    g_auto(elf_image) image = {0};
    if (!elf_image_read(&image, program->host, error)) return false;

    if (!image.bare_metal)
        guest->process = process_create(guest->descriptors, &image, options, error);
    else if (options->silent)
        error_set_kind(error, ERROR_NOT_RUNNABLE, "a bare-metal program cannot be a co-runner");
    else
        guest->bare_metal = bare_metal_create(guest->descriptors, &image, options, error);
    return guest->process || guest->bare_metal;
}

static bool load(struct guest *guest, const struct guest_options *options, struct error *error) {
    guest->file_system = file_system_create(&guest->platform, options->sysroot, error);
    if (!guest->file_system) return false;
    guest->descriptors = descriptors_create(guest->file_system, options);
    return load_program(guest, options, error) || error_prefix(error, "%s", options->arguments[0]);
}

struct guest *guest_load(const struct guest_options *options, struct memory *memory,
                         const struct guest_cpus *cpus, const struct guest_observer *observer,
                         struct error *error) {
    struct guest *guest = g_new0(struct guest, 1);
    platform_init(&guest->platform, memory, cpus, observer);
    if (load(guest, options, error)) return guest;
    guest_destroy(guest);
    return NULL;
}

void guest_destroy(struct guest *guest) {
    if (!guest) return;
    guest->platform.observer = (struct guest_observer){0};
    if (guest->process) process_destroy(guest->process);
    if (guest->bare_metal) bare_metal_destroy(guest->bare_metal);
    if (guest->descriptors) descriptors_destroy(guest->descriptors);
    if (guest->file_system) file_system_destroy(guest->file_system);
    platform_clear(&guest->platform);
    g_free(guest);
}

bool guest_is_bare_metal(const struct guest *guest) {
    return guest->bare_metal != NULL;
}

uint64_t guest_host_traps(const struct guest *guest) {
    return guest->bare_metal ? BARE_METAL_HOST_TRAPS : UINT64_MAX;
}

struct guest_turn guest_resume(struct guest *guest, unsigned cpu, uint64_t now) {
    guest->platform.now = now;
    if (guest->platform.ended) return (struct guest_turn){.action = GUEST_ENDED};
    if (guest->process) return process_resume(guest->process, cpu);
    return cpu == 0 ? bare_metal_resume(guest->bare_metal)
                    : (struct guest_turn){.action = GUEST_IDLE};
}

uint64_t guest_deadline(const struct guest *guest, unsigned cpu) {
    if (guest->platform.ended) return guest->platform.now;
    return guest->process ? guest->process->deadlines[cpu] : GUEST_NEVER;
}

void guest_trap(struct guest *guest, unsigned cpu, const struct guest_trap *trap, uint64_t now) {
    guest->platform.now = now;
    if (guest->platform.ended) return;
    if (guest->process)
        process_trap(guest->process, cpu, trap);
    else
        bare_metal_trap(guest->bare_metal, trap);
}

void guest_pause(struct guest *guest, unsigned cpu, uint64_t pc, uint8_t mode, uint64_t now) {
    guest->platform.now = now;
    if (guest->platform.ended) return;
    if (guest->process)
        process_pause(guest->process, cpu, pc);
    else
        bare_metal_pause(guest->bare_metal, pc, mode);
}

bool guest_needs_all_stopped(struct guest *guest, unsigned cpu, const struct guest_trap *trap) {
    return guest->process && process_needs_all_stopped(guest->process, cpu, trap);
}

uint64_t guest_tohost(const struct guest *guest) {
    return guest->bare_metal ? guest->bare_metal->tohost : 0;
}

const struct guest_ending *guest_ending(const struct guest *guest) {
    return guest->platform.ended ? &guest->platform.ending : NULL;
}

char *guest_describe_ending(const struct guest_ending *ending, const char *place) {
    GString *text = g_string_new(ending->what);
    if (ending->pc || ending->fate == GUEST_KILLED) {
        g_string_append_printf(text, " at 0x%" PRIx64, ending->address);
        if (*ending->library) g_string_append_printf(text, " in %s", ending->library);
        if (place && *place) g_string_append_printf(text, " (%s)", place);
    }
    if (*ending->detail) g_string_append_printf(text, ": %s", ending->detail);
    return g_string_free(text, false);
}

const char *guest_notice(const struct guest *guest, size_t index) {
    const GPtrArray *notices = guest->platform.notices;
    return index < notices->len ? notices->pdata[index] : NULL;
}
