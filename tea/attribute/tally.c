#include "tea/attribute/tally.h"

#include <glib.h>
#include <string.h>

enum { FIRST_SLOTS = 64, SLOTS_PER_ENTRY = 2 };

/* The slot that holds a key, or the empty one where it belongs. The low half of `high` is added
 * unscrambled, so that the cells of consecutive instructions share the host's cache lines. */
static uint32_t *slot_of(const struct tally *tally, struct tally_key key) {
    const uint64_t hash = scramble((key.high >> 32) * UINT64_C(0x9e3779b97f4a7c15) + key.low);
    const uint64_t step = hash >> 32 | 1;
    for (uint64_t at = hash + key.high;; at += step) {
        uint32_t *slot = &tally->slots[at & (tally->slot_count - 1)];
        if (*slot == 0 || tally_keys_equal(tally_key(tally, *slot - 1), key)) return slot;
    }
}

static void resize(struct tally *tally, uint32_t slot_count) {
    const size_t entry_words = TALLY_KEY_WORDS + tally->values;
    tally->words = g_renew(uint64_t, tally->words, slot_count / SLOTS_PER_ENTRY * entry_words);
    g_free(tally->slots);
    tally->slots = g_new0(uint32_t, slot_count);
    tally->slot_count = slot_count;
    for (uint32_t i = 0; i < tally->count; i++) *slot_of(tally, tally_key(tally, i)) = i + 1;
}

struct tally tally_new(unsigned values) {
    struct tally tally = {.values = values};
    resize(&tally, FIRST_SLOTS);
    return tally;
}

void tally_clear(struct tally *tally) {
    g_free(tally->words);
    g_free(tally->slots);
    *tally = (struct tally){0};
}

bool tally_find(const struct tally *tally, struct tally_key key, uint32_t *entry) {
    const uint32_t slot = *slot_of(tally, key);
    *entry = slot - 1;
    return slot != 0;
}

uint32_t tally_intern(struct tally *tally, struct tally_key key) {
    uint32_t *slot = slot_of(tally, key);
    if (*slot != 0) return *slot - 1;
    const uint32_t entry = tally->count++;
    uint64_t *values = tally_values(tally, entry);
    memcpy(values - TALLY_KEY_WORDS, &key, sizeof key);
    memset(values, 0, tally->values * sizeof *values);
    *slot = entry + 1;
    if (tally->count == tally->slot_count / SLOTS_PER_ENTRY) resize(tally, 2 * tally->slot_count);
    return entry;
}

void tally_rebuild(struct tally *tally,
                   bool (*rekey)(struct tally_key *key, const uint64_t *values,
                                 const void *context),
                   const void *context) {
    struct tally rebuilt = tally_new(tally->values);
    for (uint32_t entry = 0; entry < tally->count; entry++) {
        struct tally_key key = tally_key(tally, entry);
        const uint64_t *values = tally_values(tally, entry);
        if (!rekey(&key, values, context)) continue;
        uint64_t *sums = tally_at(&rebuilt, key);
        for (uint32_t i = 0; i < tally->values; i++) sums[i] += values[i];
    }
    tally_clear(tally);
    *tally = rebuilt;
}
