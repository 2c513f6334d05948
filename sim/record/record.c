/* The file is a sequence of chunks: a header, and then the next bytes of the track that it names.
 */
#include "sim/record/record.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>

enum { WINDOW_BYTES = 4096, FIRST_OWN_DESCRIPTOR = 3 };

struct chunk_header {
    uint32_t kind, thread;
    uint64_t address, size;
};

struct chunk {
    uint64_t start, end; /* in the track */
    uint64_t position;   /* in the file */
};

struct track {
    struct track_name name; /* first, so that a name finds its track */
    struct record *record;
    GByteArray *unflushed; /* or NULL */
    GArray *chunks;        /* or NULL */
    uint64_t size;         /* of those chunks */
    uint8_t *window;       /* the bytes that were read last; or NULL */
    uint64_t window_start, window_end;
};

struct record {
    int file;
    GHashTable *tracks;
    GPtrArray *unflushed; /* tracks */
    size_t unflushed_bytes;
    uint64_t written, indexed; /* how far in the file */
    int failure;               /* the errno of the first write that failed, or 0 */
};

static guint hash_name(const void *pointer) {
    const struct track_name *name = pointer;
    return (guint)name->address + 31 * (name->thread + 31 * name->kind);
}

static gboolean same_name(const void *left, const void *right) {
    const struct track_name *a = left, *b = right;
    return a->kind == b->kind && a->thread == b->thread && a->address == b->address;
}

static void free_track(void *pointer) {
    struct track *track = pointer;
    g_clear_pointer(&track->unflushed, g_byte_array_unref);
    g_clear_pointer(&track->chunks, g_array_unref);
    g_free(track->window);
    g_free(track);
}

/* It must not take the number of a standard stream that teasim was started without. */
static int open_nameless_file(void) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "teasim-record-XXXXXX", NULL);
    const int first = g_mkstemp(path);
    if (first < 0) return -1;
    unlink(path);
    const int file = fcntl(first, F_DUPFD_CLOEXEC, FIRST_OWN_DESCRIPTOR);
    close(first);
    return file;
}

int record_open_scratch(struct error *error) {
    const int file = open_nameless_file();
    if (file < 0)
        error_set(error, "a replay needs a temporary file, and %s takes none: %s; see %s",
                  g_get_tmp_dir(), strerror(errno), errno == EMFILE ? "ulimit -n" : "TMPDIR");
    return file;
}

struct record *record_create(struct error *error) {
    const int file = record_open_scratch(error);
    if (file < 0) return NULL;
    struct record *record = g_new(struct record, 1);
    *record =
        (struct record){.file = file,
                        .tracks = g_hash_table_new_full(hash_name, same_name, free_track, NULL),
                        .unflushed = g_ptr_array_new()};
    return record;
}

void record_destroy(struct record *record) {
    if (!record) return;
    close(record->file);
    g_hash_table_unref(record->tracks);
    g_ptr_array_unref(record->unflushed);
    g_free(record);
}

struct track *record_track(struct record *record, struct track_name name) {
    struct track *track = g_hash_table_lookup(record->tracks, &name);
    if (track) return track;
    track = g_new(struct track, 1);
    *track = (struct track){.name = name, .record = record};
    g_hash_table_add(record->tracks, track);
    return track;
}

/* Writing */

static void write_out(struct record *record, const uint8_t *data, size_t size) {
    for (size_t done = 0; done < size && !record->failure;) {
        const ssize_t count =
            pwrite(record->file, data + done, size - done, (off_t)record->written);
        if (count < 0 && errno != EINTR) record->failure = errno;
        if (count < 0) continue;
        done += (size_t)count;
        record->written += (uint64_t)count;
    }
}

static void write_chunk(struct track *track, const void *data, size_t size) {
    const struct track_name *name = &track->name;
    const struct chunk_header header = {name->kind, name->thread, name->address, size};
    write_out(track->record, (const uint8_t *)&header, sizeof header);
    write_out(track->record, data, size);
}

