/* Game-tree search with a transposition table: recursion, and branches that cut it short.
 *
 * In Kayles a move knocks down one pin of a row, or two that are adjacent; the last to move wins.
 */
#include "workload.h"

enum { PINS = 20, TABLE_BITS = 14 };

/* An entry is a position, shifted left, with whether the player to move wins. */
PROFILED bool wins(uint32_t *table, uint32_t pins) {
    if (!pins) return false;
    while (pins % 2 == 0) pins /= 2;
    uint32_t *entry = &table[pins * 2654435761u >> (32 - TABLE_BITS)];
    if (*entry >> 1 == pins) return *entry & 1;

    bool won = false;
    for (uint32_t left = pins; left && !won; left &= left - 1) {
        const uint32_t one = left & -left, two = 3 * one;
        won = ((pins & two) == two && !wins(table, pins ^ two)) || !wins(table, pins ^ one);
    }
    *entry = pins << 1 | won;
    return won;
}

/* The Sprague-Grundy value of each unbroken row. */
static void evaluate_rows(uint8_t value[PINS + 1]) {
    for (int length = 0; length <= PINS; length++) {
        uint32_t reachable = 0;
        for (int taken = 1; taken <= 2; taken++)
            for (int left = 0; left + taken <= length; left++)
                reachable |= 1u << (value[left] ^ value[length - taken - left]);
        value[length] = __builtin_ctz(~reachable);
    }
}

static bool wins_in_theory(const uint8_t *value, uint32_t pins) {
    int sum = 0;
    for (int length; pins; pins >>= length + 1) {
        length = __builtin_ctz(~pins);
        sum ^= value[length];
    }
    return sum != 0;
}

int main(int argc, char **argv) {
    const long games = argument(argc, argv, 1, (struct parameter){"games", 1, 30, 100000000});
    uint32_t *table = allocate(1 << TABLE_BITS, sizeof *table);
    uint8_t value[PINS + 1];
    evaluate_rows(value);

    uint64_t seed = 1;
    bool agree = true;
    for (long game = 0; game < games; game++) {
        const uint32_t pins = random_below(&seed, 1 << PINS);
        agree &= wins(table, pins) == wins_in_theory(value, pins);
    }
    return verdict(agree, "the search agrees with the theory of the game");
}
