/* What every subcommand prints alike: its help and its errors. */
#include "cli/command.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 28, HELP_WIDTH = 80 };

/* Prints `text` from HELP_COLUMN on, where the line so far has `column` characters. */
static void print_wrapped(const char *text, int column) {
    if (column + 2 > HELP_COLUMN) {
        putchar('\n');
        column = 0;
    }
    while (*text) {
        int length = (int)strlen(text);
        if (length > HELP_WIDTH - HELP_COLUMN) {
            const char *blank = memrchr(text, ' ', HELP_WIDTH - HELP_COLUMN + 1);
            if (blank) length = (int)(blank - text);
        }
        printf("%*s%.*s\n", HELP_COLUMN - column, "", length, text);
        text += length + (text[length] == ' ');
        column = 0;
    }
}

static void print_option(const struct command_option *option) {
    int column = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    column += printf("--%s", option->name);
    if (option->argument) {
        column += printf(" %s", option->argument);
    } else if (option->choices) {
        for (size_t i = 0; option->choices[i]; i++)
            column += printf("%c%s", i ? '|' : ' ', option->choices[i]);
    }
    print_wrapped(option->help, column);
}

void command_print_help(const struct command *command, const struct command_option *options) {
    printf("Usage: teasim %s %s\n\n%s\n\nOptions:\n", command->name, command->usage,
           command->description);
    for (; options->name; options++) print_option(options);
    print_option(&(struct command_option){"help", 'h', .help = "show this help"});

    g_auto(GStrv) examples = g_strsplit(command->example, "\n", -1);
    printf("\nExample%s:\n", examples[0] && examples[1] ? "s" : "");
    for (char **example = examples; *example; example++) printf("  %s\n", *example);
}

void command_say(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_autoptr(GString) line = g_string_new("teasim: ");
    for (const char *at = message; *at;) {
        const gunichar character = g_utf8_get_char_validated(at, -1);
        if (g_unichar_validate(character) && (character == '\n' || !g_unichar_iscntrl(character))) {
            g_string_append_unichar(line, character);
            at = g_utf8_next_char(at);
        } else {
            g_string_append_printf(line, "\\x%02x", (unsigned char)*at++);
        }
    }
    fprintf(stderr, "%s\n", line->str);
}

int command_fail(const struct command *command, const struct error *error) {
    command_say("%s", error->message);
    if (!command->runs_program) return STATUS_BAD_INPUT;
    switch (error->kind) {
    case ERROR_NOT_FOUND: return STATUS_NOT_FOUND;
    case ERROR_NOT_RUNNABLE: return STATUS_NOT_RUNNABLE;
    default: return STATUS_FAILED;
    }
}
