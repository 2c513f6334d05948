#include "tea/ilp/names.h"

#include "tea/symbols/names.h"

#include <inttypes.h>

char *ilp_function_name(const struct code *code, uint32_t function) {
    const struct symbols_function *symbol = code_function(code, function)->symbol;
    const char *object = code_object(code, code_function(code, function)->object)->name;
    if (!symbol) return g_strdup(object);
    if (symbol->symbol) return function_name_demangle(symbol->symbol);
    return g_strdup_printf("%s+0x%" PRIx64, object, symbol->address);
}

SiteNames site_names_of(const struct ilp_report *report, struct disassembler *disassembler,
                        uint32_t site) {
    const struct code *code = report->code;
    const uint64_t address = code_site(code, site)->address;
    const uint32_t function = code_site(code, site)->function;
    const struct code_object *object = code_object(code, code_function(code, function)->object);
    SiteNames names = {
        .object = object->name,
        .address = address,
        .instruction = disassemble(disassembler, address, report->schedule->sites[site].bits),
        .function = ilp_function_name(code, function),
    };
    struct symbols_frame frame;
    if (object->symbols && symbols_find_frames(object->symbols, address, &frame, 1)) {
        g_autofree char *base = g_path_get_basename(frame.file);
        names.file = frame.file;
        names.line = frame.line;
        names.place = g_strdup_printf("%s:%u", base, frame.line);
    } else {
        names.place = g_strdup_printf("0x%" PRIx64, address);
    }
    return names;
}

void site_names_clear(SiteNames *names) {
    g_free(names->function);
    g_free(names->place);
}
