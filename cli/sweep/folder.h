/* A run's folder: the script that performs the run, wherever that happens, and its input files. */
#ifndef TEASIM_CLI_SWEEP_FOLDER_H
#define TEASIM_CLI_SWEEP_FOLDER_H

#include "cli/sweep/plan.h"

/* Whoever runs `sh FOLDER/run.sh` then writes its exit status, in decimal, to FOLDER/status. */
#define FOLDER_SCRIPT "run.sh"
#define FOLDER_STATUS "status"
#define FOLDER_PROFILE "profile.tea"
#define FOLDER_STDERR "stderr"

/* Remembers the digests of files, which many runs share. */
struct folders;

/* Creates `out` and locks it. Returns NULL and fills `error` if that fails. */
struct folders *folders_open(const struct plan *plan, struct error *error);
void folders_close(struct folders *folders);

/* Whether the folder was prepared from the same teasim, program, input files and options. */
bool folder_is_current(struct folders *folders, const struct plan_run *run);

/* Empties the folder and makes it ready to run. Refuses one that no sweep made. */
bool folder_prepare(struct folders *folders, const struct plan_run *run, struct error *error);

#endif
