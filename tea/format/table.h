/* One table, written as aligned text, CSV or JSON.
 *
 * Create it, add its columns, give the cells row by row, and finish it. Text cells may hold any
 * bytes: they cannot steer a terminal, break out of a JSON string or become a spreadsheet formula.
 * The caller checks the stream for write errors. */
#ifndef TEASIM_TEA_FORMAT_TABLE_H
#define TEASIM_TEA_FORMAT_TABLE_H

#include "tea/format/json.h"
#include "tea/format/terminal.h"

#include <stdint.h>

enum table_format { TABLE_TEXT, TABLE_CSV, TABLE_JSON };

/* In that order, ending in NULL. */
extern const char *const TABLE_FORMAT_NAMES[];

enum table_kind {
    TABLE_STRING,
    TABLE_NAME,   /* a string that text shortens if the table is too wide */
    TABLE_CODE,   /* likewise, but it loses its end and not its middle */
    TABLE_PLACE,  /* likewise for "function, file:line", which keeps its file and line */
    TABLE_NUMBER, /* text groups its digits and rounds it to `decimals`; CSV and JSON do not */
    TABLE_SHARE,  /* a fraction of 1, which text shows as a percentage */
};

struct table_column {
    const char *key;     /* in CSV and JSON, which leave the column out if it is NULL */
    const char *heading; /* in text, which leaves the column out if it is NULL */
    enum table_kind kind;
    unsigned decimals;
    const char *group; /* or NULL. In JSON, neighbours of one group nest under this key. */
};

struct table;

/* JSON is one object: the keys of `summary`, then "rows". The table frees `summary`, which may be
 * NULL; the other formats ignore it. */
struct table *table_create(const struct terminal *terminal, enum table_format format,
                           cJSON *summary);
void table_add_column(struct table *table, struct table_column column); /* copies its strings */

/* The next cell. A row ends with its last column. */
void table_string(struct table *table, const char *text); /* NULL gives an empty cell */
void table_number(struct table *table, double value);     /* so does NaN or an infinity */
void table_empty(struct table *table); /* null in JSON, or left out if in a group */
/* In text only: a cell `width` columns wide that is printed as it is, colours included. */
void table_drawing(struct table *table, const char *drawing, unsigned width);

/* In JSON only: any value, which the table frees. NULL gives an empty cell. */
void table_json(struct table *table, cJSON *value);

/* In text only: a line across all the columns, between two rows. It is cut to fit. */
void table_note(struct table *table, const char *text);

/* Writes what is left, and frees the table. */
void table_finish(struct table *table);

#endif
