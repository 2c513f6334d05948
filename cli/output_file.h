/* The files of text that commands write. */
#ifndef TEASIM_CLI_OUTPUT_FILE_H
#define TEASIM_CLI_OUTPUT_FILE_H

#include "base/error.h"

#include <stdio.h>

/* It must stay where it is while it is open. */
struct output_file {
    FILE *out;
    const char *path;
    char *bytes;
    size_t size;
};

/* Either may be NULL, or name a file that does not exist yet. */
bool name_one_file(const char *a, const char *b);

/* Whether `path` could be written now. It leaves nothing behind. */
bool output_file_check(const char *path, struct error *error);

/* "-" is stdout. Anything else is written on closing: a regular file whole or not at all. */
bool output_file_open(struct output_file *file, const char *path, struct error *error);
bool output_file_close(struct output_file *file, struct error *error);

#endif
