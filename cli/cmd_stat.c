#include "cli/view_options.h"
#include "tea/views/stat.h"

static int stat_main(const struct command *command, char **words) {
    struct view_flags flags = VIEW_FLAG_DEFAULTS;
    const struct command_option options[] = {
        VIEW_FORMAT_OPTION(flags),
        VIEW_ENERGY_OPTION(flags),
        VIEW_SELECTION_OPTIONS(flags),
        {0},
    };
    int status = 0;
    g_auto(View) view = {0};
    if (!view_start(&view, &flags, command, options, words, &status)) return status;
    stat_print(&view.terminal, flags.format, &view.scope);
    return 0;
}

const struct command cmd_stat = {
    .name = "stat",
    .summary = "show whole-run counters, and what the stalls were for",
    .usage = "FILE [OPTIONS]",
    .description = "Shows the core's counters as 'perf stat' would, then what perf cannot: the\n"
                   "cycles truly lost to memory, the run's cycle stack, and top-down level 1.",
    .example = "teasim stat profile.tea",
    .operand = "a profile",
    .min_operands = 1,
    .max_operands = 1,
    .main = stat_main,
};
