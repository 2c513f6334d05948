#include "base/ini.h"

#include <errno.h>
#include <glib.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0" /* as text copied from a web page has */

struct reader {
    char *rest;       /* the lines that are still to come */
    const char *line; /* the present one, trimmed */
    int number;
    int refused_number; /* of the line that `visit` refused, or 0 */
    ini_visitor *visit;
    void *context;
    struct error *error;
};

static void cut_comment(char *line) {
    char quote = '\0';
    for (char *at = line; *at; at++) {
        if (quote) {
            if (*at == quote) quote = '\0';
        } else if ((*at == '"' || *at == '\'') && strchr(at + 1, *at)) {
            quote = *at;
        } else if ((*at == ';' || *at == '#') && (at == line || g_ascii_isspace(at[-1]))) {
            *at = '\0';
            return;
        }
    }
}

/* inih takes lines of only 200 bytes or so. It gets that much, and take_pair() finds the value in
 * the whole line. Trimming also keeps it from joining an indented line to the one before. */
static char *next_line(char *buffer, int size, void *stream) {
    struct reader *reader = stream;
    if (!*reader->rest || reader->refused_number) return NULL;
    char *line = reader->rest;
    char *end = line + strcspn(line, "\r\n");
    reader->rest = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    *end = '\0';
    cut_comment(line);
    reader->line = g_strstrip(line);
    reader->number++;
    g_snprintf(buffer, size, "%.*s\n", size - 3, line);
    return buffer;
}

static int take_pair(void *user, const char *section, const char *key,
                     const char *clipped_value G_GNUC_UNUSED) {
    struct reader *reader = user;
    const char *value = strpbrk(reader->line, "=:") + 1;
    g_autofree char *heading = g_strstrip(g_strdup(section));
    if (!reader->visit(reader->context, heading, key, value + strspn(value, " \t"), reader->error))
        reader->refused_number = reader->number;
    return !reader->refused_number;
}

/* Returns NULL if the bytes are no text. */
static char *decode(const char *bytes, size_t size) {
    const bool is_utf16 =
        size >= 2 && (memcmp(bytes, "\xff\xfe", 2) == 0 || memcmp(bytes, "\xfe\xff", 2) == 0);
    if (is_utf16) return g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, NULL, NULL);
    if (size == 0) return g_strdup("");
    return memchr(bytes, '\0', size) ? NULL : g_strndup(bytes, size);
}

bool ini_read_bytes(const char *name, const void *bytes, size_t size, ini_visitor *visit,
                    void *context, struct error *error) {
    g_autofree char *decoded = decode(bytes, size);
    if (!decoded) return error_set(error, "%s: not a text file", name);
    g_autoptr(GString) text = g_string_new(decoded);
    g_string_replace(text, BYTE_ORDER_MARK, "", 1);
    for (char *at = text->str; (at = strstr(at, NO_BREAK_SPACE));) at[0] = at[1] = ' ';
    struct reader reader = {.rest = text->str, .visit = visit, .context = context, .error = error};
    const int bad_number = ini_parse_stream(next_line, &reader, take_pair, &reader);
    if (bad_number == 0) return true;
    if (bad_number != reader.refused_number)
        error_set(error, "expected '[section]' or 'key = value'");
    return error_prefix(error, "%s:%d", name, bad_number);
}

bool ini_read_file(const char *path, ini_visitor *visit, void *context, struct error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return error_set(error, "%s: %s", path, g_strerror(errno));
    g_autofree char *bytes = g_malloc(INI_MAX_FILE_BYTES + 1);
    const size_t size = fread(bytes, 1, INI_MAX_FILE_BYTES + 1, file);
    const int failure = ferror(file) ? errno : 0;
    fclose(file);
    if (failure) return error_set(error, "%s: %s", path, g_strerror(failure));
    if (size > INI_MAX_FILE_BYTES)
        return error_set(error, "%s: too large for an INI file, which may have 1 MiB", path);
    return ini_read_bytes(path, bytes, size, visit, context, error);
}

char *ini_unquote(const char *value) {
    g_autofree char *trimmed = g_strstrip(g_strdup(value));
    const size_t length = strlen(trimmed);
    const bool quoted = length >= 2 && strchr("\"'", *trimmed) && trimmed[length - 1] == *trimmed;
    return quoted ? g_strndup(trimmed + 1, length - 2) : g_steal_pointer(&trimmed);
}
