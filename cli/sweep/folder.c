#include "cli/sweep/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_DIGEST ".digest" /* also marks a folder as a sweep's own */

struct folders {
    const struct plan *plan;
    char *teasim;
    GHashTable *digests; /* by path */
    int lock;
};

/* All that makes a run: its command, and a digest that does not depend on where the files lie. */
struct recipe {
    struct folders *folders;
    GString *command;
    GChecksum *digest;
    GPtrArray *copies; /* files to bring into the folder, by relative path; borrowed */
};

static bool make_folder(const char *path, struct error *error) {
    return g_mkdir_with_parents(path, 0777) == 0 ||
           error_set(error, "cannot make the folder %s: %s", path, g_strerror(errno));
}

struct folders *folders_open(const struct plan *plan, struct error *error) {
    if (!make_folder(plan->out, error)) return NULL;
    g_autofree char *path = g_build_filename(plan->out, ".lock", NULL);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock < 0) {
        error_set(error, "cannot write in %s: %s", plan->out, g_strerror(errno));
        return NULL;
    }
    /* Some cluster file systems have no locks, which is no reason to stop. */
    if (flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        close(lock);
        error_set(error, "another sweep is using %s", plan->out);
        return NULL;
    }
    struct folders *folders = g_new(struct folders, 1);
    char *self = g_file_read_link("/proc/self/exe", NULL);
    *folders = (struct folders){
        .plan = plan,
        .teasim = self ? self : g_strdup("teasim"),
        .digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .lock = lock,
    };
    return folders;
}

void folders_close(struct folders *folders) {
    close(folders->lock);
    g_hash_table_destroy(folders->digests);
    g_free(folders->teasim);
    g_free(folders);
}

/* "" for anything but a readable regular file. */
static const char *file_digest(struct folders *folders, const char *path) {
    char *digest = g_hash_table_lookup(folders->digests, path);
    if (digest) return digest;
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file) return "";
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);
    g_hash_table_insert(folders->digests, g_strdup(path), digest);
    return digest;
}

/* Adds `word` to the command. The digest gets it as `written`, with the contents of `file`. */
static void add_word(struct recipe *recipe, const char *word, const char *written,
                     const char *file) {
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(recipe->command, " %s", quoted);
    g_checksum_update(recipe->digest, (const guchar *)written, (gssize)strlen(written) + 1);
    if (file)
        g_checksum_update(recipe->digest, (const guchar *)file_digest(recipe->folders, file), -1);
}

static void add_plain(struct recipe *recipe, const char *word) {
    add_word(recipe, word, word, NULL);
}

static void add_path(struct recipe *recipe, const char *written) {
    g_autofree char *path = plan_path(recipe->folders->plan, written);
    add_word(recipe, path, written, path);
}

/* A bare name that is not beside the sweep file is left for `teasim run` to find in the sysroot. */
static const char *program_word(const char *written, const char *path) {
    return strchr(written, '/') || g_file_test(path, G_FILE_TEST_IS_REGULAR) ? path : written;
}

static void add_co_runner(struct recipe *recipe, const char *written) {
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(written, NULL, &words, NULL)) {
        add_plain(recipe, written);
        return;
    }
    g_autofree char *program = plan_path(recipe->folders->plan, words[0]);
    for (char **word = words; *word; word++) {
        char *quoted = g_shell_quote(word == words ? program_word(*word, program) : *word);
        g_free(*word);
        *word = quoted;
    }
    g_autofree char *command = g_strjoinv(" ", words);
    add_word(recipe, command, written, program);
}

/* The files that options name are relative to the sweep file. */
static void add_options(struct recipe *recipe, char **words) {
    static const char *const with_path[] = {"-L", "--sysroot", "--config", "--debug-dir", NULL};
    for (; *words; words++) {
        const size_t length = g_str_has_prefix(*words, "--") ? strcspn(*words, "=") : 2;
        g_autofree char *name = g_strndup(*words, length);
        const bool co_runner = strcmp(name, "--with") == 0;
        if (!co_runner && !g_strv_contains(with_path, name)) {
            add_plain(recipe, *words);
            continue;
        }
        add_plain(recipe, name);
        const char *rest = *words + length;
        const char *value = *rest ? rest + (*rest == '=') : *++words;
        if (!value) return;
        (co_runner ? add_co_runner : add_path)(recipe, value);
    }
}

static void add_setting(struct recipe *recipe, const struct plan_axis *axis, const char *value) {
    g_autofree char *word =
        g_strdup_printf("--%s%s=%s", axis->is_option ? "" : "set=", axis->key, value);
    add_plain(recipe, word);
}

