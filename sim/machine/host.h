/* How the host reaches into the machine: a halted core's state through its host port, and memory
 * through the caches. Neither takes time, unless a core that is running holds the memory. */
#ifndef TEASIM_SIM_MACHINE_HOST_H
#define TEASIM_SIM_MACHINE_HOST_H

#include "sim/machine/state.h"

/* The checker sees the writes, and checks the registers read. */
uint64_t host_read_register(struct cpu *cpu, unsigned index);
void host_write_register(struct cpu *cpu, unsigned index, uint64_t value);
uint64_t host_read_csr(struct cpu *cpu, unsigned number);
void host_write_csr(struct cpu *cpu, unsigned number, uint64_t value);

/* Sets the core's clocks, does the flushes that it owes, and sets it running. */
void host_resume(struct cpu *cpu, uint64_t pc, uint8_t mode);

/* Makes the memory_host_ functions coherent with the caches and the checker. */
void host_attach_memory(struct machine *machine);

/* For the emulator, which goes round the caches, and with every core halted. The first lets their
 * requests finish and writes their dirty lines back; the second must precede writes to a line. */
void host_clean_caches(struct machine *machine);
void host_take_line(struct machine *machine, uint64_t address);

#endif
