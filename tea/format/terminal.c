#include "tea/format/terminal.h"

#include "tea/format/text.h"

#include <glib.h>
#include <stdarg.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { USUAL_WIDTH = 80, USUAL_OVERFLOW = 40, LEAST_WIDTH = 40, WIDEST_PARAGRAPH = 100 };

/* Returns 0 if nothing says. */
static unsigned detect_width(int descriptor) {
    const char *columns = g_getenv("COLUMNS");
    guint64 wanted = 0;
    if (columns && g_ascii_string_to_unsigned(columns, 10, 1, UINT16_MAX, &wanted, NULL))
        return wanted;
    struct winsize size;
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}

static bool locale_is_utf8(void) {
    static const char *const variables[] = {"LC_ALL", "LC_CTYPE", "LANG"};
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *locale = g_getenv(variables[i]);
        if (locale && *locale) return strcasestr(locale, "utf-8") || strcasestr(locale, "utf8");
    }
    return false;
}

struct terminal terminal_detect(FILE *out) {
    const char *no_colour = g_getenv("NO_COLOR");
    bool plain = (no_colour && *no_colour) || g_strcmp0(g_getenv("TERM"), "dumb") == 0;
    unsigned width = detect_width(fileno(out));
    return (struct terminal){
        .out = out,
        .width = width ? MAX(width, LEAST_WIDTH) : USUAL_WIDTH,
        .overflow = width || isatty(fileno(out)) ? 0 : USUAL_OVERFLOW,
        .colour = !plain && isatty(fileno(out)),
        .unicode = locale_is_utf8(),
    };
}

static __attribute__((format(printf, 1, 0))) char *format_printable(const char *format,
                                                                    va_list arguments) {
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return text_printable(text);
}

/* Leaves the last line open. A word longer than a line is shortened. */
static void wrap(const struct terminal *terminal, const char *lead, const char *text) {
    unsigned indent = text_width(lead);
    unsigned limit = MAX(MIN(terminal->width, WIDEST_PARAGRAPH), indent + 1);
    unsigned column = indent;
    fputs(lead, terminal->out);
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    for (char **word = words; *word; word++) {
        g_autofree char *fitted = text_fit(*word, limit - indent);
        if (word > words && column + 1 + text_width(fitted) > limit) {
            fprintf(terminal->out, "\n%*s", (int)indent, "");
            column = indent;
        } else if (word > words) {
            fputc(' ', terminal->out);
            column++;
        }
        fputs(fitted, terminal->out);
        column += text_width(fitted);
    }
}

void terminal_heading(const struct terminal *terminal, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(format, arguments);
    va_end(arguments);
    if (terminal->colour) fputs("\033[1m", terminal->out);
    wrap(terminal, "", text);
    fputs(terminal->colour ? "\033[0m\n" : "\n", terminal->out);
}

void terminal_paragraph(const struct terminal *terminal, const char *lead, const char *format,
                        ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = format_printable(format, arguments);
    va_end(arguments);
    wrap(terminal, lead, text);
    fputc('\n', terminal->out);
}
