/* Source lines and inlined calls, from DWARF. */
#ifndef TEASIM_TEA_SYMBOLS_DEBUG_INFO_H
#define TEASIM_TEA_SYMBOLS_DEBUG_INFO_H

#include "tea/symbols/elf_file.h"

struct debug_info;

/* A file without DWARF gives one that finds nothing. Both arguments must outlive it. */
struct debug_info *debug_info_open(const struct elf_file *file,
                                   const struct symbols_options *options);
void debug_info_close(struct debug_info *info);

/* As symbols_find_frames(). */
size_t debug_info_find_frames(struct debug_info *info, uint64_t address,
                              struct symbols_frame *frames, size_t capacity);

#endif
