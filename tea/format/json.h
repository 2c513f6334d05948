/* Helpers around cJSON for text of any bytes. */
#ifndef TEASIM_TEA_FORMAT_JSON_H
#define TEASIM_TEA_FORMAT_JSON_H

#include <cjson/cJSON.h>
#include <stdbool.h>
#include <stdio.h>

/* A string item from any bytes; null from NULL. */
cJSON *json_text(const char *text);
/* An array of those, from a list that ends in NULL. */
cJSON *json_texts(char *const *texts);
/* A number item with 12 digits, or every digit of a whole number; null if it is not finite. */
cJSON *json_number(double value);

/* Adds an empty object to an array, and returns it. */
cJSON *json_append_object(cJSON *array);
void json_add_text(cJSON *object, const char *key, const char *text);
void json_add_number(cJSON *object, const char *key, double value);

/* Writes an item on one line, with no newline, and frees it. With `for_page` it may stand inside
 * a <script> element. */
void json_write(FILE *out, cJSON *item, bool for_page);

/* Writes a whole document, indented, and frees it. */
void json_print(FILE *out, cJSON *document);

#endif
