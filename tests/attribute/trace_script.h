/* Feeds a recorder a trace written by hand, about a small program that it makes up. */
#ifndef TEASIM_TESTS_ATTRIBUTE_TRACE_SCRIPT_H
#define TEASIM_TESTS_ATTRIBUTE_TRACE_SCRIPT_H

#include "tea/attribute/recorder.h"

#include <glib.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Its functions: "main", "a", "b", "c", "handler", "leaf", and a stub for "leaf" with its PLT. */
enum {
    MAIN = 0x10100,
    A = 0x10200,
    B = 0x10300,
    C = 0x10400,
    HANDLER = 0x10500,
    LEAF = 0x10600,
    PLT = 0x10700,
    STUB = PLT + 32,
    PROGRAM_BASE = 0x10000,
    PROGRAM_BYTES = 0x800,
    COUNTERS_VARIABLE = 0x20000, /* "counters", 128 bytes */
    STACK_TOP = 0x800000,
};

enum {
    NOP = 0x00000013,
    CALL = 0x000000ef,    /* jal ra */
    CALL_T0 = 0x000002ef, /* jal t0 */
    C_CALL = 0x9782,      /* c.jalr a5 */
    JUMP = 0x0000006f,    /* jal zero */
    JUMP_T1 = 0x000e0367, /* jalr t1, t3 */
    RETURN = 0x8082,      /* c.jr ra */
    RETURN_T0 = 0x8282,   /* c.jr t0 */
    ECALL = 0x00000073,
    MRET = 0x30200073,
};

enum {
    DR_L1 = 1 << TEA_DR_L1,
    DR_SQ = 1 << TEA_DR_SQ,
    FL_MB = 1 << TEA_FL_MB,
    FL_EX = 1 << TEA_FL_EX,
    FL_MO = 1 << TEA_FL_MO,
    ST_L1 = 1 << TEA_ST_L1,
    ST_LLC = 1 << TEA_ST_LLC,
};

typedef struct script {
    char *program; /* its path */
    struct recorder *recorder;
    struct sink *sink;
    struct profile *profile; /* once finished */
    struct profile_run run;
    unsigned core;
    uint64_t counters[SINK_COUNTERS];
    /* A model of the TEA unit. */
    bool flushing;
    uint16_t last_signature;
} script_t;

/* Starts thread 1 on core 0, inside a window. A period of 0 means 1. */
struct script *script_start(struct recorder_options options);
const struct profile *script_finish(struct script *script, uint64_t resume_pc);
void script_free(struct script *script);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(script_t, script_free)

/* Fills in `repeat` if it is 0, and the TEA port; splits the record at the sink's horizon. */
void script_record(struct script *script, struct trace_record record);

void script_commit(struct script *script, uint64_t pc, uint32_t bits, unsigned signature);
void script_trap(struct script *script, uint64_t pc, uint32_t bits);
void script_set_sp(struct script *script, uint64_t pc, uint64_t sp); /* one commit */
void script_stall(struct script *script, uint64_t cycles);           /* with a head */
void script_empty(struct script *script, uint64_t cycles);           /* without */

/* A sampler's raw weight, in cycles or samples, over every path. */
double weight_at(const struct profile *profile, enum profile_source source, uint64_t address,
                 unsigned signature);
double state_cycles(const struct profile *profile, enum tea_state state);

/* Golden's only row for an address. */
const struct profile_row *row_at(const struct profile *profile, uint64_t address);

/* As "main;a;leaf". Free with g_free(). */
char *row_path(const struct profile *profile, const struct profile_row *row);
void assert_path(const struct profile *profile, uint64_t address, const char *expected);

/* CMocka compares floats, which are too coarse. */
#define assert_exactly(a, b) assert_true(fabs((double)(a) - (double)(b)) < 1e-9)

#endif
