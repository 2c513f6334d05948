#include "cli/view_options.h"
#include "tea/views/fold.h"

static int fold_main(const struct command *command, char **words) {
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

    struct error error;
    if (!fold_print(&view.terminal, flags.format, &view.scope, &error))
        return command_fail(command, &error);
    return 0;
}

const struct command cmd_fold = {
    .name = "fold",
    .summary = "show the phases inside a function that is called many times",
    .usage = "FILE [OPTIONS]",
    .description = "Folds the samples from all calls of the run's --region onto one call, and\n"
                   "splits that into phases, each with its instruction rate, miss rates, power,\n"
                   "cycle stack and source lines. 'teasim html' plots them.",
    .example = "teasim run --region step --jitter ./a.out\n"
               "teasim fold profile.tea",
    .operand = "a profile",
    .min_operands = 1,
    .max_operands = 1,
    .main = fold_main,
};
