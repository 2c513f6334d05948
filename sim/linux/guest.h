/* A loaded program, Linux or bare metal, and the operating system that serves it.
 *
 * The caller owns time and the CPUs, which may be RTL cores or emulated harts. For each CPU it
 * loops: guest_resume() says what to run; the CPU runs until it traps to the host (guest_trap) or
 * until guest_deadline() (guest_pause). `now` counts cycles and never goes back; the emulator
 * counts one for each instruction. Between guest_resume() and the next stop the caller may move
 * a CPU's state between the RTL and the emulator as it likes. */
#ifndef TEASIM_SIM_LINUX_GUEST_H
#define TEASIM_SIM_LINUX_GUEST_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct memory;

enum {
    GUEST_MAX_CPUS = 8,
    GUEST_MAX_THREADS = 1024,
    GUEST_SLICE_CYCLES = 100000,
};

#define GUEST_NEVER UINT64_MAX
#define GUEST_CYCLES_PER_SECOND UINT64_C(3200000000)

/* How the guest reaches a stopped CPU, numbered from 0 within the guest. It touches only what it
 * needs: no register for a page that it can supply, about five for a system call, and all of them
 * to switch threads or deliver a signal. Registers are numbered x0 to x31, then f0 to f31. */
struct guest_cpus {
    void *context;
    uint64_t (*read_register)(void *context, unsigned cpu, unsigned index);
    void (*write_register)(void *context, unsigned cpu, unsigned index, uint64_t value);
    uint64_t (*read_csr)(void *context, unsigned cpu, unsigned number);
    void (*write_csr)(void *context, unsigned cpu, unsigned number, uint64_t value);
};

/* Executable addresses [start, end). Each is `bias` above the one that objdump shows. */
struct guest_code {
    uint64_t start, end, bias;
    const char *host_path; /* NULL for the signal trampoline, "[vdso]" */
    bool is_program;       /* neither a library nor the dynamic linker */
    uint64_t offset;       /* in the file, of the byte at `start` */
};

/* What a profiler needs to know. Any function may be NULL, and strings last only for the call.
 * The first calls come from within guest_load(). Threads go by their Linux ids. */
struct guest_observer {
    void *context;
    void (*code_mapped)(void *context, const struct guest_code *code);
    void (*code_unmapped)(void *context, uint64_t start, uint64_t end); /* may cut a mapping */
    void (*thread_started)(void *context, unsigned thread, const char *name);
    void (*thread_renamed)(void *context, unsigned thread, const char *name);
    void (*thread_exited)(void *context, unsigned thread);
    /* The thread leaves `pc` for a signal handler, which returns to the trampoline; or, on bare
     * metal, nothing: traps go through mtvec unseen. A handler left by longjmp never returns. */
    void (*signal_entered)(void *context, unsigned thread, uint64_t pc, uint64_t handler);
    void (*signal_returned)(void *context, unsigned thread, uint64_t pc);
    void (*system_call)(void *context, const char *line); /* as strace prints it, no newline */
};

struct guest_options {
    const char *const *arguments;   /* the program's path, then its arguments, then NULL */
    const char *const *environment; /* NAME=VALUE additions, then NULL; or NULL */
    const char *sysroot;            /* NULL for the cross toolchain's */
    unsigned cpus;                  /* 1 to GUEST_MAX_CPUS; bare metal uses only the first */
    uint64_t stack_bytes;           /* the main thread's limit, at most 4 GiB; 0 for 8 MiB */
    bool silent;                    /* a co-runner: its standard streams are /dev/null */
};

struct guest;

/* Loads a program, and touches no CPU yet. Returns NULL and fills `error` with one line that says
 * what the file is, if it cannot be run. `memory` must outlive the guest; the rest is copied.
 * To restart a program, destroy it and load it again. The process must ignore SIGPIPE. */
struct guest *guest_load(const struct guest_options *options, struct memory *memory,
                         const struct guest_cpus *cpus, const struct guest_observer *observer,
                         struct error *error);

/* Writes shared file mappings back, closes the guest's files and gives its pages back. It uses
 * the memory's hooks, so the caches must still be there. It calls no observer. */
