/* Builds one profile from what copies of a recorder have measured in other processes.
 *
 * A worker is forked with the recorder as it is, so it knows the call stacks and the heap. It hands
 * back a portion, which its owner adds with a weight. If the portions are not the whole run, the
 * owner also takes a census of what the emulator runs, and in the end scales to that. */
#ifndef TEASIM_TEA_ATTRIBUTE_PORTIONS_H
#define TEASIM_TEA_ATTRIBUTE_PORTIONS_H

#include "tea/attribute/recorder.h"

#include <glib.h>

/* All of these need every window closed. */

/* From now on the emulator's instructions, calls and cycles in the kernel count, exactly. */
void recorder_begin_census(struct recorder *recorder);

/* In a worker: leaves all that has been measured to the owner. `seed` places the first samples. */
void recorder_begin_portion(struct recorder *recorder, uint64_t seed);

/* All since then, as an array of uint64_t. The timeline comes in at most `steps` steps. */
GArray *recorder_export_portion(const struct recorder *recorder, unsigned steps);

/* Of all cores together, as measured. Under a census there are no cycles in the kernel. */
struct portion_summary {
    double cycles, instructions;
    double expected_cycles; /* from what the same instructions took in earlier portions */
};

/* Adds a portion `weight` times over. They must come in the order of the run. */
struct portion_summary recorder_add_portion(struct recorder *recorder, const uint64_t *words,
                                            uint64_t weight);

struct census_summary {
    double cycles;
    double kernel_cycles;  /* of those, counted */
    double guessed_cycles; /* of those, for executions that no portion stands for */
    double guessed_sites;  /* the instructions that have such executions */
    double dram_writes;
};

/* Ends a census: scales each instruction's figures to its count. Only recorder_finish() may follow.
 */
struct census_summary recorder_scale_to_census(struct recorder *recorder);

#endif
