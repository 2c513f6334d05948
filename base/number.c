#include "base/number.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MOST_DIGITS = 20 }; /* of a 64-bit number */

static const char PREFIXES[] = "kmgt";

/* digits x 10^exponent, held exactly. */
struct decimal {
    unsigned __int128 digits;
    long exponent;
};

static bool is_separator(const char *text) {
    return *text == '_' ? g_ascii_isdigit(text[1])
                        : *text == ',' && strspn(text + 1, "0123456789") == 3;
}

/* Returns where the number ends, or NULL if there is none. Too many digits saturate it. */
static const char *scan_decimal(const char *text, struct decimal *number) {
    if (!g_ascii_isdigit(text[text[0] == '.'])) return NULL;
    bool in_fraction = false;
    for (;; text++) {
        if (g_ascii_isdigit(*text)) {
            if (number->digits > UINT64_MAX) {
                number->exponent += !in_fraction;
                continue;
            }
            number->digits = number->digits * 10 + (unsigned)(*text - '0');
            number->exponent -= in_fraction;
        } else if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else if (in_fraction || !is_separator(text)) {
            break;
        }
    }
    if (*text != 'e' || !g_ascii_isdigit(text[1 + (text[1] == '+')])) return text;
    char *end;
    const uint64_t exponent = g_ascii_strtoull(text + 1, &end, 10);
    number->exponent += (long)MIN(exponent, 4 * MOST_DIGITS);
    return end;
}

static const char *scan_number(const char *text, struct decimal *number) {
    if (!g_str_has_prefix(text, "0x") || !g_ascii_isxdigit(text[2]))
        return scan_decimal(text, number);
    char *end;
    errno = 0;
    number->digits = g_ascii_strtoull(text, &end, 16);
    if (errno == ERANGE) number->digits++;
    return end;
}

/* Returns 0 if `unit` is none. */
static uint64_t unit_factor(const char *unit, bool bytes) {
    uint64_t factor = 1;
    while (*unit == ' ' || *unit == '\t') unit++;
    const char *prefix = *unit ? strchr(PREFIXES, *unit) : NULL;
    if (prefix) {
        for (const char *step = PREFIXES; step <= prefix; step++) factor *= bytes ? 1024 : 1000;
        unit += bytes && unit[1] == 'i' ? 2 : 1;
    }
    if (bytes && *unit == 'b') unit++;
    return *unit ? 0 : factor;
}

static bool parse_whole(const char *text, bool bytes, uint64_t *value, struct error *error) {
    g_autofree char *plain = g_strstrip(g_ascii_strdown(text, -1));
    struct decimal number = {0};
    const char *unit = scan_number(plain + (plain[0] == '+'), &number);
    const uint64_t factor = unit ? unit_factor(unit, bytes) : 0;
    if (!factor)
        return error_set(error, "'%s' is not %s", text,
                         bytes ? "a size, such as 512KiB or 2MiB"
                               : "a count, such as 64, 100k or 2.5M");

    number.digits *= factor;
    for (; number.exponent < 0; number.exponent++, number.digits /= 10)
        if (number.digits % 10) return error_set(error, "'%s' is not a whole number", text);
    for (; number.exponent > 0 && number.digits <= UINT64_MAX; number.exponent--)
        number.digits *= 10;
    if (number.digits > UINT64_MAX) return error_set(error, "'%s' is too large", text);
    *value = (uint64_t)number.digits;
    return true;
}

bool number_parse_count(const char *text, uint64_t *count, struct error *error) {
    return parse_whole(text, false, count, error);
}

bool number_parse_size(const char *text, uint64_t *bytes, struct error *error) {
    return parse_whole(text, true, bytes, error);
}

bool number_parse_real(const char *text, const char *unit, double *value, struct error *error) {
    g_autofree char *plain = g_strstrip(g_strdup(text));
    char *end;
    const double parsed = g_ascii_strtod(plain, &end);
    const bool found = end != plain && isfinite(parsed);
    const char *rest = g_strchug(end);
    if (!found || (*rest && !(unit && g_ascii_strcasecmp(rest, unit) == 0)))
        return error_set(error, "'%s' is not a number%s%s", text, unit ? " of " : "",
                         unit ? unit : "");
    *value = parsed;
    return true;
}

struct number_text number_grouped(uint64_t count) {
    char digits[MOST_DIGITS + 1];
    const int length = g_snprintf(digits, sizeof digits, "%" PRIu64, count);
    struct number_text result = {{0}};
    char *out = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) *out++ = ',';
        *out++ = digits[i];
    }
    return result;
}

struct number_text number_brief(double count) {
    static const char *const units[] = {"", "k", "M", "G", "T"};
    size_t unit = 0;
    for (; fabs(count) >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++) count /= 1000;
    const char *format = "%.0f";
    if (unit > 0 && fabs(count) < 99.95) format = fabs(count) < 9.995 ? "%.2f" : "%.1f";
    struct number_text result;
    g_ascii_formatd(result.text, sizeof result.text, format, count);
    g_strlcat(result.text, units[unit], sizeof result.text);
    return result;
}

struct number_text number_size(uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    size_t unit = 0;
    for (; bytes && bytes % 1024 == 0 && unit + 1 < G_N_ELEMENTS(units); unit++) bytes /= 1024;
    struct number_text result;
    g_snprintf(result.text, sizeof result.text, "%" PRIu64 "%s", bytes, units[unit]);
    return result;
}
