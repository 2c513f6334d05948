/* LZ77 with hash chains, on made-up prose: byte loops and branches that depend on the data. */
#include "workload.h"

enum { WINDOW = 1 << 15, HASH_BITS = 13, SHORTEST = 4, LONGEST = 127, TRIES = 16, WORDS = 1024 };
enum { MATCH = 0x80 }; /* a token is an ASCII byte, or MATCH | length and two bytes of distance */

struct dictionary {
    uint32_t latest[1 << HASH_BITS]; /* positions plus 1 */
    uint32_t earlier[WINDOW];
};

struct match {
    uint32_t length, distance;
};

/* A word is the letters that its number seeds; low numbers are far commoner. */
PROFILED void write_prose(uint8_t *text, size_t size) {
    uint64_t seed = 1;
    for (size_t at = 0; at < size;) {
        uint64_t word =
            random_below(&seed, 1 + random_below(&seed, 1 + random_below(&seed, WORDS)));
        for (uint32_t left = 2 + random_below(&word, 7); left > 0 && at < size; left--)
            text[at++] = "eeettaaooiinnshrdlcumwfg"[random_below(&word, 24)];
        if (at < size) text[at++] = ' ';
    }
}

static void remember(struct dictionary *dictionary, const uint8_t *text, uint32_t at) {
    uint32_t start;
    memcpy(&start, &text[at], sizeof start);
    uint32_t *latest = &dictionary->latest[start * 2654435761u >> (32 - HASH_BITS)];
    dictionary->earlier[at % WINDOW] = *latest;
    *latest = at + 1;
}

PROFILED struct match longest_match(const struct dictionary *dictionary, const uint8_t *text,
                                    uint32_t at) {
    struct match best = {0, 0};
    uint32_t link = dictionary->earlier[at % WINDOW];
    for (int tries = 0; tries < TRIES && link && at - (link - 1) < WINDOW; tries++) {
        const uint32_t from = link - 1;
        uint32_t length = 0;
        while (length < LONGEST && text[from + length] == text[at + length]) length++;
        if (length > best.length) best = (struct match){length, at - from};
        link = dictionary->earlier[from % WINDOW];
    }
    return best;
}

/* `text` has no zero within `size`, and SHORTEST zeros after it. Returns the packed size. */
PROFILED size_t compress(const uint8_t *text, size_t size, uint8_t *packed) {
    struct dictionary *dictionary = allocate(1, sizeof *dictionary);
    uint8_t *out = packed;
    for (uint32_t at = 0; at < size;) {
        remember(dictionary, text, at);
        const struct match match = longest_match(dictionary, text, at);
        if (match.length < SHORTEST) {
            *out++ = text[at++];
            continue;
        }
        *out++ = MATCH | match.length;
        *out++ = match.distance >> 8;
        *out++ = match.distance;
        for (uint32_t i = 1; i < match.length; i++) remember(dictionary, text, at + i);
        at += match.length;
    }
    return out - packed;
}

PROFILED void expand(const uint8_t *packed, size_t size, uint8_t *text) {
    for (const uint8_t *end = packed + size; packed < end;) {
        const uint8_t token = *packed++;
        if (token < MATCH) {
            *text++ = token;
            continue;
        }
        const uint8_t *from = text - (packed[0] << 8 | packed[1]);
        packed += 2;
        for (int left = token - MATCH; left > 0; left--) *text++ = *from++;
    }
}

int main(int argc, char **argv) {
    const size_t size = 1024 * argument(argc, argv, 1, (struct parameter){"KiB", 1, 128, 1000000});
    uint8_t *text = allocate(size + SHORTEST, 1), *packed = allocate(size, 1);
    uint8_t *again = allocate(size, 1);
    write_prose(text, size);
    const size_t packed_size = compress(text, size, packed);
    expand(packed, packed_size, again);
    return verdict(packed_size < size && !memcmp(text, again, size),
                   "the text shrinks, and comes back whole");
}
