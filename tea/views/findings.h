/* The diagnosis and the contended cache lines, as text and as JSON. */
#ifndef TEASIM_TEA_VIEWS_FINDINGS_H
#define TEASIM_TEA_VIEWS_FINDINGS_H

#include "tea/analysis/scope.h"
#include "tea/format/json.h"
#include "tea/format/terminal.h"

/* Each starts with a blank line. The second prints nothing if no line is fought over. */
void findings_print_diagnosis(const struct terminal *terminal, const struct scope *scope);
void findings_print_conflicts(const struct terminal *terminal, const struct scope *scope);

/* New arrays. */
cJSON *findings_diagnosis_json(const struct scope *scope);
cJSON *findings_conflicts_json(const struct scope *scope);

#endif
