/* Any bytes as a profile: the reader refuses them, or gives what the analyses can use safely. */
#include "tea/analysis/fold.h"

#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void analyse(const struct profile *profile) {
    struct error error;
    const struct scope scope = scope_of(profile, SELECT_MAIN_PROGRAM);
    g_free(energy_of_rows(profile, &scope.prices));
    g_autoptr(GPtrArray) folds = folds_of(&scope, &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp("teasim-fuzz-XXXXXX", &path, NULL);
    g_assert(descriptor >= 0);
    const ssize_t written = write(descriptor, data, size);
    g_assert(written == (ssize_t)size);
    close(descriptor);

    struct error error;
    struct profile *profile = profile_read(path, &error);
    unlink(path);
    if (profile) analyse(profile);
    profile_free(profile);
    return 0;
}
