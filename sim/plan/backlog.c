#include "sim/plan/backlog.h"

#include "sim/machine/conveyor.h"

enum { BATCH_ITEMS = 1024 }; /* of each kind */
enum {
    JUMPS_AHEAD = 16
}; /* the other thread's cache has their places, so they are fetched early */

struct count {
    uint64_t pc, times;
    uint32_t bits;
};

/* Each kind keeps its order. That between kinds matters to nobody. */
struct batch {
    struct sink *sink;
    struct sink_thread thread;
    unsigned jump_count, count_count;
    struct sink_jump jumps[BATCH_ITEMS];
    struct count counts[BATCH_ITEMS];
};

struct backlog {
    const struct hardware *hardware;
    const struct emulation *emulation;
    struct conveyor *conveyor;
    struct batch *open;
};

static void play(void *items) {
    struct batch *batch = items;
    struct sink *sink = batch->sink;
    for (unsigned i = 0; i < batch->jump_count; i++)
        sink->emulated_jump(sink, batch->thread, &batch->jumps[i]);
    for (const struct count *count = batch->counts; count < batch->counts + batch->count_count;
         count++)
        sink->emulated_count(sink, batch->thread, count->pc, count->bits, count->times);
    batch->jump_count = batch->count_count = 0;
}

struct backlog *backlog_create(const struct hardware *hardware, const struct emulation *emulation) {
    struct backlog *backlog = g_new(struct backlog, 1);
    struct conveyor *conveyor =
        conveyor_create(sizeof(struct batch), play, hardware_may_use_thread(hardware));
    *backlog = (struct backlog){hardware, emulation, conveyor, conveyor_open_batch(conveyor)};
    return backlog;
}

void backlog_destroy(struct backlog *backlog) {
    conveyor_destroy(backlog->conveyor);
    g_free(backlog);
}

static void label_open_batch(const struct backlog *backlog) {
    backlog->open->sink = backlog->hardware->course.sink;
    backlog->open->thread = (struct sink_thread){0, backlog->emulation->thread};
}

void backlog_flush(struct backlog *backlog) {
    label_open_batch(backlog);
    conveyor_flush(backlog->conveyor);
}

static G_GNUC_NO_INLINE void pass_on(struct backlog *backlog) {
    label_open_batch(backlog);
    if (backlog->open->sink->may_lag)
        conveyor_pass_on(backlog->conveyor);
    else
        conveyor_flush(backlog->conveyor);
    backlog->open = conveyor_open_batch(backlog->conveyor);
}

void backlog_add_jump(struct backlog *backlog, const struct hart_state *hart, uint64_t pc,
                      uint32_t bits) {
    struct batch *batch = backlog->open;
    __builtin_prefetch(&batch->jumps[(batch->jump_count + JUMPS_AHEAD) % BATCH_ITEMS], true);
    batch->jumps[batch->jump_count++] = emulation_jump(hart, pc, bits);
    if (batch->jump_count == BATCH_ITEMS) pass_on(backlog);
}

void backlog_add_count(struct backlog *backlog, uint64_t pc, uint32_t bits, uint64_t times) {
    struct batch *batch = backlog->open;
    batch->counts[batch->count_count++] = (struct count){pc, times, bits};
    if (batch->count_count == BATCH_ITEMS) pass_on(backlog);
}
