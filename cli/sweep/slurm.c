/* Job arrays on Slurm. A sweep's jobs share a name made from `out`, by which a later sweep finds
 * them. The nodes must see teasim, the programs and `out` at the same paths. */
#include "cli/guest_options.h"
#include "cli/sweep/folder.h"
#include "cli/sweep/runners.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGEST_ARRAY = 4096, /* whatever the site allows: the script has a size limit too */
    LONGEST_PAUSE = 30,   /* seconds between looks at the queue */
    QUERY_TRIES = 5,
};

/* Returns what a Slurm command prints, for g_free(); or NULL, with its complaint in `error`. */
static char *ask(char **words, struct error *error) {
    char *output = NULL;
    g_autofree char *complaint = NULL;
    g_autoptr(GError) cause = NULL;
    int status;
    if (!g_spawn_sync(NULL, words, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaint,
                      &status, &cause)) {
        error_set(error, "--slurm needs Slurm's %s: %s", words[0], cause->message);
        return NULL;
    }
    if (status == 0) return output;
    g_free(output);
    error_set(error, "%s failed: %s", words[0], g_strdelimit(g_strstrip(complaint), "\n", ' '));
    return NULL;
}

static bool tell(char **words, struct error *error) {
    g_autofree char *output = ask(words, error);
    return output != NULL;
}

/* An option that gives the sweep's job name. */
static char *name_option(const char *option, const struct plan *plan) {
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, plan->out, -1);
    return g_strdup_printf("%s=teasim-%.12s", option, digest);
}

/* Asks squeue, or scancel, about this user's jobs of the sweep. */
static char *ask_about_jobs(const struct plan *plan, char *command, char *option,
                            struct error *error) {
    g_autofree char *user = g_strdup_printf("--user=%u", getuid());
    g_autofree char *name = name_option("--name", plan);
    return ask((char *[]){command, user, name, option, NULL}, error);
}

static bool count_queued(const struct plan *plan, size_t *count, struct error *error) {
    g_autofree char *lines = ask_about_jobs(plan, "squeue", "-hro%i", error);
    if (!lines) return false;
    *count = 0;
    for (const char *at = lines; *at; at++) *count += *at == '\n';
    return true;
}

/* `later` runs are still to be submitted. A controller that is busy for a while is waited for. */
static bool await_queue(const struct batch *batch, size_t later, struct error *error) {
    size_t queued = 0, reported = 0;
    for (unsigned looks = 0, failures = 0; !stop_signal(); looks++) {
        if (count_queued(batch->plan, &queued, error)) {
            failures = 0;
            if (queued == 0) return true;
        } else if (!stop_signal() && (looks == 0 || ++failures == QUERY_TRIES)) {
            return false;
        }
        if (queued != reported && !batch->quiet)
            command_say("%zu left to run on Slurm", queued + later);
        reported = queued;
        sleep(MIN(1 + looks / 10, LONGEST_PAUSE));
    }
    g_autofree char *cancelled = ask_about_jobs(batch->plan, "scancel", NULL, error);
    return cancelled != NULL;
}

bool slurm_await(const struct batch *batch, struct error *error) {
    return await_queue(batch, 0, error);
}

static bool largest_array(size_t *largest, struct error *error) {
    g_autofree char *config = ask((char *[]){"scontrol", "show", "config", NULL}, error);
    if (!config) return false;
    g_autoptr(GRegex) limit =
        g_regex_new("(?:MaxArraySize *= *|max_array_tasks=)(\\d+)", 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    *largest = LARGEST_ARRAY;
    for (g_regex_match(limit, config, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *digits = g_match_info_fetch(match, 1);
        *largest = MIN(*largest, strtoull(digits, NULL, 10));
    }
    return *largest > 0 || error_set(error, "this Slurm allows no job arrays (MaxArraySize is 0)");
}

static bool write_script(const char *path, const struct plan_run **runs, size_t count,
                         struct error *error) {
    g_autoptr(GString) script = g_string_new("#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n");
    for (size_t i = 0; i < count; i++) {
        g_autofree char *folder = g_shell_quote(runs[i]->name);
        g_string_append_printf(script, "%zu) cd ./%s ;;\n", i, folder);
    }
    g_string_append(script, "esac || exit\nsh " FOLDER_SCRIPT "\necho $? >" FOLDER_STATUS "\n");
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, script->str, -1, &cause) ||
           error_set(error, "%s", cause->message);
}

static bool submit(const struct batch *batch, size_t first, size_t count, struct error *error) {
    const struct plan *plan = batch->plan;
    g_autofree char *script = g_build_filename(plan->out, "slurm.sh", NULL);
    if (!write_script(script, &batch->runs[first], count, error)) return false;

    g_autofree char *name = name_option("--job-name", plan);
    g_autofree char *array =
        g_strdup_printf("--array=0-%zu%%%zu", count - 1, batch->jobs ? batch->jobs : count);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "sbatch", "--output=slurm.log", "--open-mode=append", NULL);
    g_strv_builder_addv(builder, (const char **)plan->slurm_options);
    g_strv_builder_add_many(builder, name, array, "--chdir", plan->out, script, NULL);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return tell(words, error);
}

/* One array at a time, which also keeps within a site's limit on queued jobs. */
bool slurm_run(const struct batch *batch, struct error *error) {
    size_t largest;
    if (!largest_array(&largest, error)) return false;
    for (size_t first = 0; first < batch->count && !stop_signal(); first += largest) {
        const size_t count = MIN(largest, batch->count - first);
        if (!submit(batch, first, count, error) ||
            !await_queue(batch, batch->count - first - count, error))
            return false;
    }
    return true;
}
