#include "tea/format/table.h"

#include "tea/format/text.h"

#include <glib.h>
#include <math.h>
#include <string.h>

enum { GAP = 2, SHORTEST_NAME = 10 };

struct column {
    struct table_column spec;
    unsigned width;
};

struct cell {
    char *text;
    unsigned width;
};

struct note {
    size_t rows_before;
    const char *text;
};

struct table {
    struct terminal terminal;
    enum table_format format;
    cJSON *summary;
    GStringChunk *strings;
    GArray *columns; /* struct column */
    size_t rows;     /* that are whole */
    unsigned next;   /* the column of the next cell */
    GArray *cells;   /* text: a struct cell for each shown column of each row, headings first */
    GArray *notes;   /* text: struct note */
    bool line_begun; /* CSV */
    cJSON *row;      /* JSON */
};

const char *const TABLE_FORMAT_NAMES[] = {"text", "csv", "json", NULL};

struct table *table_create(const struct terminal *terminal, enum table_format format,
                           cJSON *summary) {
    struct table *table = g_new(struct table, 1);
    *table = (struct table){
        .terminal = *terminal,
        .format = format,
        .summary = summary,
        .strings = g_string_chunk_new(4096),
        .columns = g_array_new(FALSE, FALSE, sizeof(struct column)),
        .cells = g_array_new(FALSE, FALSE, sizeof(struct cell)),
        .notes = g_array_new(FALSE, FALSE, sizeof(struct note)),
    };
    return table;
}

static struct column *column_at(const struct table *table, unsigned index) {
    return &g_array_index(table->columns, struct column, index);
}

static char *keep(struct table *table, const char *text) {
    if (!text) return NULL;
    g_autofree char *printable = text_printable(text);
    return g_string_chunk_insert(table->strings, printable);
}

void table_add_column(struct table *table, struct table_column column) {
    column.key = keep(table, column.key);
    column.heading = keep(table, column.heading);
    column.group = keep(table, column.group);
    struct column added = {.spec = column};
    g_array_append_val(table->columns, added);
}

/* Aligned text */

static void aligned_add(struct table *table, struct column *column, const char *text,
                        unsigned width) {
    struct cell cell = {g_string_chunk_insert(table->strings, text), width};
    g_array_append_val(table->cells, cell);
    column->width = MAX(column->width, width);
}

typedef char *text_shortener(const char *printable, unsigned width);

/* NULL if the column's cells stay whole. */
static text_shortener *shortener(const struct column *column) {
    switch (column->spec.kind) {
    case TABLE_NAME: return text_fit;
    case TABLE_CODE: return text_cut;
    case TABLE_PLACE: return text_fit_place;
    default: return NULL;
    }
}

/* Narrows the widest name, a column at a time, until the table fits or no name can give. */
static void aligned_shrink(struct table *table) {
    unsigned total = 0;
    for (unsigned i = 0; i < table->columns->len; i++)
        if (column_at(table, i)->spec.heading) total += column_at(table, i)->width + GAP;
    for (; total > table->terminal.width + table->terminal.overflow + GAP; total--) {
        struct column *widest = NULL;
        for (unsigned i = 0; i < table->columns->len; i++) {
            struct column *column = column_at(table, i);
            if (!shortener(column) || column->width <= SHORTEST_NAME) continue;
            if (!widest || column->width > widest->width) widest = column;
        }
        if (!widest) return;
        widest->width--;
    }
}

static void aligned_append_cell(GString *line, const struct column *column, struct cell cell) {
    g_autofree char *shortened = NULL;
    if (cell.width > column->width) {
        shortened = shortener(column)(cell.text, column->width);
        cell = (struct cell){shortened, text_width(shortened)};
    }
    int padding = (int)(column->width - cell.width);
    bool right = column->spec.kind == TABLE_NUMBER || column->spec.kind == TABLE_SHARE;
    g_string_append_printf(line, "%*s%s%*s", right ? padding : 0, "", cell.text,
                           GAP + (right ? 0 : padding), "");
}

/* Writes the notes that follow `rows` rows, from note `next` on. Returns the one after them. */
static unsigned aligned_write_notes(const struct table *table, size_t rows, unsigned next) {
    for (; next < table->notes->len; next++) {
        const struct note *note = &g_array_index(table->notes, struct note, next);
        if (note->rows_before != rows) break;
        g_autofree char *text =
            text_cut(note->text, table->terminal.width + table->terminal.overflow);
        fprintf(table->terminal.out, table->terminal.colour ? "\033[36m%s\033[0m\n" : "%s\n", text);
    }
    return next;
}

static void aligned_write(struct table *table) {
    aligned_shrink(table);
    g_autoptr(GString) line = g_string_new(NULL);
    unsigned next = 0, next_note = 0;
    for (size_t row = 0; row <= table->rows; row++) {
        g_string_truncate(line, 0);
        for (unsigned i = 0; i < table->columns->len; i++) {
            const struct column *column = column_at(table, i);
            if (!column->spec.heading) continue;
            aligned_append_cell(line, column, g_array_index(table->cells, struct cell, next++));
        }
        bool bold = row == 0 && table->terminal.colour;
        fprintf(table->terminal.out, bold ? "\033[1m%s\033[0m\n" : "%s\n", g_strchomp(line->str));
        next_note = aligned_write_notes(table, row, next_note);
    }
}

/* CSV */

static void csv_add(struct table *table, const char *field) {
    if (table->line_begun) fputc(',', table->terminal.out);
    table->line_begun = true;
    fputs(field, table->terminal.out);
}

