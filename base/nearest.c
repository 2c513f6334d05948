#include "base/nearest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

enum { LONGEST = 255 };

static bool same_letter(char a, char b) {
    return g_ascii_tolower(a) == g_ascii_tolower(b);
}

size_t name_distance(const char *a, const char *b) {
    const size_t a_length = strnlen(a, LONGEST);
    const size_t b_length = strnlen(b, LONGEST);
    size_t rows[3][LONGEST + 1] = {{0}};

    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;
    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            const size_t change = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            const size_t gap = MIN(above[j], row[j - 1]) + 1;
            const bool swapped = i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                                 same_letter(a[i - 2], b[j - 1]);
            row[j] = MIN(change, gap);
            if (swapped) row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void nearest_offer(struct nearest *nearest, const char *candidate) {
    size_t distance = name_distance(nearest->wanted, candidate);
    const bool is_part = strlen(nearest->wanted) >= 3 && strcasestr(candidate, nearest->wanted);
    if (is_part) distance = MIN(distance, 2);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = candidate;
        nearest->distance = distance;
    }
}

const char *nearest_plausible(const struct nearest *nearest) {
    const size_t tolerance = 1 + strlen(nearest->wanted) / 3;
    return nearest->distance <= tolerance ? nearest->name : NULL;
}
