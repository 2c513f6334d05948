/* The whole meaning of every instruction. Stepping uses nothing else, and the fast emulator comes
 * here for whatever is rare. */
#ifndef TEASIM_SIM_ISA_EXECUTE_H
#define TEASIM_SIM_ISA_EXECUTE_H

#include "sim/isa/decode.h"
#include "sim/isa/emulator.h"
#include "sim/isa/step.h"

struct execution {
    struct hart_state *hart;
    struct memory *memory;
    const struct step_inputs *checked_run;    /* or NULL, when the hart runs by itself */
    const struct emulator_devices *devices;   /* or NULL */
    const struct emulator_observer *observer; /* or NULL; only its `access` is called */
    struct step_effects *effects;             /* overwritten by each instruction */
    bool store_refused;                       /* set when the memory refuses a store */
};

/* Fetches and decodes the instruction at the hart's pc. On a fault it takes the trap, reports that
 * as the effects, and returns false. */
bool execution_fetch(struct execution *execution, struct instruction *instruction,
                     uint64_t *physical);

/* Completes the instruction at the hart's pc, or takes its trap. */
void execution_run(struct execution *execution, const struct instruction *instruction);

#endif
