/* The core-local interruptor: a software interrupt and a timer for each hart. Its `mtime` is the
 * machine's cycle count, and ignores writes. */
#ifndef TEASIM_SIM_UNCORE_CLINT_H
#define TEASIM_SIM_UNCORE_CLINT_H

#include <stdbool.h>
#include <stdint.h>

enum { CLINT_HARTS = 8, CLINT_BASE = 0x02000000, CLINT_BYTES = 0x10000 };

struct clint {
    bool software[CLINT_HARTS];
    uint64_t compare[CLINT_HARTS]; /* the timer interrupt is pending from this cycle on */
};

static inline bool clint_contains(uint64_t address) {
    return address - CLINT_BASE < CLINT_BYTES;
}

/* No interrupt is pending, or ever will be. */
void clint_reset(struct clint *clint);

/* Accesses of 1 to 8 bytes. Where there is no register, reads give 0 and writes go nowhere. */
uint64_t clint_read(const struct clint *clint, uint64_t address, unsigned size, uint64_t now);
void clint_write(struct clint *clint, uint64_t address, unsigned size, uint64_t value);

#endif
