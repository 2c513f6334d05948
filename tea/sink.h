/* Where a simulated machine sends its trace, and all else that a profile needs from it.
 *
 * Calls come from one host thread at a time, and none can fail. A core is either running a
 * thread, between resume() and suspend(), or idle. Its cycles count only inside a window. The
 * plainest run is: map, open_window, resume, record..., suspend, close_window. */
#ifndef TEASIM_TEA_SINK_H
#define TEASIM_TEA_SINK_H

#include "base/calls/jump.h"
#include "base/mapped_area.h"
#include "base/process_event.h"
#include "tea/trace.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SINK_MAX_CORES = 8 };

/* The uncore's counters, kept for each core that causes the traffic. They follow the RTL's. */
enum sink_counter {
    COUNTER_LLC_ACCESSES = TRACE_COUNTERS,
    COUNTER_LLC_MISSES,
    COUNTER_DRAM_READS,  /* lines */
    COUNTER_DRAM_WRITES, /* lines */
    COUNTER_L2_ACCESSES,
    COUNTER_L2_MISSES,
    COUNTER_L2_PREFETCHES,      /* lines; without an L2, into the LLC */
    COUNTER_L2_PREFETCHES_USED, /* those that an L1 then asked for */
    COUNTER_DRAM_ACTIVATIONS,   /* rows opened */
    COUNTER_ISSUE_QUEUE_FULL,   /* this and the next four are the core's: enum trace_structure */
    COUNTER_FTQ_FULL,
    COUNTER_BRANCH_TAGS_FULL,
    COUNTER_L1D_MSHRS_FULL,
    COUNTER_L1I_MSHRS_FULL,
    COUNTER_VECTOR_INSTRUCTIONS, /* so are this and the next six: enum trace_vector_counter */
    COUNTER_VECTOR_STEPS,
    COUNTER_VECTOR_FP_STEPS,
    COUNTER_VECTOR_LINE_READS,
    COUNTER_VECTOR_LINE_WRITES,
    COUNTER_VECTOR_REGISTER_WRITES,
    COUNTER_VECTOR_QUEUE_FULL,
    SINK_COUNTERS
};

/* How other cores delay a memory request. */
enum contention_cause {
    CONTENTION_QUEUEING,  /* it waited behind theirs, for DRAM or the LLC */
    CONTENTION_EVICTION,  /* they had pushed its line out of the LLC */
    CONTENTION_COHERENCE, /* they held its line, or had taken it away */
    CONTENTION_CAUSES
};

struct sink_thread {
    unsigned process; /* 0 is the main program, and co-runners follow; a restart keeps its number */
    unsigned id;      /* as the guest's gettid(), or 0 on bare metal */
};

/* Part of a file, mapped as code. Anything else that runs is profiled under `[anonymous]`. */
struct sink_mapping {
    const char *path; /* on the host; the sink opens it before map() returns */
    uint64_t address, size;
    uint64_t offset; /* in the file, of the byte at `address` */
    /* If not NULL, the file's contents, and `path` is only its name: "[vdso]". */
    const void *image;
    size_t image_size;
};

/* Fills in a core's running totals, up to the start of the cycle that it reports next, or that it
 * is reporting. The sink calls it from within its own functions. */
struct sink_counter_reader {
    void (*read)(void *machine, unsigned core, uint64_t counters[SINK_COUNTERS]);
    void *machine;
};

/* Tells what a core's thread has mapped at an address. */
struct sink_area_reader {
    struct mapped_area (*read)(void *machine, unsigned core, uint64_t address);
    void *machine;
};

struct sink {
    /* Comes first. Without it every counter reads 0. */
    void (*attach)(struct sink *sink, struct sink_counter_reader reader);

    /* A mapping replaces whatever it overlaps. Any range may be unmapped, mapped or not. */
    void (*map)(struct sink *sink, unsigned process, const struct sink_mapping *mapping);
    void (*unmap)(struct sink *sink, unsigned process, uint64_t address, uint64_t size);

    /* A whole run is one window on each core; a region of interest or a sampled run has many.
     * Records outside a window (a lead-in) must still be sent: they keep the call path. A window
     * may open or close between any two records. Cycles that still wait for an instruction as it
     * closes go to `resume_pc`, which is ignored if the core is idle. */
    void (*open_window)(struct sink *sink, unsigned core);
    void (*close_window)(struct sink *sink, unsigned core, uint64_t resume_pc);

