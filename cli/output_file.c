#include "cli/output_file.h"

#include "cli/guest_options.h"
#include "tea/profile/profile.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

/* A device or a pipe is written to, since renaming a file over it would destroy it. */
static bool is_written_in_place(const char *path) {
    return g_file_test(path, G_FILE_TEST_EXISTS) && (!g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
                                                     g_file_test(path, G_FILE_TEST_IS_SYMLINK));
}

static bool fail_with_errno(const char *path, struct error *error) {
    return error_set(error, "cannot write %s: %s", path, g_strerror(errno));
}

bool name_one_file(const char *a, const char *b) {
    if (!a || !b) return false;
    g_autofree char *first = g_canonicalize_filename(a, NULL);
    g_autofree char *second = g_canonicalize_filename(b, NULL);
    return strcmp(first, second) == 0 || is_same_file(a, b);
}

bool output_file_check(const char *path, struct error *error) {
    if (!is_written_in_place(path) || g_file_test(path, G_FILE_TEST_IS_DIR))
        return profile_check_writable(path, error);
    return access(path, W_OK) == 0 || fail_with_errno(path, error);
}

static bool save(const char *path, const char *bytes, size_t size, struct error *error) {
    if (is_written_in_place(path)) {
        FILE *out = fopen(path, "we");
        bool written = out && fwrite(bytes, 1, size, out) == size;
        return (out && fclose(out) == 0 && written) || fail_with_errno(path, error);
    }
    g_autoptr(GError) failure = NULL;
    if (g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                 &failure))
        return true;
    const char *reason = g_strrstr(failure->message, ": ");
    return error_set(error, "cannot write %s: %s", path, reason ? reason + 2 : failure->message);
}

bool output_file_open(struct output_file *file, const char *path, struct error *error) {
    *file = (struct output_file){.path = path};
    file->out = strcmp(path, "-") == 0 ? stdout : open_memstream(&file->bytes, &file->size);
    return file->out || fail_with_errno(path, error);
}

bool output_file_close(struct output_file *file, struct error *error) {
    if (file->out == stdout) return true;
    const bool saved = fclose(file->out) == 0 ? save(file->path, file->bytes, file->size, error)
                                              : fail_with_errno(file->path, error);
    g_free(file->bytes);
    return saved;
}
