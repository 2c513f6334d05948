/* What every view says first: whose cycles these are, and how far to trust them. */
#ifndef TEASIM_TEA_VIEWS_PREFACE_H
#define TEASIM_TEA_VIEWS_PREFACE_H

#include "tea/analysis/accuracy.h"
#include "tea/format/json.h"
#include "tea/format/terminal.h"

/* Sentences that qualify the figures: the run is incomplete, sampled, or shown in part. Free with
 * g_strfreev(). */
char **preface_notes(const struct scope *scope);
void preface_print_notes(const struct terminal *terminal, const struct scope *scope);

/* Prints the program, its totals and the notes. */
void preface_print(const struct terminal *terminal, const struct scope *scope);

/* The same as keys of a new JSON object. */
cJSON *preface_json(const struct scope *scope);

/* A warning if TEA's period has locked on to a loop, for g_free(); else NULL. */
char *preface_lock_on_warning(const struct profile_sampler *tea, struct accuracy accuracy);

/* Prints a TEA sampler's error, and that warning. */
void preface_print_accuracy(const struct terminal *terminal, const struct scope *scope,
                            const struct profile_sampler *tea);

#endif
