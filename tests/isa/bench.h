/* A hart with a memory and an emulator, and just enough of an assembler. */
#ifndef TEASIM_TESTS_ISA_BENCH_H
#define TEASIM_TESTS_ISA_BENCH_H

#include "sim/isa/emulator.h"
#include "sim/isa/step.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define CODE UINT64_C(0x80000000)
#define DATA UINT64_C(0x80100000)

/* It starts at CODE in machine mode, with floating point on and every trap going to the host. */
struct bench {
    struct memory *memory;
    struct emulator *emulator;
    struct hart_state hart;
};

struct bench *bench_create(void);
void bench_destroy(struct bench *bench);

int bench_set_up(void **state);
int bench_tear_down(void **state);
#define BENCH_TEST(name) cmocka_unit_test_setup_teardown(name, bench_set_up, bench_tear_down)

uint64_t bench_read(const struct bench *bench, uint64_t address);
void bench_write(struct bench *bench, uint64_t address, uint64_t word);

#define BENCH_PROGRAM(bench, address, ...)                                                         \
    memory_write((bench)->memory, address, (uint32_t[]){__VA_ARGS__},                              \
                 sizeof((uint32_t[]){__VA_ARGS__}))

/* Puts one instruction at the physical address pc, and steps. */
struct step_effects bench_step(struct bench *bench, uint32_t bits);
struct step_effects bench_step_with(struct bench *bench, uint32_t bits, struct step_inputs inputs);

#define ENCODE(opcode, funct3, rd, rs1, top)                                                       \
    ((uint32_t)(top) << 20 | (rs1) << 15 | (funct3) << 12 | (rd) << 7 | (opcode))
#define ADDI(rd, rs1, immediate) ENCODE(0x13, 0, rd, rs1, immediate)
#define JALR(rd, rs1) ENCODE(0x67, 0, rd, rs1, 0)
#define LD(rd, base) ENCODE(0x03, 3, rd, base, 0)
#define LW(rd, base) ENCODE(0x03, 2, rd, base, 0)
#define SD(data, base) ENCODE(0x23, 3, 0, base, data)
#define SW(data, base) ENCODE(0x23, 2, 0, base, data)
#define AMOADD_D(rd, data, base) ENCODE(0x2f, 3, rd, base, data)
#define LR_D(rd, base) ENCODE(0x2f, 3, rd, base, 0x100)
#define SC_D(rd, data, base) ENCODE(0x2f, 3, rd, base, 0x180 | (data))
#define CSRRW(rd, csr, rs1) ENCODE(0x73, 1, rd, rs1, csr)
#define CSRR(rd, csr) ENCODE(0x73, 2, rd, 0, csr)
#define FDIV_D(rd, rs1, rs2) ENCODE(0x53, 7, rd, rs1, 0x1a0 | (rs2))

enum {
    NOP = 0x00000013,
    ECALL = 0x00000073,
    EBREAK = 0x00100073,
    MRET = 0x30200073,
    WFI = 0x10500073,
    FENCE_I = 0x0000100f,
    SFENCE_VMA = 0x12000073,
    JUMP_TO_SELF = 0x0000006f,
};

#define JUMP_BACK_ONE UINT32_C(0xffdff06f) /* j .-4 */

#endif
