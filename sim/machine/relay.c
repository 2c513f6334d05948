#include "sim/machine/relay.h"

#include "sim/machine/conveyor.h"

#include <glib.h>
#include <string.h>

enum { BATCH_RECORDS = 256 };

struct batch {
    struct sink *sink;
    unsigned count;
    struct trace_record records[BATCH_RECORDS];
};

struct relay {
    uint64_t room; /* the cycles that may yet be held back */
    struct conveyor *conveyor;
};

static void play(void *records) {
    struct batch *batch = records;
    for (unsigned i = 0; i < batch->count; i++)
        batch->sink->record(batch->sink, 0, &batch->records[i]);
    batch->count = 0;
}

struct relay *relay_create(bool may_use_thread) {
    struct relay *relay = g_new0(struct relay, 1);
    relay->conveyor = conveyor_create(sizeof(struct batch), play, may_use_thread);
    return relay;
}

void relay_destroy(struct relay *relay) {
    if (!relay) return;
    conveyor_destroy(relay->conveyor);
    g_free(relay);
}

void relay_flush(struct relay *relay) {
    conveyor_flush(relay->conveyor);
    relay->room = 0;
}

/* Leaves out the commits that did not happen, which are most of a record. */
static void copy_record(struct trace_record *copy, const struct trace_record *record) {
    const size_t rest = offsetof(struct trace_record, commit) + sizeof record->commit;
    memcpy(copy, record, offsetof(struct trace_record, commit));
    for (unsigned i = 0; i < record->commits; i++) copy->commit[i] = record->commit[i];
    memcpy((char *)copy + rest, (const char *)record + rest, sizeof *record - rest);
}

void relay_record(struct relay *relay, struct sink *sink, const struct trace_record *record) {
    if (record->repeat <= relay->room) {
        relay->room -= record->repeat;
        struct batch *batch = conveyor_open_batch(relay->conveyor);
        batch->sink = sink;
        copy_record(&batch->records[batch->count++], record);
        if (batch->count == BATCH_RECORDS) conveyor_pass_on(relay->conveyor);
        return;
    }
    conveyor_flush(relay->conveyor);
    sink->record(sink, 0, record);
    const uint64_t horizon = sink->horizon(sink, 0);
    relay->room = horizon > 1 ? horizon : 0; /* 1 may mean that a reading is due */
}

uint64_t relay_horizon(struct relay *relay, struct sink *sink) {
    if (relay->room > 0) return relay->room;
    conveyor_flush(relay->conveyor);
    return sink->horizon(sink, 0);
}
