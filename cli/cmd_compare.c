#include "cli/view_options.h"
#include "tea/events/events.h"
#include "tea/views/compare.h"

enum { SCREENFUL = 10 };

static bool parse_event_sets(const GPtrArray *lists, GArray *sets, struct error *error) {
    for (unsigned i = 0; lists && i < lists->len; i++) {
        unsigned events = 0;
        if (!signature_parse(lists->pdata[i], &events, error))
            return error_prefix(error, "--events");
        g_array_append_val(sets, events);
    }
    return true;
}

static int compare_main(const struct command *command, char **words) {
    struct view_flags flags = VIEW_FLAG_DEFAULTS;
    flags.source = SOURCE_TEA;
    g_autoptr(GPtrArray) lists = NULL;
    const struct command_option options[] = {
        {"events", .argument = "LIST", .list = &lists,
         .help = "also give TEA's error if it tracked only these, such as ST-L1,FL-MB, or none "
                 "(repeatable)"},
        VIEW_TOP_OPTION(flags),
        VIEW_FORMAT_OPTION(flags),
        VIEW_SOURCE_OPTIONS(flags, "tea"),
        VIEW_SELECTION_OPTIONS(flags),
        {0},
    };
    int status = 0;
    if (!command_parse(command, options, words, &status)) return status;
    if (flags.source == SOURCE_GOLDEN) flags.source = SOURCE_TEA; /* Golden is always shown. */

    struct error error;
    g_autoptr(GArray) sets = g_array_new(FALSE, FALSE, sizeof(unsigned));
    g_auto(View) view = {0};
    if (!parse_event_sets(lists, sets, &error) || !view_open(&view, words[0], &flags, &error))
        return command_fail(command, &error);
    if (flags.format == TABLE_CSV) view_say_notes(&view);
    struct comparison comparison = {
        .sampler = view.sampler,
        .top = view_top(&flags, SCREENFUL),
        .event_sets = (const unsigned *)sets->data,
        .event_set_count = sets->len,
    };
    compare_print(&view.terminal, flags.format, &view.scope, &comparison);
    return 0;
}

const struct command cmd_compare = {
    .name = "compare",
    .summary = "show each sampler's error, and golden beside TEA",
    .usage = "FILE [OPTIONS]",
    .description = "Scores every sampler of a profile against golden, the exact count, and then\n"
                   "shows both stacks for the hottest instructions.",
    .example = "teasim compare profile.tea\n"
               "teasim compare profile.tea --source ibs --events ST-L1,ST-LLC,FL-MB",
    .operand = "a profile",
    .min_operands = 1,
    .max_operands = 1,
    .main = compare_main,
};
