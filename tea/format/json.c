#include "tea/format/json.h"

#include "tea/format/text.h"

#include <glib.h>
#include <math.h>
#include <string.h>

cJSON *json_text(const char *text) {
    if (!text) return cJSON_CreateNull();
    g_autofree char *valid = text_utf8(text);
    return cJSON_CreateString(valid);
}

cJSON *json_texts(char *const *texts) {
    cJSON *array = cJSON_CreateArray();
    for (; *texts; texts++) cJSON_AddItemToArray(array, json_text(*texts));
    return array;
}

cJSON *json_number(double value) {
    return isfinite(value) ? cJSON_CreateRaw(text_exact(value).text) : cJSON_CreateNull();
}

cJSON *json_append_object(cJSON *array) {
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}

void json_add_text(cJSON *object, const char *key, const char *text) {
    cJSON_AddItemToObject(object, key, json_text(text));
}

void json_add_number(cJSON *object, const char *key, double value) {
    cJSON_AddItemToObject(object, key, json_number(value));
}

/* cJSON leaves DEL and the C1 controls as they are, and some terminals obey those. */
static void write_escaped(FILE *out, const char *json, bool for_page) {
    while (*json) {
        size_t plain = strcspn(json, for_page ? "\x7f\xc2<" : "\x7f\xc2");
        fwrite(json, 1, plain, out);
        json += plain;
        if (!*json) break;
        fprintf(out, "\\u%04x", g_utf8_get_char(json));
        json = g_utf8_next_char(json);
    }
}

void json_write(FILE *out, cJSON *item, bool for_page) {
    char *json = cJSON_PrintUnformatted(item);
    write_escaped(out, json, for_page);
    cJSON_free(json);
    cJSON_Delete(item);
}

void json_print(FILE *out, cJSON *document) {
    char *json = cJSON_Print(document);
    write_escaped(out, json, false);
    fputc('\n', out);
    cJSON_free(json);
    cJSON_Delete(document);
}
