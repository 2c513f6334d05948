/* The RC4 key stream, unrolled over its whole table. Loads at fixed addresses run ahead of stores
 * at computed ones, and now and then they meet: memory-order violations. */
#include "workload.h"

enum { TABLE = 256 };

struct cipher {
    uint8_t table[TABLE], j;
};

static struct cipher cipher_from(const char *key) {
    struct cipher cipher = {.j = 0};
    for (int i = 0; i < TABLE; i++) cipher.table[i] = i;
    uint8_t j = 0;
    for (size_t i = 0, length = strlen(key); i < TABLE; i++) {
        const uint8_t moved = cipher.table[i];
        j += moved + key[i % length];
        cipher.table[i] = cipher.table[j];
        cipher.table[j] = moved;
    }
    return cipher;
}

PROFILED void apply(struct cipher *restrict cipher, uint8_t *restrict block) {
    uint8_t *table = cipher->table, j = cipher->j;
#pragma GCC unroll 256
    for (int at = 0; at < TABLE; at++) {
        const uint8_t i = at + 1, a = table[i];
        j += a;
        const uint8_t b = table[j];
        table[i] = b;
        table[j] = a;
        block[at] ^= table[(uint8_t)(a + b)];
    }
    cipher->j = j;
}

int main(int argc, char **argv) {
    const long blocks = argument(argc, argv, 1, (struct parameter){"blocks", 1, 6000, 100000000});
    static const char plain[TABLE] = "Plaintext";
    uint8_t block[TABLE];
    memcpy(block, plain, TABLE);

    bool known = true;
    for (int pass = 0; pass < 2; pass++) {
        struct cipher cipher = cipher_from("Key");
        apply(&cipher, block);
        if (pass == 0) known = !memcmp(block, "\xbb\xf3\x16\xe8\xd9\x40\xaf\x0a\xd3", 9);
        for (long i = 1; i < blocks; i++) apply(&cipher, block);
    }
    return verdict(known && !memcmp(block, plain, TABLE),
                   "the stream starts as published, and twice over cancels");
}
