/* What rtl/probe/backdoor asks of the host, when a cure, a replay or warming reaches into a core.
 *
 * Every call comes from within core_teach(), or from within core_step() after the cycle's record
 * has been reported. Addresses of lines and words are physical. */
#ifndef TEASIM_SIM_CORE_BACKDOOR_H
#define TEASIM_SIM_CORE_BACKDOOR_H

#include <stdbool.h>
#include <stdint.h>

enum backdoor_right { BACKDOOR_NONE, BACKDOOR_FETCH, BACKDOOR_READ, BACKDOOR_WRITE };

enum { BACKDOOR_UNKNOWN = -1, BACKDOOR_SOURCES = 3 };

/* A multiply, a divide or a floating-point operation. */
struct backdoor_operation {
    uint32_t bits;
    uint8_t frm;
    uint8_t registers[BACKDOOR_SOURCES]; /* those that it reads, in any order; the rest are 0 */
    uint64_t values[BACKDOOR_SOURCES];
};

struct core_backdoor {
    void *context;
    uint8_t cures; /* the set of enum cure that cures_at() may ever give */
    unsigned (*cures_at)(void *context, uint64_t pc);

    /* An L1 takes a line at once. Returns the right that it gets, which is no less than it wants;
     * or BACKDOOR_NONE, and then fills in nothing. A dirty line that makes room is given back. */
    enum backdoor_right (*take_line)(void *context, uint64_t address, enum backdoor_right wanted,
                                     void *data);
    void (*give_line)(void *context, uint64_t address, const void *data);

    /* The core's request for a line is to take no time, or else no longer than a hit in the LLC. */
    void (*hurry)(void *context, uint64_t address, bool at_once);

    /* Returns false if an L1D may hold a newer value. */
    bool (*read_word)(void *context, uint64_t address, uint64_t *word);

    uint64_t (*compute)(void *context, const struct backdoor_operation *operation, uint8_t *fflags);

    /* A branch or an indirect jump goes by the address `after` it. foresee() gives the direction or
     * target of its next instance, or returns false. pass() moves on to the one after that, and
     * returns a mark. rewind() undoes the passes since a mark, as far as they have not committed.
     */
    bool (*foresee)(void *context, uint64_t after, bool is_jump, uint64_t *outcome);
    uint64_t (*pass)(void *context, uint64_t after, bool is_jump);
    void (*rewind)(void *context, uint64_t mark);

    /* For a load with `older` instructions in flight before it: how many instructions back lies the
     * store that it reads from. 0 if none is near, or else BACKDOOR_UNKNOWN. */
    int (*find_store)(void *context, uint64_t pc, unsigned older);

    /* What an instruction is to read from a CSR, which holds `value`. */
    uint64_t (*read_csr)(void *context, unsigned number, uint64_t value);

    /* How many more instructions may commit before the core is stopped. */
    uint32_t (*quota)(void *context);

    /* For core_teach() alone: the 32 bits at a virtual address, with zeros for what is no code. */
    uint32_t (*read_code)(void *context, uint64_t pc);
};

/* Something that the emulator has done in a core's place. */
struct core_lesson {
    enum lesson_kind {
        LESSON_RUN,       /* from `address` up to `other`, where it jumped or branched to `next` */
        LESSON_DATA_LINE, /* at the physical `address` */
        LESSON_CODE_LINE, /* at the virtual `address`, and the physical `other` */
        LESSON_DATA_PAGE, /* these two at the virtual `address` */
        LESSON_CODE_PAGE,
        /* At `other`, of the virtual `address`. `next` is 0 if the L1D would hold the line without
         * a prefetch, and otherwise counts the instructions so far. */
        LESSON_LOAD,
        LESSON_LOAD_CYCLES, /* `next` more of them have dispatched a load */
        LESSON_VIOLATION,   /* of memory order, by the load at `address` */
    } kind;
    uint64_t address, other, next;
};

struct core;

/* A halted core learns it at once. The backdoor needs only the functions that move lines or read.
 */
void core_teach(struct core *core, const struct core_backdoor *backdoor,
                const struct core_lesson *lesson);

#endif
