/* Names the instructions of standard extensions that the core lacks. */
#ifndef TEASIM_SIM_ISA_EXTENSIONS_H
#define TEASIM_SIM_ISA_EXTENSIONS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For the bits of an illegal instruction, writes a text such as "vsetvli needs the V extension,
 * which this core lacks; rebuild with -march=rv64gc". Returns false, and writes nothing, if they
 * belong to no known extension. 160 bytes hold any such text. */
bool extension_explain(uint32_t bits, char *text, size_t size);

#endif
