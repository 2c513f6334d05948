/* A Linux process: its parts, and what happens when one of its CPUs stops or starts. */
#ifndef TEASIM_SIM_LINUX_PROCESS_H
#define TEASIM_SIM_LINUX_PROCESS_H

#include "sim/linux/files/descriptors.h"
#include "sim/linux/loader/exec.h"
#include "sim/linux/threads/signals.h"
#include "sim/linux/threads/timers.h"

#include <sys/resource.h>

/* The machine as the guest is told of it. */
#define MACHINE_MEMORY_BYTES MEMORY_DEFAULT_LIMIT
#define MACHINE_NAME "teasim"
#define KERNEL_RELEASE "6.6.0"

struct process {
    struct platform *platform;
    struct file_system *file_system;
    struct descriptors *descriptors;
    struct address_space space;
    struct exec exec;
    struct scheduler scheduler;
    struct signals signals;
    GArray *timers;
    struct rlimit limits[RLIM_NLIMITS];
    int status;                         /* with which the main thread left, if it has */
    uint64_t deadlines[GUEST_MAX_CPUS]; /* as guest_deadline() */
};

struct process *process_create(struct descriptors *descriptors, const struct elf_image *image,
                               const struct guest_options *options, struct error *error);
void process_destroy(struct process *process);

/* As their namesakes in guest.h. */
struct guest_turn process_resume(struct process *process, unsigned cpu);
void process_trap(struct process *process, unsigned cpu, const struct guest_trap *trap);
void process_pause(struct process *process, unsigned cpu, uint64_t pc);
bool process_needs_all_stopped(const struct process *process, unsigned cpu,
                               const struct guest_trap *trap);

/* The process's /proc, /sys and /dev, for file_system.build_tree: `context` is the process. */
GHashTable *process_build_tree(void *context);

#endif
