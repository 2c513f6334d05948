/* A terminal that keeps what is written to it, and the includes that CMocka needs. */
#ifndef TEASIM_TESTS_FORMAT_CAPTURE_H
#define TEASIM_TESTS_FORMAT_CAPTURE_H

#include "tea/format/terminal.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

struct capture {
    struct terminal terminal;
    char *text;
    size_t size;
};

static inline const struct terminal *capture_begin(struct capture *capture, unsigned width) {
    capture->terminal =
        (struct terminal){.out = open_memstream(&capture->text, &capture->size), .width = width};
    return &capture->terminal;
}

/* What was written, for g_free(). */
static inline char *capture_end(struct capture *capture) {
    assert_int_equal(fclose(capture->terminal.out), 0);
    return capture->text;
}

/* Frees `text`. */
#define assert_text(text, expected)                                                                \
    do {                                                                                           \
        g_autofree char *actual = (text);                                                          \
        assert_string_equal(actual, expected);                                                     \
    } while (0)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part)) fail_msg("no '%s' in:\n%s", part, text);                          \
    } while (0)

#endif
