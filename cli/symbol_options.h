/* The options that say where a program's debug files and sources are. */
#ifndef TEASIM_CLI_SYMBOL_OPTIONS_H
#define TEASIM_CLI_SYMBOL_OPTIONS_H

#include "cli/command.h"
#include "tea/symbols/symbols.h"

/* Starts as zeros. */
struct symbol_flags {
    GPtrArray *debug_dirs, *source_maps;
};

/* Rows for a table of options. */
/* clang-format off */
#define SYMBOL_FLAG_OPTIONS(flags)                                                                 \
    {"debug-dir", .argument = "DIR", .list = &(flags).debug_dirs,                                  \
     .help = "where separate debug files are (repeatable)"},                                       \
    {"source-map", .argument = "OLD=NEW", .list = &(flags).source_maps,                            \
     .help = "where sources have moved to (repeatable)"}
/* clang-format on */

/* Sets the two lists of `options`, which borrow from `flags`. */
bool symbol_flags_resolve(struct symbol_flags *flags, struct symbols_options *options,
                          struct error *error);
void symbol_flags_clear(struct symbol_flags *flags);

#endif