static void write_unflushed(struct record *record) {
    for (guint i = 0; i < record->unflushed->len; i++) {
        struct track *track = record->unflushed->pdata[i];
        write_chunk(track, track->unflushed->data, track->unflushed->len);
        g_clear_pointer(&track->unflushed, g_byte_array_unref);
    }
    g_ptr_array_set_size(record->unflushed, 0);
    record->unflushed_bytes = 0;
}

void track_append(struct track *track, const void *data, size_t size) {
    struct record *record = track->record;
    for (size_t done = 0, part; done < size; done += part) {
        part = MIN(size - done, RECORD_BUFFER_BYTES - record->unflushed_bytes);
        if (!track->unflushed) {
            track->unflushed = g_byte_array_new();
            g_ptr_array_add(record->unflushed, track);
        }
        g_byte_array_append(track->unflushed, (const uint8_t *)data + done, (guint)part);
        record->unflushed_bytes += part;
        if (record->unflushed_bytes == RECORD_BUFFER_BYTES) write_unflushed(record);
    }
}

bool record_flush(struct record *record, struct error *error) {
    write_unflushed(record);
    return !record->failure ||
           error_set(error, "the record for replays cannot be written in %s: %s", g_get_tmp_dir(),
                     strerror(record->failure));
}

uint64_t record_length(const struct record *record) {
    return record->written;
}

/* Reading */

bool record_catch_up(struct record *record, struct error *error) {
    return record_catch_up_to(record, UINT64_MAX, error);
}

bool record_catch_up_to(struct record *record, uint64_t length, struct error *error) {
    struct chunk_header header;
    ssize_t count = 0;
    while (record->indexed < length && (count = pread(record->file, &header, sizeof header,
                                                      (off_t)record->indexed)) == sizeof header) {
        struct track *track =
            record_track(record, (struct track_name){header.kind, header.thread, header.address});
        const struct chunk chunk = {track->size, track->size + header.size,
                                    record->indexed + sizeof header};
        if (!track->chunks) track->chunks = g_array_new(false, false, sizeof chunk);
        g_array_append_val(track->chunks, chunk);
        track->size = chunk.end;
        record->indexed = chunk.position + header.size;
    }
    return count == 0 || record->indexed == length ||
           error_set(error, "the record for replays cannot be read: %s",
                     count < 0 ? strerror(errno) : "it is cut short");
}

uint64_t track_size(const struct track *track) {
    return track->size;
}

static const struct chunk *chunk_around(const struct track *track, uint64_t offset) {
    const struct chunk *chunks = &g_array_index(track->chunks, struct chunk, 0);
    guint low = 0;
    for (guint high = track->chunks->len - 1; low < high;) {
        const guint middle = (low + high) / 2;
        if (chunks[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return &chunks[low];
}

static bool move_window(struct track *track, uint64_t offset) {
    const struct chunk *chunk = chunk_around(track, offset);
    const uint64_t within = (offset - chunk->start) / WINDOW_BYTES * WINDOW_BYTES;
    const size_t size = MIN(WINDOW_BYTES, chunk->end - chunk->start - within);
    track->window = g_realloc(track->window, size);
    track->window_start = track->window_end = chunk->start + within;
    if (pread(track->record->file, track->window, size, (off_t)(chunk->position + within)) !=
        (ssize_t)size)
        return false;
    track->window_end += size;
    return true;
}

bool track_read(struct track *track, uint64_t offset, void *data, size_t size) {
    if (offset + size > track->size) return false;
    for (size_t done = 0, part; done < size; done += part) {
        const uint64_t at = offset + done;
        if ((at < track->window_start || at >= track->window_end) && !move_window(track, at))
            return false;
        part = MIN(size - done, track->window_end - at);
        memcpy((uint8_t *)data + done, track->window + (at - track->window_start), part);
    }
    return true;
}
