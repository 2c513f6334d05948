#include "cli/view_options.h"
#include "tea/export/export.h"

#include <string.h>
#include <unistd.h>

enum { CALLGRIND, PPROF, FOLDED, TRACE, FORMATS };

static bool check_request(int format, const char *output, int source, struct error *error) {
    if (format == FORMATS)
        return error_set(error, "export needs --format callgrind, pprof, folded or trace");
    if (format == PPROF && strcmp(output, "-") == 0 && isatty(STDOUT_FILENO))
        return error_set(error, "pprof's format is binary; name a file with -o");
    if (format == TRACE && source != SOURCE_GOLDEN)
        return error_set(error, "a trace has no --source but golden");
    return true;
}

static int export_main(const struct command *command, char **words) {
    static const char *const names[] = {"callgrind", "pprof", "folded", "trace", NULL};
    static view_writer *const writers[FORMATS] = {export_callgrind, export_pprof, export_folded,
                                                  export_trace};
    struct view_flags flags = VIEW_FLAG_DEFAULTS;
    int format = FORMATS;
    const char *output = "-";
    const struct command_option options[] = {
        {"format", .choice = &format, .choices = names,
         .help = "for KCachegrind, pprof, flamegraph.pl or Perfetto"},
        {"output", 'o', "OUT", .text = &output, .help = "the file to write (default: stdout)"},
        VIEW_SOURCE_OPTIONS(flags, "golden"),
        VIEW_ENERGY_OPTION(flags),
        VIEW_SELECTION_OPTIONS(flags),
        {0},
    };
    int status = 0;
    g_auto(View) view = {0};
    if (!view_start(&view, &flags, command, options, words, &status)) return status;

    struct error error;
    if (!check_request(format, output, flags.source, &error) ||
        !view_write_file(&view, output, writers[format], &error))
        return command_fail(command, &error);
    view_say_notes(&view);
    return 0;
}

const struct command cmd_export = {
    .name = "export",
    .summary = "convert a profile for KCachegrind, pprof and other viewers",
    .usage = "FILE --format FORMAT [-o OUT] [OPTIONS]",
    .description = "Writes a profile in callgrind's or pprof's format, as folded stacks, or as a\n"
                   "Chrome trace of its stacks over time.",
    .example = "teasim export profile.tea --format callgrind -o callgrind.out\n"
               "teasim export profile.tea --format folded | flamegraph.pl > flame.svg",
    .operand = "a profile",
    .min_operands = 1,
    .max_operands = 1,
    .main = export_main,
};
