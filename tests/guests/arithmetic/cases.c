/* Executes arithmetic instructions on whatever runs this program.
 *
 *     cases float|integer SEED COUNT    writes random cases, with their answers, to stdout
 *     cases replay                      executes the cases on stdin and compares the answers */
#include "../../arithmetic/case.h"
#include "operands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    MAX_OPERATIONS = 512,
    BATCH = 1024,
    RETURN = 0x00008067,
    MOVE_RESULT = 0xe2050553, /* fmv.x.d a0, fa0 */
    DYNAMIC = 7,
    RS2 = 11,
};

enum operand_type { SINGLE, DOUBLE, INTEGER };

/* An instruction that takes register 10, 11 and 12 of either file, and leaves its result in a0. */
struct operation {
    uint32_t code[3];
    uint8_t unit, source;
};

struct operations {
    unsigned count, first_integer;
    struct operation list[MAX_OPERATIONS];
};

static uint32_t encode(unsigned opcode, unsigned funct7, unsigned rs2, unsigned funct3) {
    return funct7 << 25 | rs2 << 20 | 10 << 15 | funct3 << 12 | 10 << 7 | opcode;
}

static void add(struct operations *all, uint32_t insn, enum unit unit, enum operand_type source,
                enum operand_type result) {
    all->list[all->count++] =
        (struct operation){{insn, result == INTEGER ? RETURN : MOVE_RESULT, RETURN}, unit, source};
}

static void add_rounding(struct operations *all, enum operand_type type, unsigned rm) {
    for (unsigned opcode = 0x43; opcode <= 0x4f; opcode += 4)
        add(all, encode(opcode, 12 << 2 | type, RS2, rm), UNIT_FPU_PIPE, type, type);
    for (unsigned add_sub_mul = 0; add_sub_mul <= 8; add_sub_mul += 4)
        add(all, encode(0x53, add_sub_mul | type, RS2, rm), UNIT_FPU_PIPE, type, type);
    add(all, encode(0x53, 0x0c | type, RS2, rm), UNIT_FP_DIVIDER, type, type);
    add(all, encode(0x53, 0x2c | type, 0, rm), UNIT_FP_DIVIDER, type, type);
    add(all, encode(0x53, 0x20 | type, !type, rm), UNIT_FPU_PIPE, !type, type);
    for (unsigned integer = 0; integer < 4; integer++) {
        add(all, encode(0x53, 0x60 | type, integer, rm), UNIT_FPU_PIPE, type, INTEGER);
        add(all, encode(0x53, 0x68 | type, integer, rm), UNIT_FPU_PIPE, INTEGER, type);
    }
}

static void add_exact(struct operations *all, enum operand_type type) {
    for (unsigned variant = 0; variant < 3; variant++) {
        add(all, encode(0x53, 0x10 | type, RS2, variant), UNIT_FPU_PIPE, type, type);
        add(all, encode(0x53, 0x50 | type, RS2, variant), UNIT_FPU_PIPE, type, INTEGER);
    }
    for (unsigned variant = 0; variant < 2; variant++) {
        add(all, encode(0x53, 0x14 | type, RS2, variant), UNIT_FPU_PIPE, type, type);
        add(all, encode(0x53, 0x70 | type, 0, variant), UNIT_FPU_PIPE, type, INTEGER);
    }
    add(all, encode(0x53, 0x78 | type, 0, 0), UNIT_FPU_PIPE, INTEGER, type);
}

static void add_integer(struct operations *all) {
    for (unsigned funct3 = 0; funct3 < 8; funct3++) {
        enum unit unit = funct3 < 4 ? UNIT_MULTIPLIER : UNIT_DIVIDER;
        add(all, encode(0x33, 1, RS2, funct3), unit, INTEGER, INTEGER);
        if (funct3 == 0 || funct3 >= 4)
            add(all, encode(0x3b, 1, RS2, funct3), unit, INTEGER, INTEGER);
    }
}

static const struct operations *assemble(void) {
    struct operations *all = mmap(NULL, sizeof *all, PROT_READ | PROT_WRITE | PROT_EXEC,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED) abort();
    for (enum operand_type type = SINGLE; type <= DOUBLE; type++) {
        for (unsigned rm = 0; rm <= 4; rm++) add_rounding(all, type, rm);
        add_rounding(all, type, DYNAMIC);
        add_exact(all, type);
    }
    all->first_integer = all->count;
    add_integer(all);
    __asm__ volatile("fence.i" ::: "memory");
    return all;
}

/* Fills in the result and the flags. */
static void execute(const struct operations *all, struct arithmetic_case *test) {
    register uint64_t a0 __asm__("a0") = test->a;
    register uint64_t a1 __asm__("a1") = test->b;
    uint64_t fcsr = test->fcsr & ~FCSR_FLAGS;
    __asm__ volatile("fscsr %1; fmv.d.x fa0, %0; fmv.d.x fa1, %2; fmv.d.x fa2, %3\n"
                     "jalr %4; frcsr %1"
                     : "+r"(a0), "+r"(fcsr)
                     : "r"(a1), "r"(test->c), "r"(all->list[test->operation].code)
                     : "ra", "fa0", "fa1", "fa2");
    test->result = a0;
    test->fcsr = fcsr;
}

static int generate(const struct operations *all, bool integer, uint64_t seed, uint64_t count) {
    struct random random = {seed << 32};
    unsigned first = integer ? all->first_integer : 0;
    unsigned end = integer ? all->count : all->first_integer;
    while (count--) {
        unsigned index = first + random_below(&random, end - first);
        const struct operation *operation = &all->list[index];
        uint64_t in[3];
        if (operation->source != INTEGER)
            float_operands(&random, operation->source == DOUBLE, in);
        else
            for (int i = 0; i < 3; i++) in[i] = integer_operand(&random);
        struct arithmetic_case test = {
            .a = in[0],
            .b = in[1],
            .c = in[2],
            .insn = operation->code[0],
            .operation = index,
            .unit = operation->unit,
            .fcsr = random_below(&random, 5) << FCSR_MODE_SHIFT,
        };
        execute(all, &test);
        fwrite(&test, sizeof test, 1, stdout);
    }
    return fclose(stdout) ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int replay(const struct operations *all) {
    static struct arithmetic_case batch[BATCH];
    uint64_t total = 0;
    for (size_t count; (count = fread(batch, sizeof *batch, BATCH, stdin)); total += count) {
        for (size_t i = 0; i < count; i++) {
            struct arithmetic_case test = batch[i];
            execute(all, &test);
            if (test.result == batch[i].result && test.fcsr == batch[i].fcsr) continue;
            printf("case %" PRIu64 ", instruction %08" PRIx32 ": got %" PRIx64 " with fcsr %x\n",
                   total + i, test.insn, test.result, test.fcsr);
            return EXIT_FAILURE;
        }
    }
    printf("%" PRIu64 " cases agree\n", total);
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc == 2 && !strcmp(argv[1], "replay")) return replay(assemble());
    if (argc == 4)
        return generate(assemble(), !strcmp(argv[1], "integer"), strtoull(argv[2], NULL, 0),
                        strtoull(argv[3], NULL, 0));
    fputs("usage: cases float|integer SEED COUNT, or cases replay\n", stderr);
    return EXIT_FAILURE;
}