    /* A thread takes or leaves a core whose ROB is empty, or is abandoned at the run's end. A trap
     * to the host after which the same thread goes on, as for most system calls, needs neither. */
    void (*resume)(struct sink *sink, unsigned core, struct sink_thread thread, uint64_t sp);
    void (*suspend)(struct sink *sink, unsigned core, uint64_t resume_pc);

    /* The next cycles of a running core, sent before it steps past them; or of an idle one. */
    void (*record)(struct sink *sink, unsigned core, const struct trace_record *record);
    void (*idle)(struct sink *sink, unsigned core, uint64_t cycles);

    /* The largest `repeat` that the core's next record may have, at least 1. It lets the sink
     * read counters at the same cycles whether or not the machine jumps. idle() has no limit. */
    uint64_t (*horizon)(struct sink *sink, unsigned core);

    /* Other cores caused `cycles` of those that this one has spent since its last commit. They go
     * to the next instruction to commit, up to as many as it waited. `line` is the virtual address
     * fought over, for CONTENTION_COHERENCE; 0 if unknown. */
    void (*contention)(struct sink *sink, unsigned core, enum contention_cause cause,
                       uint64_t cycles, uint64_t line);

    /* What moves a thread's call path beside its commits. The first is for the emulator alone;
     * the others hold whether the thread is emulated or on a core. `pc` is where the signal
     * interrupted it, and `sp` the stack pointer that it goes on with. Traps through mtvec, and
     * mret, are followed from the records; the emulator reports them as jumps. */
    void (*emulated_jump)(struct sink *sink, struct sink_thread thread,
                          const struct sink_jump *jump);
    void (*enter_signal)(struct sink *sink, struct sink_thread thread, uint64_t pc, uint64_t sp);
    void (*leave_signal)(struct sink *sink, struct sink_thread thread, uint64_t sp);
    void (*exit_thread)(struct sink *sink, struct sink_thread thread); /* once suspended */

    /* Says where a thread is, before a signal and after one, since the emulator's last jump may be
     * long past. May be NULL. */
    void (*locate)(struct sink *sink, struct sink_thread thread, uint64_t pc, uint64_t sp);

    /* These two may be NULL too. Their strings last only for the call, and they come
     * whether or not a window is open. */

    /* The program has given a thread a name, or the thread has inherited one so given. It may be
     * any bytes, and the thread may never run. */
    void (*name_thread)(struct sink *sink, struct sink_thread thread, const char *name);

    /* A system call has failed only because the machine lacks it. */
    void (*refuse_call)(struct sink *sink, unsigned process, const char *name);

    /* The core's thread spends its next cycles in the kernel, on behalf of its last trap; or of
     * `pc`, if it has had none since it took the core. There is no limit to `cycles`. May be NULL:
     * they then come as flushed records. */
    void (*kernel)(struct sink *sink, unsigned core, uint64_t pc, uint64_t cycles);

    /* These two tell data apart, and may be NULL. The first follows attach(). The second is for
     * each register that the host gives a core, numbered as in trace_commit.rd. */
    void (*attach_areas)(struct sink *sink, struct sink_area_reader reader);
    void (*set_register)(struct sink *sink, unsigned core, unsigned index, uint64_t value);

    /* A program may start processes of its own, whose threads all bear its number. map() and
     * unmap() concern its first. A sink has both of these functions or neither. */
    void (*follow_process)(struct sink *sink, unsigned process, const struct process_event *event);
    /* As map(), in the process with the id `pid`; or with a `path` of NULL, as unmap(). */
    void (*map_in_process)(struct sink *sink, unsigned process, unsigned pid,
                           const struct sink_mapping *mapping);
    /* More of the text in which that process names its generated code, as perf reads it. A line may
     * come in parts, and after the code has run. May be NULL. */
    void (*name_code)(struct sink *sink, unsigned process, unsigned pid, const char *text,
                      size_t size);

    /* These three are for the emulator too, and may be NULL. The first gives a number, not 0, for
     * the function around an address; with it, emulated_jump() hears less of jumps within one. The
     * others come only from a scout: how often an instruction has run since they last said so, and
     * the cycles that the kernel would have spent on a trap. */
    uint32_t (*function_at)(struct sink *sink, struct sink_thread thread, uint64_t pc);
    void (*emulated_count)(struct sink *sink, struct sink_thread thread, uint64_t pc, uint32_t bits,
                           uint64_t times);
    void (*emulated_kernel)(struct sink *sink, struct sink_thread thread, uint64_t pc,
                            uint64_t cycles);

    /* record() reads counters only at the horizon. The records before that may then come late, and
     * from another host thread, though before any other call. So may the emulator's jumps and
     * counts. */
    bool may_lag;
};

#ifdef __cplusplus
}
#endif

#endif
