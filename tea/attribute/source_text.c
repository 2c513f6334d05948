#include "tea/attribute/source_text.h"

#include "tea/symbols/ranges.h"

#include <string.h>
#include <sys/stat.h>

enum {
    CONTEXT_LINES = 3,
    MAX_BRIDGED_LINES = 24, /* a gap that short, such as a comment, is kept too */
    MAX_FILE_BYTES = 32 << 20,
    MAX_LINE_BYTES = 1000,
};

struct cursor {
    const char *next, *end;
    uint32_t number; /* of the line at `next` */
};

/* Returns the length of the line at the cursor, and moves past it. A line ends as it does for a
 * compiler: in LF, CRLF or CR. */
static size_t take_line(struct cursor *cursor) {
    const char *start = cursor->next, *stop = start;
    while (stop < cursor->end && *stop != '\n' && *stop != '\r') stop++;
    cursor->next = stop + (stop < cursor->end);
    if (cursor->next < cursor->end && stop[0] == '\r' && stop[1] == '\n') cursor->next++;
    cursor->number++;
    return stop - start;
}

static const char *line_text(struct profile *profile, const char *start, size_t length) {
    if (length > MAX_LINE_BYTES) {
        length = MAX_LINE_BYTES;
        for (int i = 0; i < 3 && (start[length] & 0xc0) == 0x80; i++) length--; /* inside UTF-8 */
    }
    g_autofree char *text = g_strndup(start, length);
    return profile_string(profile, text);
}

/* `wanted` holds file << 32 | line, in order, and all of one file. */
static void copy_lines(struct profile *profile, const char *path, const uint64_t *wanted,
                       size_t count, GArray *lines) {
    struct stat status;
    g_autofree char *contents = NULL;
    size_t size;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        status.st_size > MAX_FILE_BYTES || !g_file_get_contents(path, &contents, &size, NULL)) {
        return;
    }
    static const char mark[] = "\xef\xbb\xbf";
    struct cursor cursor = {contents + (g_str_has_prefix(contents, mark) ? strlen(mark) : 0),
                            contents + size, 1};
    for (size_t i = 0; i < count; i++) {
        const uint32_t center = (uint32_t)wanted[i];
        const bool bridged = i > 0 && center <= cursor.number + MAX_BRIDGED_LINES;
        while (cursor.next < cursor.end && cursor.number <= center + CONTEXT_LINES) {
            struct profile_line line = {.file = wanted[i] >> 32, .number = cursor.number};
            const char *start = cursor.next;
            const size_t length = take_line(&cursor);
            if (!bridged && line.number + CONTEXT_LINES < center) continue;
            line.text = line_text(profile, start, length);
            g_array_append_val(lines, line);
        }
    }
}

void source_text_export(struct profile *profile, const char *const *paths) {
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(uint64_t));
    for (size_t i = 0; i < profile->location_count; i++) {
        const struct profile_location *location = &profile->locations[i];
        const uint64_t line = (uint64_t)location->file << 32 | location->line;
        if (location->line > 0) g_array_append_val(order, line);
    }
    g_array_sort(order, ranges_compare);

    const uint64_t *wanted = (const uint64_t *)order->data;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(struct profile_line));
    for (size_t first = 0, end = 0; first < order->len; first = end) {
        const uint64_t file = wanted[first] >> 32;
        while (end < order->len && wanted[end] >> 32 == file) end++;
        copy_lines(profile, paths[file], wanted + first, end - first, lines);
    }
    profile->lines = g_array_steal(lines, &profile->line_count);
}
