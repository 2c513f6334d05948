/* Random numbers for upsetting a run in a way that its seed repeats. */
#ifndef TEASIM_SIM_UNCORE_CHAOS_H
#define TEASIM_SIM_UNCORE_CHAOS_H

#include <stdint.h>

/* The `index`th number of SplitMix64 from `seed`. Indexing by the cycle keeps what happens in one
 * cycle the same whether or not the cycles before it were jumped over. */
static inline uint64_t chaos_random(uint64_t seed, uint64_t index) {
    uint64_t mixed = seed + (index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

#endif
