#include "cli/symbol_options.h"

#include <string.h>

static const char *const *terminate(GPtrArray *list) {
    if (!list) return NULL;
    g_ptr_array_add(list, NULL);
    return (const char *const *)list->pdata;
}

bool symbol_flags_resolve(struct symbol_flags *flags, struct symbols_options *options,
                          struct error *error) {
    options->debug_dirs = terminate(flags->debug_dirs);
    options->source_maps = terminate(flags->source_maps);
    for (const char *const *folder = options->debug_dirs; folder && *folder; folder++)
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            return error_set(error, "--debug-dir: %s is not a directory", *folder);
    for (const char *const *map = options->source_maps; map && *map; map++)
        if (!strchr(*map, '='))
            return error_set(error, "--source-map: '%s' is not of the form OLD=NEW", *map);
    return true;
}

void symbol_flags_clear(struct symbol_flags *flags) {
    g_clear_pointer(&flags->debug_dirs, g_ptr_array_unref);
    g_clear_pointer(&flags->source_maps, g_ptr_array_unref);
}
