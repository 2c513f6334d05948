/* The state that the machine's files share. Nothing outside sim/machine includes it. */
#ifndef TEASIM_SIM_MACHINE_STATE_H
#define TEASIM_SIM_MACHINE_STATE_H

#include "sim/machine/machine.h"
#include "sim/machine/sink_pair.h"
#include "sim/uncore/clint.h"
#include "sim/uncore/uncore.h"

#include <glib.h>

#define NEVER UINT64_MAX

enum cpu_state {
    CPU_READY,   /* halted: the guest has yet to say what it runs next */
    CPU_IDLE,    /* halted, with no thread */
    CPU_RUNNING, /* the only state in which the core is not halted */
    CPU_STOPPED, /* halted at a trap that the guest has yet to hear of */
};

/* A core, and what the machine knows about it. */
struct cpu {
    struct core *core;
    struct core_outputs *outputs;
    struct core_inputs inputs;
    struct process *process;
    enum cpu_state state;
    unsigned index; /* in the machine */
    unsigned local; /* in its process */

    uint64_t now;         /* the first cycle that the sink has not had; a quiet core falls behind */
    uint64_t wake;        /* the next cycle in which to step it, unless a message comes first */
    uint64_t busy_until;  /* it may still answer a message before this cycle */
    uint64_t clock;       /* while halted: the cycle at which its own clocks stand */
    uint64_t last_commit; /* or the cycle in which it was resumed, if later */
    uint64_t last_pc;

    bool has_thread, in_window; /* as the sink knows it */
    unsigned thread;
    bool prepared;    /* its CSRs have been set up for the process */
    bool wants_stop;  /* at the next event */
    bool needs_all;   /* its trap cannot be served until the process's other cores have halted */
    bool spinning;    /* it has been stopped once in its present `j .` */
    unsigned flushes; /* a set of enum memory_flush, owed before it runs again */
    uint64_t satp;    /* as the host last wrote it */
};

/* A program, with its address space and its cores. */
struct process {
    struct machine *machine;
    struct guest_options options;
    struct guest *guest;
    struct cpu *cpus;
    unsigned number; /* 0 for the main program */
    bool bare_metal;
    char *path;    /* of its executable file, on the host */
    uint64_t bias; /* of that file */
    uint64_t instructions;
    uint64_t mark;       /* plan_reach_mark() is due when `instructions` gets here */
    GArray *mappings;    /* made before there was a sink to tell */
    GArray *thread_news; /* that the sink has yet to hear */
    struct reverse_map *reverse_map;
};

struct machine {
    uint64_t now;
    uint64_t next_event; /* cycles run undisturbed until this one; 0 asks for attention */
    const uint64_t *due; /* from uncore_due() */
    struct sink *sink;   /* NULL before the start, after the end and while priming */
    unsigned cpu_count, process_count;
    bool inspects; /* something besides the sink looks at each record */
    bool finished;
    struct cpu cpus[MACHINE_MAX_CORES];
    struct process processes[MACHINE_MAX_CORES];
    struct process *served; /* the one whose guest is being called */

    struct machine_options options;
    struct memory *memory;
    struct backing backing;
    struct uncore *uncore;
    struct clint clint;
    struct contention *contention; /* with several cores */
    struct crew *crew;             /* with several cores, and host threads for them */
    struct checker *checker;       /* with `check` */

    struct plan *plan;
    struct sink *unabridged; /* the plan's, until the emulator takes over from the windows */
    struct sink_pair both;   /* the sink meanwhile */
    struct emulator_side *emulator_side; /* with a plan that needs it */
    struct roi *roi;
    bool emulating;           /* the main program's state is in the emulator */
    bool halting;             /* every core is to stop, and none to resume */
    uint64_t emulated_cycles; /* of `now` */
    bool recording_waves;

    enum machine_outcome outcome;
    struct machine_failure failure;
};

static inline uint64_t machine_rtl_cycle(const struct machine *machine, uint64_t now) {
    return now - machine->emulated_cycles;
}

/* Ends the run once the present cycle is over. The first outcome stays, unless a failure follows.
 */
void machine_end(struct machine *machine, enum machine_outcome outcome);
void machine_fail(struct machine *machine, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* A failure of a core. The message gains the core, the cycle and the instruction count. */
void machine_fail_core(struct cpu *cpu, uint64_t pc, uint32_t bits, const char *what,
                       const char *detail);

/* The same, where the instruction to blame is the oldest in flight. */
void machine_fail_head(struct cpu *cpu, const char *what, const char *detail);

#endif
