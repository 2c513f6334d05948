/* The cause of a failure, handed up to the one place that prints it. */
#ifndef TEASIM_BASE_ERROR_H
#define TEASIM_BASE_ERROR_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum error_kind {
    ERROR_FAILED,       /* anything not listed below */
    ERROR_NOT_FOUND,    /* the guest program does not exist */
    ERROR_NOT_RUNNABLE, /* it exists, and is nothing that teasim can run */
};

struct error {
    enum error_kind kind;
    char message[2048]; /* no "teasim: " before it, no newline after it */
};

/* Each fills `error` and returns false, so that a caller can `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool error_set_kind(struct error *error, enum error_kind kind, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts the formatted context and ": " before the message. Returns false. */
bool error_prefix(struct error *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#ifdef __cplusplus
}
#endif

#endif
