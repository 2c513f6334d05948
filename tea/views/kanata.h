/* Writes one core's pipeline as a Kanata 0004 log, which the Konata viewer opens. */
#ifndef TEASIM_TEA_VIEWS_KANATA_H
#define TEASIM_TEA_VIEWS_KANATA_H

#include "base/error.h"
#include "tea/trace.h"

struct kanata;

/* The log holds the instructions dispatched in cycles `from` to `to` - 1. Returns NULL and fills
 * `error` if `path` cannot be written. */
struct kanata *kanata_open(const char *path, uint64_t from, uint64_t to, struct error *error);

/* Takes every record of the core, in order and also before the window, so that it knows what the
 * ROB holds. `cycle` is the record's first, as the window counts; `time` is the core's `time` CSR
 * then. Returns false once it needs no more records. */
bool kanata_record(struct kanata *kanata, uint64_t cycle, uint64_t time,
                   const struct trace_record *record, const struct trace_pipeline *pipeline);

/* Finishes the file and frees the writer, whether or not it fails. */
bool kanata_close(struct kanata *kanata, struct error *error);

#endif