static bool looks_like_formula(const char *text) {
    text += strspn(text, " ");
    if (*text == '-') return text[1 + strspn(text + 1, ".0123456789")] != '\0';
    return *text && strchr("=+@", *text);
}

static void csv_add_text(struct table *table, const char *printable) {
    g_autoptr(GString) field = g_string_new(printable);
    if (looks_like_formula(printable)) g_string_prepend_c(field, '\'');
    if (strpbrk(printable, "\",;")) {
        g_string_replace(field, "\"", "\"\"", 0);
        g_string_append_c(g_string_prepend_c(field, '"'), '"');
    }
    csv_add(table, field->str);
}

static void csv_end_line(struct table *table) {
    fputc('\n', table->terminal.out);
    table->line_begun = false;
}

/* JSON */

static void json_begin(struct table *table) {
    FILE *out = table->terminal.out;
    fputc('{', out);
    while (table->summary && table->summary->child) {
        cJSON *item = cJSON_DetachItemViaPointer(table->summary, table->summary->child);
        json_write(out, json_text(item->string), false);
        fputc(':', out);
        json_write(out, item, false);
        fputs(",\n", out);
    }
    fputs("\"rows\":[", out);
}

/* A NULL `value` is an empty cell. */
static void json_add(struct table *table, const struct table_column *column, cJSON *value) {
    if (!table->row) table->row = cJSON_CreateObject();
    cJSON *parent = table->row;
    if (column->group) {
        cJSON *last = parent->child ? parent->child->prev : NULL;
        bool open = last && cJSON_IsObject(last) && strcmp(last->string, column->group) == 0;
        parent = open ? last : cJSON_AddObjectToObject(parent, column->group);
        if (!value) return;
    }
    cJSON_AddItemToObjectCS(parent, column->key, value ? value : cJSON_CreateNull());
}

/* All formats */

static void begin(struct table *table) {
    for (unsigned i = 0; i < table->columns->len; i++) {
        struct column *column = column_at(table, i);
        if (table->format == TABLE_TEXT && column->spec.heading)
            aligned_add(table, column, column->spec.heading, text_width(column->spec.heading));
        if (table->format == TABLE_CSV && column->spec.key) csv_add_text(table, column->spec.key);
    }
    if (table->format == TABLE_CSV) csv_end_line(table);
    if (table->format == TABLE_JSON) json_begin(table);
}

/* The next cell's column, or NULL if this format leaves it out. */
static struct column *begin_cell(struct table *table) {
    if (table->rows == 0 && table->next == 0) begin(table);
    struct column *column = column_at(table, table->next);
    return (table->format == TABLE_TEXT ? column->spec.heading : column->spec.key) ? column : NULL;
}

static void end_cell(struct table *table) {
    if (++table->next < table->columns->len) return;
    if (table->format == TABLE_CSV) csv_end_line(table);
    if (table->format == TABLE_JSON) {
        fputs(table->rows ? ",\n" : "\n", table->terminal.out);
        json_write(table->terminal.out, g_steal_pointer(&table->row), false);
    }
    table->next = 0;
    table->rows++;
}

void table_drawing(struct table *table, const char *drawing, unsigned width) {
    struct column *column = begin_cell(table);
    if (column && table->format == TABLE_TEXT) aligned_add(table, column, drawing, width);
    if (column && table->format == TABLE_CSV) csv_add(table, "");
    if (column && table->format == TABLE_JSON) json_add(table, &column->spec, NULL);
    end_cell(table);
}

void table_empty(struct table *table) {
    table_drawing(table, "", 0);
}

void table_string(struct table *table, const char *text) {
    if (!text) {
        table_empty(table);
        return;
    }
    struct column *column = begin_cell(table);
    if (column && table->format == TABLE_JSON) {
        json_add(table, &column->spec, json_text(text));
    } else if (column) {
        g_autofree char *printable = text_printable(text);
        if (table->format == TABLE_TEXT)
            aligned_add(table, column, printable, text_width(printable));
        if (table->format == TABLE_CSV) csv_add_text(table, printable);
    }
    end_cell(table);
}

void table_number(struct table *table, double value) {
    if (!isfinite(value)) {
        table_empty(table);
        return;
    }
    struct column *column = begin_cell(table);
    if (column && table->format == TABLE_TEXT) {
        struct number_text digits = column->spec.kind == TABLE_SHARE
                                        ? text_percent(value)
                                        : text_decimal(value, column->spec.decimals);
        aligned_add(table, column, digits.text, strlen(digits.text));
    }
    if (column && table->format == TABLE_CSV) csv_add(table, text_exact(value).text);
    if (column && table->format == TABLE_JSON) json_add(table, &column->spec, json_number(value));
    end_cell(table);
}

void table_json(struct table *table, cJSON *value) {
    if (table->format != TABLE_JSON) {
        cJSON_Delete(value);
        table_empty(table);
        return;
    }
    json_add(table, &begin_cell(table)->spec, value);
    end_cell(table);
}

void table_note(struct table *table, const char *text) {
    if (table->format != TABLE_TEXT) return;
    struct note note = {table->rows, keep(table, text)};
    g_array_append_val(table->notes, note);
}

void table_finish(struct table *table) {
    if (table->rows == 0) begin(table);
    if (table->format == TABLE_TEXT) aligned_write(table);
    if (table->format == TABLE_JSON) fputs("\n]}\n", table->terminal.out);
    cJSON_Delete(table->summary);
    g_array_free(table->cells, TRUE);
    g_array_free(table->notes, TRUE);
    g_array_free(table->columns, TRUE);
    g_string_chunk_free(table->strings);
    g_free(table);
}
