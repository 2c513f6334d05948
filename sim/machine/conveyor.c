#include "sim/machine/conveyor.h"

#include "sim/machine/host_thread.h"

#include <glib.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    BATCHES = 16,
    ALARM_BATCHES = 4,     /* between two calls for the helper, which take microseconds each */
    STACK_BYTES = 8 << 20, /* as a program's first thread, since a sink reads debug information */
};

enum helper { HELPER_NONE, HELPER_WANTED, HELPER_RUNNING };

struct conveyor {
    batch_player *play;
    void *batches[BATCHES];
    enum helper helper;
    pthread_t thread;
    pid_t owner; /* the process in which those two hold */

    /* The batches from `played` up to `filled` wait, and the next is open. */
    _Alignas(HOST_LINE_BYTES) atomic_uint filled, played;
    pthread_mutex_t playing;
    sem_t alarm;
    atomic_bool dismissed;
};

struct conveyor *conveyor_create(size_t batch_bytes, batch_player *play, bool may_use_thread) {
    struct conveyor *conveyor = g_aligned_alloc0(1, sizeof *conveyor, _Alignof(struct conveyor));
    conveyor->play = play;
    for (unsigned i = 0; i < BATCHES; i++) conveyor->batches[i] = g_malloc0(batch_bytes);
    conveyor->helper = may_use_thread ? HELPER_WANTED : HELPER_NONE;
    conveyor->owner = getpid();
    pthread_mutex_init(&conveyor->playing, NULL);
    sem_init(&conveyor->alarm, false, 0);
    return conveyor;
}

void conveyor_destroy(struct conveyor *conveyor) {
    if (!conveyor) return;
    if (conveyor->helper == HELPER_RUNNING && conveyor->owner == getpid()) {
        conveyor->dismissed = true;
        sem_post(&conveyor->alarm);
        pthread_join(conveyor->thread, NULL);
    }
    sem_destroy(&conveyor->alarm);
    pthread_mutex_destroy(&conveyor->playing);
    for (unsigned i = 0; i < BATCHES; i++) g_free(conveyor->batches[i]);
    g_aligned_free(conveyor);
}

void *conveyor_open_batch(const struct conveyor *conveyor) {
    return conveyor->batches[conveyor->filled % BATCHES];
}

/* Plays the oldest batches, until no more than `most` wait. */
static void play_down_to(struct conveyor *conveyor, unsigned most) {
    while (conveyor->filled - conveyor->played > most) {
        pthread_mutex_lock(&conveyor->playing);
        if (conveyor->filled - conveyor->played > most) {
            conveyor->play(conveyor->batches[conveyor->played % BATCHES]);
            conveyor->played++;
        }
        pthread_mutex_unlock(&conveyor->playing);
    }
}

static void *help(void *argument) {
    struct conveyor *conveyor = argument;
    while (!conveyor->dismissed) {
        sem_wait(&conveyor->alarm);
        play_down_to(conveyor, 0);
    }
    return NULL;
}

void conveyor_flush(struct conveyor *conveyor) {
    play_down_to(conveyor, 0);
    conveyor->play(conveyor_open_batch(conveyor));
}

void conveyor_pass_on(struct conveyor *conveyor) {
    if (conveyor->owner != getpid()) conveyor->helper = HELPER_NONE;
    if (conveyor->helper == HELPER_WANTED) {
        const bool started = host_thread_start(&conveyor->thread, STACK_BYTES, help, conveyor);
        conveyor->helper = started ? HELPER_RUNNING : HELPER_NONE;
    }
    if (conveyor->helper == HELPER_NONE) {
        conveyor_flush(conveyor);
        return;
    }
    if (++conveyor->filled % ALARM_BATCHES == 0) sem_post(&conveyor->alarm);
    play_down_to(conveyor, BATCHES - 1);
}
