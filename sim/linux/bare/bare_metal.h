/* A program that runs in machine mode on physical memory, and handles its own traps. */
#ifndef TEASIM_SIM_LINUX_BARE_BARE_METAL_H
#define TEASIM_SIM_LINUX_BARE_BARE_METAL_H

#include "sim/isa/hart.h"
#include "sim/linux/files/descriptors.h"
#include "sim/linux/loader/elf_image.h"

/* An ebreak may be a semihosting call, and a trap without a handler shows as a failed fetch at
 * mtvec. The host passes on those that are neither. */
#define BARE_METAL_HOST_TRAPS (UINT64_C(1) << CAUSE_BREAKPOINT | UINT64_C(1) << CAUSE_FETCH_ACCESS)

struct bare_metal {
    struct platform *platform; /* whose `pc` is the program's */
    struct descriptors *descriptors;
    uint8_t mode;
    uint64_t tohost, fromhost; /* 0 if absent */
    char *command_line;
    int last_error; /* of semihosting */
};

struct bare_metal *bare_metal_create(struct descriptors *descriptors, const struct elf_image *image,
                                     const struct guest_options *options, struct error *error);
void bare_metal_destroy(struct bare_metal *machine);

struct guest_turn bare_metal_resume(const struct bare_metal *machine);
void bare_metal_trap(struct bare_metal *machine, const struct guest_trap *trap);
void bare_metal_pause(struct bare_metal *machine, uint64_t pc, uint8_t mode);

/* For semihosting and tohost */

void bare_metal_exit(struct bare_metal *machine, uint64_t code);

/* Each moves bytes between one of the guest's descriptors and physical memory, and returns their
 * number or -errno. A closed pipe ends the program. */
int64_t bare_metal_read(struct bare_metal *machine, uint64_t descriptor, uint64_t address,
                        uint64_t size);
int64_t bare_metal_write(struct bare_metal *machine, uint64_t descriptor, uint64_t address,
                         uint64_t size);

#endif
