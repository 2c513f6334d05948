#include "base/error.h"

#include <glib.h>
#include <stdarg.h>

static void fill(struct error *error, enum error_kind kind, const char *format, va_list arguments) {
    error->kind = kind;
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
}

bool error_set(struct error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, ERROR_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

bool error_set_kind(struct error *error, enum error_kind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, kind, format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(struct error *error, const char *format, ...) {
    const struct error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    fill(error, cause.kind, format, arguments);
    va_end(arguments);
    g_strlcat(error->message, ": ", sizeof error->message);
    g_strlcat(error->message, cause.message, sizeof error->message);
    return false;
}
