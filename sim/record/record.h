/* What a first execution writes down so that a replay can follow it: any number of tracks, each a
 * stream of bytes, in one temporary file that has no name.
 *
 * One process appends. Any process forked from it may read what that one has flushed, before the
 * fork or after it. The writer holds at most RECORD_BUFFER_BYTES in memory. A reader holds a page
 * for each track that it reads, and 24 bytes for each track that each flush wrote to. */
#ifndef TEASIM_SIM_RECORD_RECORD_H
#define TEASIM_SIM_RECORD_RECORD_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

enum { RECORD_BUFFER_BYTES = 4 << 20 };

enum track_kind {
    TRACK_HOST_ANSWERS,
    TRACK_HOST_WRITES,
    TRACK_ENDING,
    TRACK_STOPS,
    TRACK_CLOCK_READS,
    TRACK_DIRECTIONS,
    TRACK_TARGETS,
    TRACK_MISPREDICTED,
    TRACK_DEPENDENCES,
};

struct track_name {
    enum track_kind kind;
    unsigned thread; /* this and `address` are 0 where the kind has no use for them */
    uint64_t address;
};

struct record;
struct track;

/* A file in $TMPDIR that has no name, as a record's. Returns -1 and fills `error` on failure. */
int record_open_scratch(struct error *error);

/* Returns NULL and fills `error` if no file can be made in $TMPDIR. */
struct record *record_create(struct error *error);
void record_destroy(struct record *record); /* accepts NULL */

/* A track is empty until it is appended to, and lives as long as the record. */
struct track *record_track(struct record *record, struct track_name name);

/* Writing. A failure to write shows in the next flush. */
void track_append(struct track *track, const void *data, size_t size);
bool record_flush(struct record *record, struct error *error);
uint64_t record_length(const struct record *record); /* as far as it is flushed */

/* Reading. The first makes readable all that has been flushed so far; the second, only what had
 * been when the record had that length. */
bool record_catch_up(struct record *record, struct error *error);
bool record_catch_up_to(struct record *record, uint64_t length, struct error *error);
uint64_t track_size(const struct track *track);

/* Returns false if the track ends before `offset + size`. */
bool track_read(struct track *track, uint64_t offset, void *data, size_t size);

/* Reads a track from its start to its end. */
struct track_cursor {
    struct track *track;
    uint64_t offset;
};

static inline bool track_next(struct track_cursor *cursor, void *data, size_t size) {
    if (!track_read(cursor->track, cursor->offset, data, size)) return false;
    cursor->offset += size;
    return true;
}

#endif
