/* What the emulator calls as it runs: its owner's devices, and its observer. */
#ifndef TEASIM_SIM_ISA_OBSERVER_H
#define TEASIM_SIM_ISA_OBSERVER_H

#include "sim/isa/hart.h"
#include "sim/isa/line_filter.h"
#include "sim/isa/mmu.h"

struct instruction;

/* Accesses of 1 to 8 bytes in the device window; the hart's counters are up to date during them.
 * Without a function, reads give 0 and writes go nowhere. */
struct emulator_devices {
    void *context;
    uint64_t (*read)(void *context, uint64_t address, unsigned size);
    void (*write)(void *context, uint64_t address, unsigned size, uint64_t value);
};

/* Bytes within one page. */
struct physical_range {
    uint64_t address, size;
};

/* The most that one attempt at a vector access can touch: a range for each byte of eight
 * registers. */
enum { FOOTPRINT_ATTEMPT_RANGES = 8 * VECTOR_MAX_VLENB };

/* What a vector load or store has touched, in order. */
struct footprint {
    uint64_t pc;
    size_t count;
    struct physical_range ranges[2 * FOOTPRINT_ATTEMPT_RANGES];
};

/* An instruction that has just completed or trapped. */
struct executed {
    const struct instruction *instruction;
    uint64_t pc;
    uint64_t address, physical_address; /* of its access, if it read or wrote RAM */
    uint8_t load_size, store_size;      /* each 0 unless it did so */
    bool trapped;
    const struct footprint *footprint; /* only of a vector load or store, in place of the above */
};

/* Each may be NULL, which costs nothing. None may change the hart or call the emulator. */
struct emulator_observer {
    void *context;
    /* Before each read and write of RAM, with its first physical address in each page that it
     * touches; and, by the end of the run, with the lines that instructions were fetched from. */
    void (*access)(void *context, uint64_t address, enum access_kind kind);
    /* After each jal, jalr and mret but c.j, at `pc`; and with `bits` of 0, after each
     * trap through mtvec. The hart's own pc is the target. It comes after `instruction`. */
    void (*jump)(void *context, const struct hart_state *hart, uint64_t pc, uint32_t bits);
    /* After each instruction, at several times the cost; the hart's counters may lag. */
    void (*instruction)(void *context, const struct hart_state *hart,
                        const struct executed *executed);
    /* For each kind of access, the lines within which `access` may be left out. That goes on for
     * a while after a line has left its filter, but not past emulator_flush(). */
    const struct line_filter *known[ACCESS_KINDS];
    /* A number, not 0, for the function around an address. With it, `jump` hears of a c.j between
     * two functions, and may miss a jump within one that is neither a call nor a return. */
    uint32_t (*function_at)(void *context, uint64_t pc);
    /* By the end of the run, in any order and in several parts: how often an instruction
     * completed. A system call counts as completed. */
    void (*count)(void *context, uint64_t pc, uint32_t bits, uint64_t times);
    /* The last call of a run. */
    void (*end)(void *context);
};

/* Tells of the lines of some bytes of code. */
static inline void observer_fetch(const struct emulator_observer *observer, uint64_t physical,
                                  uint64_t size) {
    for (uint64_t line = physical - physical % FILTER_LINE_BYTES;
         observer->access && line < physical + size; line += FILTER_LINE_BYTES)
        if (!line_filter_has(observer->known[ACCESS_FETCH], line, false))
            observer->access(observer->context, line, ACCESS_FETCH);
}

#endif
