/* Drives the uncore with toy caches that increment counters, one to a line, at random. */
#include "sim/settings/settings.h"
#include "sim/uncore/clint.h"
#include "sim/uncore/uncore.h"

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

enum { CORES = 4, LINES = 6, BASE = 0x10000000, CYCLES = 100000, PATIENCE = 5000 };

struct copy {
    bool present, exclusive, dirty, requested;
    uint64_t value, requested_at;
};

struct cache {
    struct copy lines[LINES];        /* a line's number is also the tag of its requests */
    struct core_release releases[2]; /* on their way out */
    unsigned increments;
};

struct system {
    struct memory *memory;
    struct backing backing;
    struct clint clint;
    struct uncore *uncore;
    struct cache caches[CORES];
    uint64_t truth[LINES];
    uint64_t now;
    GRand *random;
};

static uint64_t address_of(unsigned line) {
    return BASE + line * CORE_LINE_BYTES;
}

static void open_system(struct system *system, uint64_t chaos) {
    const struct settings settings = settings_default();
    struct error error;
    *system = (struct system){.memory = memory_create(1 << 20, &error),
                              .random = g_rand_new_with_seed(chaos)};
    assert_true(backing_open(&system->backing, &settings.hierarchy, system->memory, &error));
    system->uncore = uncore_create(&(struct uncore_options){.cores = CORES,
                                                            .probe_latency = settings.probe_latency,
                                                            .hold_cycles = settings.hold_cycles,
                                                            .chaos = chaos,
                                                            .backing = &system->backing,
                                                            .clint = &system->clint});
}

static void close_system(struct system *system) {
    uncore_destroy(system->uncore);
    backing_close(&system->backing);
    memory_destroy(system->memory);
    g_rand_free(system->random);
}

static struct core_release give_up(struct copy *copy, unsigned line, bool keep) {
    struct core_release release = {
        .valid = copy->dirty, .dirty = copy->dirty, .address = address_of(line)};
    memcpy(release.data, &copy->value, sizeof copy->value);
    copy->present &= keep;
    copy->exclusive = copy->dirty = false;
    return release;
}

/* A reply pushes out the next line. */
static struct core_release take_message(struct cache *cache, const struct core_message *message) {
    if (message->kind != CORE_REPLY) {
        const unsigned line = (message->address - BASE) / CORE_LINE_BYTES;
        struct core_release answer =
            give_up(&cache->lines[line], line, message->kind == CORE_PROBE_SHARE);
        answer.valid = answer.answers_probe = true;
        return answer;
    }
    struct copy *copy = &cache->lines[message->tag];
    *copy = (struct copy){.present = true, .exclusive = message->exclusive};
    memcpy(&copy->value, message->data, sizeof copy->value);
    const unsigned victim = (message->tag + 1) % LINES;
    return give_up(&cache->lines[victim], victim, false);
}

static void access_a_line(struct system *system, unsigned core) {
    struct cache *cache = &system->caches[core];
    const unsigned line = g_rand_int_range(system->random, 0, LINES);
    const bool write = g_rand_boolean(system->random);
    struct copy *copy = &cache->lines[line];
    if (copy->present) assert_int_equal(copy->value, system->truth[line]);
    if (copy->requested) {
        assert_in_range(system->now - copy->requested_at, 0, PATIENCE);
    } else if (write && copy->exclusive) {
        system->truth[line] = ++copy->value;
        copy->dirty = true;
        cache->increments++;
    } else if ((write || !copy->present) && !cache->releases[0].valid &&
               !cache->releases[1].valid) {
        const struct core_request request = {.valid = true,
                                             .kind = write ? CORE_READ_EXCLUSIVE : CORE_READ_SHARED,
                                             .tag = line,
                                             .address = address_of(line)};
        assert_true(uncore_request(system->uncore, core, &request, system->now));
        copy->requested = true;
        copy->requested_at = system->now;
    }
}

static void run_cycle(struct system *system) {
    for (unsigned core = 0; core < CORES; core++) {
        struct cache *cache = &system->caches[core];
        if (cache->releases[0].valid)
            assert_true(uncore_release(system->uncore, core, &cache->releases[0], system->now));
        cache->releases[0] = cache->releases[1];
        cache->releases[1].valid = false;
        access_a_line(system, core);
        const struct core_message *message = uncore_due(system->uncore)[core] <= system->now
                                                 ? uncore_deliver(system->uncore, core, system->now)
                                                 : NULL;
        if (message) cache->releases[1] = take_message(cache, message);
    }
    system->now++;
}

static void access_as_host(struct system *system) {
    const unsigned line = g_rand_int_range(system->random, 0, LINES);
    const bool write = g_rand_boolean(system->random);
    uncore_recall(system->uncore, address_of(line), sizeof(uint64_t), write, system->now);
    while (uncore_recall_awaits(system->uncore)) run_cycle(system);
    uncore_end_recall(system->uncore);

    uint64_t value = 0;
    memory_read(system->memory, address_of(line), &value, sizeof value);
    assert_int_equal(value, system->truth[line]);
    system->truth[line] += write;
    memory_write(system->memory, address_of(line), &system->truth[line], sizeof value);
}

static void no_copy_is_ever_stale_and_every_core_progresses(void **state G_GNUC_UNUSED) {
    for (uint64_t chaos = 0; chaos < 4; chaos++) {
        struct system system;
        open_system(&system, chaos);
        while (system.now < CYCLES) {
            run_cycle(&system);
            if (g_rand_int_range(system.random, 0, 300) == 0) access_as_host(&system);
        }
        for (unsigned core = 0; core < CORES; core++)
            assert_true(system.caches[core].increments > CYCLES / 200);
        close_system(&system);
    }
}

static const struct core_message *await_message(struct system *system, unsigned core) {
    for (const uint64_t end = system->now + PATIENCE; system->now < end; system->now++)
        for (unsigned other = 0; other < CORES; other++) {
            const struct core_message *message = uncore_deliver(system->uncore, other, system->now);
            if (message && other == core) return message;
        }
    fail_msg("no message came");
    return NULL;
}

static void a_core_that_wrote_a_line_back_still_hears_of_its_loss(void **state G_GNUC_UNUSED) {
    struct system system;
    open_system(&system, 0);
    const struct core_request request = {true, CORE_READ_EXCLUSIVE, .address = BASE};
    assert_true(uncore_request(system.uncore, 0, &request, 0));
    assert_true(await_message(&system, 0)->exclusive);
    const struct core_release eviction = {.valid = true, .dirty = true, .address = BASE};
    assert_true(uncore_release(system.uncore, 0, &eviction, system.now));
    assert_true(uncore_request(system.uncore, 1, &request, system.now));
    assert_int_equal(await_message(&system, 0)->kind, CORE_PROBE_INVALIDATE);
    close_system(&system);
}

static void broken_rules_are_refused(void **state G_GNUC_UNUSED) {
    struct system system;
    open_system(&system, 0);
    const struct core_request request = {true, CORE_READ_SHARED, .address = BASE};
    assert_true(uncore_request(system.uncore, 0, &request, 0));
    assert_false(uncore_request(system.uncore, 0, &request, 1));
    assert_false(uncore_release(system.uncore, 1,
                                &(struct core_release){.dirty = true, .address = BASE}, 2));
    assert_false(uncore_release(system.uncore, 1,
                                &(struct core_release){.answers_probe = true, .address = BASE}, 3));
    close_system(&system);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_copy_is_ever_stale_and_every_core_progresses),
        cmocka_unit_test(a_core_that_wrote_a_line_back_still_hears_of_its_loss),
        cmocka_unit_test(broken_rules_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
