#include "cli/view_options.h"
#include "tea/page/page.h"

#include <string.h>

static char *default_output(const char *profile) {
    size_t stem = strlen(profile) - (g_str_has_suffix(profile, ".tea") ? strlen(".tea") : 0);
    return g_strdup_printf("%.*s.html", (int)stem, profile);
}

static int html_main(const struct command *command, char **words) {
    struct view_flags flags = VIEW_FLAG_DEFAULTS;
    flags.source = SOURCE_TEA;
    const char *output = NULL;
    const struct command_option options[] = {
        {"output", 'o', "PAGE", .text = &output,
         .help = "the file to write, or - for stdout (default: FILE, ending in .html)"},
        VIEW_PERIOD_OPTION(flags),
        VIEW_ENERGY_OPTION(flags),
        VIEW_SELECTION_OPTIONS(flags),
        {0},
    };
    int status = 0;
    g_auto(View) view = {0};
    if (!view_start(&view, &flags, command, options, words, &status)) return status;

    struct error error;
    g_autofree char *path = output ? g_strdup(output) : default_output(words[0]);
    if (!view_write_file(&view, path, page_write, &error)) return command_fail(command, &error);
    if (!output) command_say("wrote %s", path);
    return 0;
}

const struct command cmd_html = {
    .name = "html",
    .summary = "write a profile as one web page that works offline",
    .usage = "FILE [-o PAGE] [OPTIONS]",
    .description = "Writes the diagnosis, the stacks, annotated source, a flame graph and a\n"
                   "timeline as one self-contained page. It holds the program's hot source lines.",
    .example = "teasim html profile.tea -o profile.html",
    .operand = "a profile",
    .min_operands = 1,
    .max_operands = 1,
    .main = html_main,
};
