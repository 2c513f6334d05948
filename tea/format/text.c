#include "tea/format/text.h"

#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

enum { TAB_STOP = 4, SHORTEST_FUNCTION = 6 };

static bool is_plain_ascii(const char *text) {
    while (*text >= ' ' && *text <= '~') text++;
    return !*text;
}

static gunichar next_character(const char **text) {
    gunichar character = g_utf8_get_char_validated(*text, -1);
    if (character == (gunichar)-1 || character == (gunichar)-2) return (unsigned char)*(*text)++;
    *text = g_utf8_next_char(*text);
    return character;
}

static unsigned character_width(gunichar character) {
    if (g_unichar_iszerowidth(character)) return 0;
    return g_unichar_iswide(character) ? 2 : 1;
}

/* Also what reorders or breaks a line. */
static bool is_control(gunichar character) {
    return g_unichar_iscntrl(character) || (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069) || character == 0xfffe ||
           character == 0xffff;
}

char *text_utf8(const char *text) {
    if (g_utf8_validate(text, -1, NULL)) return g_strdup(text);
    GString *result = g_string_new(NULL);
    while (*text) g_string_append_unichar(result, next_character(&text));
    return g_string_free(result, FALSE);
}

char *text_printable(const char *text) {
    if (is_plain_ascii(text)) return g_strdup(text);
    GString *result = g_string_new(NULL);
    unsigned column = 0;
    while (*text) {
        gunichar character = next_character(&text);
        size_t before = result->len;
        if (character == '\t') {
            g_string_append_printf(result, "%*s", (int)(TAB_STOP - column % TAB_STOP), "");
        } else if (is_control(character)) {
            g_string_append_printf(result, character < 0x100 ? "\\x%02x" : "\\u%04x", character);
        } else {
            g_string_append_unichar(result, character);
        }
        column += text_width(result->str + before);
    }
    return g_string_free(result, FALSE);
}

char *text_markup(const char *text) {
    g_autofree char *printable = text_printable(text);
    return g_markup_escape_text(printable, -1);
}

unsigned text_width(const char *printable) {
    if (is_plain_ascii(printable)) return strlen(printable);
    unsigned width = 0;
    while (*printable) width += character_width(next_character(&printable));
    return width;
}

/* The end of the longest start of `text` that takes `width` columns at most. */
static const char *skip_columns(const char *text, unsigned width) {
    while (*text) {
        const char *next = text;
        unsigned columns = character_width(next_character(&next));
        if (columns > width) break;
        width -= columns;
        text = next;
    }
    return text;
}

char *text_fit(const char *printable, unsigned width) {
    unsigned whole = text_width(printable);
    if (whole <= width) return g_strdup(printable);
    if (width <= 2) return g_strndup("..", width);
    unsigned tail_width = (width - 2) / 2;
    const char *head_end = skip_columns(printable, width - 2 - tail_width);
    const char *tail = skip_columns(printable, whole - tail_width);
    if (text_width(tail) > tail_width) tail = g_utf8_next_char(tail);
    return g_strdup_printf("%.*s..%s", (int)(head_end - printable), printable, tail);
}

char *text_cut(const char *printable, unsigned width) {
    if (text_width(printable) <= width || width <= 2) return text_fit(printable, width);
    return g_strdup_printf("%.*s..", (int)(skip_columns(printable, width - 2) - printable),
                           printable);
}

char *text_fit_place(const char *printable, unsigned width) {
    const char *comma = g_strrstr(printable, ", ");
    if (!comma || text_width(printable) <= width) return text_fit(printable, width);
    int indent = (int)strspn(printable, " ");
    if (indent + SHORTEST_FUNCTION + text_width(comma) > width) {
        g_autofree char *line = g_strdup_printf("%*s%s", indent, "", comma + 2);
        return text_fit(line, width);
    }
    g_autofree char *function = g_strndup(printable + indent, comma - printable - indent);
    g_autofree char *fitted = text_fit(function, width - indent - text_width(comma));
    return g_strdup_printf("%*s%s%s", indent, "", fitted, comma);
}

static __attribute__((format(printf, 1, 2))) struct number_text formatted(const char *format, ...) {
    struct number_text result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct number_text text_percent(double share) {
    return formatted("%.1f%%", 100 * share);
}

struct number_text text_decimal(double value, unsigned decimals) {
    double scale = pow(10, decimals);
    double scaled = round(fabs(value) * scale);
    if (!(scaled < 1e18)) return text_exact(value);
    return formatted("%s%s%s%.*u", value < 0 && scaled > 0 ? "-" : "",
                     number_grouped((uint64_t)(scaled / scale)).text, decimals ? "." : "",
                     (int)decimals, (unsigned)fmod(scaled, scale));
}

struct number_text text_si(double value, const char *unit) {
    static const char *const prefixes[] = {"a", "f", "p", "n", "u", "m", "", "k", "M", "G", "T"};
    size_t prefix = 6;
    for (; value != 0 && fabs(value) < 0.9995 && prefix > 0; prefix--) value *= 1000;
    for (; fabs(value) >= 999.5 && prefix + 1 < G_N_ELEMENTS(prefixes); prefix++) value /= 1000;
    int decimals = (fabs(value) < 9.995) + (fabs(value) < 99.95);
    return formatted("%.*f %s%s", decimals, value, prefixes[prefix], unit);
}

struct number_text text_exact(double value) {
    if (value == trunc(value) && fabs(value) < 1e18) return formatted("%" PRId64, (int64_t)value);
    return formatted("%.15g", value);
}

struct count_text text_count(double count, const char *noun) {
    struct count_text result;
    g_snprintf(result.text, sizeof result.text, "%s %s%s", text_decimal(count, 0).text, noun,
               round(count) == 1 ? "" : "s");
    return result;
}