void guest_destroy(struct guest *guest);

bool guest_is_bare_metal(const struct guest *guest);

/* The traps that must come to guest_trap() and not go to mtvec, as CORE_CSR_HOST_TRAPS. */
uint64_t guest_host_traps(const struct guest *guest);

/* Running */

enum guest_action {
    GUEST_RUN,   /* the CPU's state is ready: resume it at `pc` in `mode` */
    GUEST_IDLE,  /* nothing to run: ask again at guest_deadline() */
    GUEST_ENDED, /* see guest_ending() */
};

struct guest_turn {
    enum guest_action action;
    unsigned thread;
    uint64_t pc;
    uint8_t mode; /* 0 or 3 */
};

/* Prepares a CPU that is new, idle, or has been reported stopped. */
struct guest_turn guest_resume(struct guest *guest, unsigned cpu, uint64_t now);

/* When a running CPU must be stopped, or an idle one asked again; GUEST_NEVER if nothing is due.
 * A little late is fine. Any call that takes `now` may change it for every CPU, also to the past.
 * With every CPU idle, the clock may jump to the earliest deadline, which is then never
 * GUEST_NEVER: a deadlock ends the guest. */
uint64_t guest_deadline(const struct guest *guest, unsigned cpu);

struct guest_trap {
    uint64_t cause, value, pc; /* as mcause, mtval and mepc */
    uint8_t mode;              /* 0 or 3 */
};

/* Reports that a CPU stopped at an exception, and serves it. If a signal to teasim interrupts a
 * blocked host call, this returns, and the guest repeats the system call when it is resumed. */
void guest_trap(struct guest *guest, unsigned cpu, const struct guest_trap *trap, uint64_t now);

/* Reports that the caller stopped a CPU, for any reason, before the instruction at `pc`. */
void guest_pause(struct guest *guest, unsigned cpu, uint64_t pc, uint8_t mode, uint64_t now);

/* Whether serving this trap may take translations or code away. If so, every other CPU of this
 * guest must be stopped before guest_trap(), and go on only through guest_resume(). A caller with
 * one CPU, or that runs its CPUs in turn, need not ask. */
bool guest_needs_all_stopped(struct guest *guest, unsigned cpu, const struct guest_trap *trap);

/* Bare metal has two requests that do not trap, which guest_pause() looks for: a store to `tohost`,
 * and `j .` with interrupts off. The caller pauses the CPU soon after either may have happened.
 * This is the physical address of `tohost`, or 0 if there is none. */
uint64_t guest_tohost(const struct guest *guest);

/* The end */

enum guest_fate {
    GUEST_EXITED,
    GUEST_KILLED,     /* by a signal, or on bare metal by a trap without a handler */
    GUEST_DEADLOCKED, /* every thread waits, and nothing can wake one */
    GUEST_FAILED,     /* it passed one of teasim's limits */
};

struct guest_ending {
    enum guest_fate fate;
    int status;       /* for teasim to exit with: the program's, 128 + the signal, or 125 */
    int signal;       /* GUEST_KILLED only */
    unsigned thread;  /* that ended it */
    uint64_t pc;      /* where that thread was */
    char what[64];    /* "segmentation fault (SIGSEGV)"; empty after GUEST_EXITED */
    char detail[512]; /* "load from 0x8, where nothing is mapped"; may be empty */
    uint64_t address; /* `pc` as objdump shows it, if it lies in an ELF file; else `pc` itself */
    char library[64]; /* that file's base name, unless it is the program */
};

/* NULL while the program lives. It may end in any call that takes `now`. */
const struct guest_ending *guest_ending(const struct guest *guest);

/* "segmentation fault (SIGSEGV) at 0x642 (PLACE): store to 0x8, where nothing is mapped", for any
 * fate but GUEST_EXITED. `place` may be NULL. Free with g_free(). */
char *guest_describe_ending(const struct guest_ending *ending, const char *place);

/* Lines for the summary, such as unknown system calls, each once; NULL past the last. */
const char *guest_notice(const struct guest *guest, size_t index);

#ifdef __cplusplus
}
#endif

#endif
