/* What integer operations and branches compute. A constant `operation` leaves only its own case. */
#ifndef TEASIM_SIM_ISA_INTEGER_H
#define TEASIM_SIM_ISA_INTEGER_H

#include "sim/isa/bits.h"
#include "sim/isa/decode.h"

#define ALWAYS_INLINE inline __attribute__((always_inline))

static inline uint64_t signed_quotient(int64_t a, int64_t b) {
    if (b == 0) return UINT64_MAX;
    return b == -1 ? -(uint64_t)a : (uint64_t)(a / b);
}

static inline uint64_t signed_remainder(int64_t a, int64_t b) {
    if (b == 0) return a;
    return b == -1 ? 0 : a % b;
}

static ALWAYS_INLINE uint64_t integer_result(enum operation operation, uint64_t a, uint64_t b) {
    int64_t signed_a = (int64_t)a, signed_b = (int64_t)b;
    uint32_t low_a = a, low_b = b;
    switch (operation) {
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_SLL: return a << b % 64;
    case OP_SLT: return signed_a < signed_b;
    case OP_SLTU: return a < b;
    case OP_XOR: return a ^ b;
    case OP_SRL: return a >> b % 64;
    case OP_SRA: return signed_a >> b % 64;
    case OP_OR: return a | b;
    case OP_AND: return a & b;
    case OP_ADDW: return sign_extend(a + b, 32);
    case OP_SUBW: return sign_extend(a - b, 32);
    case OP_SLLW: return sign_extend(a << b % 32, 32);
    case OP_SRLW: return sign_extend(low_a >> b % 32, 32);
    case OP_SRAW: return sign_extend(a, 32) >> b % 32;
    case OP_MUL: return a * b;
    case OP_MULH: return (__int128)signed_a * signed_b >> 64;
    case OP_MULHSU: return (__int128)signed_a * b >> 64;
    case OP_MULHU: return (unsigned __int128)a * b >> 64;
    case OP_MULW: return sign_extend(a * b, 32);
    case OP_DIV: return signed_quotient(signed_a, signed_b);
    case OP_DIVU: return b ? a / b : UINT64_MAX;
    case OP_REM: return signed_remainder(signed_a, signed_b);
    case OP_REMU: return b ? a % b : a;
    case OP_DIVW: return sign_extend(signed_quotient(sign_extend(a, 32), sign_extend(b, 32)), 32);
    case OP_DIVUW: return sign_extend(low_b ? low_a / low_b : UINT32_MAX, 32);
    case OP_REMW: return signed_remainder(sign_extend(a, 32), sign_extend(b, 32));
    default: return sign_extend(low_b ? low_a % low_b : low_a, 32);
    }
}

static ALWAYS_INLINE bool branch_taken(enum operation operation, uint64_t a, uint64_t b) {
    switch (operation) {
    case OP_BEQ: return a == b;
    case OP_BNE: return a != b;
    case OP_BLT: return (int64_t)a < (int64_t)b;
    case OP_BGE: return (int64_t)a >= (int64_t)b;
    case OP_BLTU: return a < b;
    default: return a >= b;
    }
}

/* The register value for `size` bytes that a load read, given with zeros above them. */
static ALWAYS_INLINE uint64_t load_result(enum operation operation, unsigned size, uint64_t data) {
    if (operation == OP_LOAD_UNSIGNED) return data;
    if (operation == OP_LOAD_BOXED) return data | HART_NAN_BOX;
    return sign_extend(data, 8 * size);
}

#endif
