/* Threaded code for the common instructions: each handler does one and jumps to the next's.
 *
 * A handler never traps, reaches a device or updates pc and the counters. Where it cannot go on,
 * it leaves the block with nothing changed, and the instruction goes to execution_run(). */
#ifndef TEASIM_SIM_ISA_FAST_PATH_H
#define TEASIM_SIM_ISA_FAST_PATH_H

#include "sim/isa/decode.h"
#include "sim/isa/emulator.h"

enum { FAST_TLB_ENTRIES = 1024 };

struct fast_path {
    struct fast_tlb_entry {
        uint64_t page; /* the number of a virtual page, or all ones */
        uint8_t *data;
    } load_tlb[FAST_TLB_ENTRIES], store_tlb[FAST_TLB_ENTRIES];
    uint64_t load_frames[FAST_TLB_ENTRIES], store_frames[FAST_TLB_ENTRIES]; /* for the observer */
    struct memory *memory;
    uint64_t watched; /* stores to the page around this physical address are never handled */
    struct emulator_observer observer;
};

struct slot;

struct block_exit {
    const struct slot *end; /* just past the last that completed */
    uint64_t pc;            /* or FAST_PATH_REFUSED: `end` needs execution_run() */
};

enum { FAST_PATH_REFUSED = 1 };

typedef struct block_exit fast_handler(const struct slot *slot, struct hart_state *hart,
                                       struct fast_path *path);

/* An instruction of a block. A block ends with one that always leaves it. */
struct slot {
    fast_handler *run;
    struct instruction instruction;
    uint64_t pc;
};

void fast_path_flush_tlbs(struct fast_path *path);

/* The choice holds while the observer and mstatus.FS stay as they are. */
fast_handler *fast_path_select(const struct fast_path *path, const struct hart_state *hart,
                               const struct instruction *instruction);

/* Leaves with its slot's instruction still to be run: by execution_run(), or by the next block. */
fast_handler fast_path_refuse, fast_path_leave;

/* Runs the block from a slot on, and tells the instruction observer of each that completes. */
fast_handler fast_path_trace;

#endif
