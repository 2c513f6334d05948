/* A register machine that counts Collatz steps: indirect jumps, and values passed through memory.
 */
#include "workload.h"

enum opcode { SET, ADD, MULTIPLY, HALVE, PARITY, JUMP, JUMP_IF_ZERO, JUMP_IF_EQUAL, RETURN };
enum { START, N, STEPS, ODD, ONE, THREE, LIMIT, REGISTERS };

struct instruction {
    uint8_t opcode, a, b, c; /* a is the destination or the target */
};

static const struct instruction collatz[] = {
    {SET, ONE, 1, 0},         {SET, THREE, 3, 0},        [2] = {JUMP_IF_EQUAL, 14, START, LIMIT},
    {ADD, START, START, ONE}, {MULTIPLY, N, START, ONE}, [5] = {JUMP_IF_EQUAL, 2, N, ONE},
    {ADD, STEPS, STEPS, ONE}, {PARITY, ODD, N, 0},       {JUMP_IF_ZERO, 12, ODD, 0},
    {MULTIPLY, N, N, THREE},  {ADD, N, N, ONE},          {JUMP, 5, 0, 0},
    [12] = {HALVE, N, N, 0},  {JUMP, 5, 0, 0},           [14] = {RETURN, STEPS, 0, 0},
};

PROFILED uint64_t interpret(const struct instruction *program, uint64_t *r) {
    for (const struct instruction *next = program;;) {
        const struct instruction *now = next++;
        switch (now->opcode) {
        case SET: r[now->a] = now->b; break;
        case ADD: r[now->a] = r[now->b] + r[now->c]; break;
        case MULTIPLY: r[now->a] = r[now->b] * r[now->c]; break;
        case HALVE: r[now->a] = r[now->b] / 2; break;
        case PARITY: r[now->a] = r[now->b] % 2; break;
        case JUMP: next = &program[now->a]; break;
        case JUMP_IF_ZERO: next = r[now->b] == 0 ? &program[now->a] : next; break;
        case JUMP_IF_EQUAL: next = r[now->b] == r[now->c] ? &program[now->a] : next; break;
        case RETURN: return r[now->a];
        }
    }
}

PROFILED uint64_t count_natively(uint64_t limit) {
    uint64_t steps = 0;
    for (uint64_t start = 1; start <= limit; start++)
        for (uint64_t n = start; n != 1; n = n % 2 ? 3 * n + 1 : n / 2) steps++;
    return steps;
}

int main(int argc, char **argv) {
    const long limit =
        argument(argc, argv, 1, (struct parameter){"starting values", 1, 5000, 100000000});
    uint64_t registers[REGISTERS] = {[LIMIT] = limit};
    return verdict(interpret(collatz, registers) == count_natively(limit),
                   "the interpreter agrees with native code");
}
