/* Finds the virtual address of a physical one, so that a contested line can be named. */
#ifndef TEASIM_SIM_MACHINE_REVERSE_MAP_H
#define TEASIM_SIM_MACHINE_REVERSE_MAP_H

#include "sim/memory/memory.h"

struct reverse_map;

struct reverse_map *reverse_map_create(const struct memory *memory);
void reverse_map_destroy(struct reverse_map *map);

/* Returns 0 if the address space that `satp` selects has no 4 KiB page there. */
uint64_t reverse_map_find(struct reverse_map *map, uint64_t satp, uint64_t physical);

#endif