/* A file at or below the sweep file's folder is copied, so that the program sees the argument as
 * written and no two runs share a file that they may change. Other relative paths are resolved. */
static void add_argument(struct recipe *recipe, char *word) {
    g_autofree char *path = plan_path(recipe->folders->plan, word);
    const bool below = !g_path_is_absolute(word) && !strstr(word, "../");
    if (below && g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(recipe->copies, word);
        add_word(recipe, word, word, path);
    } else if (strchr(word, '/') && g_file_test(path, G_FILE_TEST_EXISTS)) {
        add_path(recipe, word);
    } else {
        add_plain(recipe, word);
    }
}

static struct recipe recipe_for(struct folders *folders, const struct plan_run *run) {
    const struct plan *plan = folders->plan;
    struct recipe recipe = {
        .folders = folders,
        .command = g_string_new("cd \"$(dirname \"$0\")\" && exec >stdout 2>" FOLDER_STDERR
                                " || exit 125\nexec"),
        .digest = g_checksum_new(G_CHECKSUM_SHA256),
        .copies = g_ptr_array_new(),
    };
    add_word(&recipe, folders->teasim, "teasim", folders->teasim);
    g_string_append(recipe.command, " run -q");
    add_options(&recipe, plan->run_options);
    for (size_t i = 0; i < plan->axis_count; i++)
        add_setting(&recipe, &plan->axes[i], run->values[i]);
    g_string_append(recipe.command, " -o " FOLDER_PROFILE " --");
    const char *program = run->program->words[0];
    g_autofree char *path = plan_path(plan, program);
    add_word(&recipe, program_word(program, path), program, path);
    for (char **word = run->program->words + 1; *word; word++) add_argument(&recipe, *word);
    g_string_append(recipe.command, " <");
    add_path(&recipe, run->program->input ? run->program->input : "/dev/null");
    g_string_append_c(recipe.command, '\n');
    return recipe;
}

static void recipe_clear(struct recipe *recipe) {
    g_string_free(recipe->command, true);
    g_checksum_free(recipe->digest);
    g_ptr_array_free(recipe->copies, true);
}

bool folder_is_current(struct folders *folders, const struct plan_run *run) {
    g_autofree char *path = g_build_filename(run->folder, FOLDER_DIGEST, NULL);
    g_autofree char *stored = NULL;
    if (!g_file_get_contents(path, &stored, NULL, NULL)) return false;
    struct recipe recipe = recipe_for(folders, run);
    const bool same = strcmp(stored, g_checksum_get_string(recipe.digest)) == 0;
    recipe_clear(&recipe);
    return same;
}

/* `size` may be -1 for a string. */
static bool write_in(const char *folder, const char *name, const char *bytes, gssize size,
                     struct error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *parent = g_path_get_dirname(path);
    if (!make_folder(parent, error)) return false;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
                                    &cause) ||
           error_set(error, "%s", cause->message);
}

static bool copy_in(const struct plan *plan, const char *name, const char *folder,
                    struct error *error) {
    g_autofree char *path = plan_path(plan, name);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &cause);
    if (!file) return error_set(error, "%s", cause->message);
    return write_in(folder, name, g_mapped_file_get_contents(file),
                    (gssize)g_mapped_file_get_length(file), error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind;
    const bool keep =
        walk->level == 0 || (walk->level == 1 && !strcmp(path + walk->base, FOLDER_DIGEST));
    return keep ? 0 : remove(path);
}

/* Leaves the folder with an empty digest alone: a sweep's own, and not current. */
static bool claim_and_empty(const char *folder, struct error *error) {
    g_autofree char *mark = g_build_filename(folder, FOLDER_DIGEST, NULL);
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (listing && g_dir_read_name(listing) && !g_file_test(mark, G_FILE_TEST_EXISTS))
        return error_set(error, "%s holds files that no sweep made; choose another 'out'", folder);
    if (!write_in(folder, FOLDER_DIGEST, "", 0, error)) return false;
    return nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) == 0 ||
           error_set(error, "cannot empty %s: %s", folder, g_strerror(errno));
}

bool folder_prepare(struct folders *folders, const struct plan_run *run, struct error *error) {
    struct recipe recipe = recipe_for(folders, run);
    bool ok = claim_and_empty(run->folder, error);
    for (unsigned i = 0; ok && i < recipe.copies->len; i++)
        ok = copy_in(folders->plan, recipe.copies->pdata[i], run->folder, error);
    ok = ok && write_in(run->folder, FOLDER_SCRIPT, recipe.command->str, -1, error) &&
         write_in(run->folder, FOLDER_DIGEST, g_checksum_get_string(recipe.digest), -1, error);
    recipe_clear(&recipe);
    return ok;
}
