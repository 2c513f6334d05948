/* `teasim fold`, and its part of the page. */
#ifndef TEASIM_TEA_VIEWS_FOLD_H
#define TEASIM_TEA_VIEWS_FOLD_H

#include "tea/analysis/fold.h"
#include "tea/format/table.h"

/* Returns false and fills `error`, having printed nothing, if no thread can be folded. */
bool fold_print(const struct terminal *terminal, enum table_format format,
                const struct scope *scope, struct error *error);

/* Writes HTML headings, paragraphs, tables and plots. Returns false, having written nothing, if the
 * run had no region. */
bool fold_write_page(FILE *out, const struct scope *scope);

#endif
