/* Arithmetic on the host's FPU, in the cases where that must equal ieee754.h.
 *
 * IEEE 754 fixes each of these results when rounding to nearest-even, as the host does. A finite
 * result rules out the invalid, divide-by-zero and overflow flags. Underflow needs a result that is
 * inexact and at most the smallest normal number; a sum that small is always exact, and so is
 * whatever has a zero factor or dividend. That leaves inexact, which changes nothing once it has
 * accrued; until then the result must be shown to be exact. */
#ifndef TEASIM_SIM_ISA_HOST_FLOAT_H
#define TEASIM_SIM_ISA_HOST_FLOAT_H

#include "sim/isa/fpu.h"
#include "sim/isa/integer.h"

#include <float.h>
#include <string.h>
#include <tgmath.h>

static inline bool host_float_applies(const struct hart_state *hart,
                                      const struct instruction *instruction) {
    return FLT_EVAL_METHOD == 0 && fpu_rounding(hart, instruction) == ROUND_NEAREST_EVEN;
}

/* Defines NAME(operation, a, b, c, fflags, &result) on register values, for OP_FADD to OP_FSQRT. It
 * returns false where only ieee754.h can tell. */
#define DEFINE_HOST_ARITHMETIC(name, real, word, box, smallest_normal, digits)                     \
    static inline real name##_operand(uint64_t value) {                                            \
        word bits = value;                                                                         \
        real number;                                                                               \
        memcpy(&number, &bits, sizeof number);                                                     \
        return (value & (box)) == (box) ? number : NAN;                                            \
    }                                                                                              \
                                                                                                   \
    /* Taking away the larger operand never rounds. */                                             \
    static inline bool name##_sum_is_exact(real a, real b) {                                       \
        return a + b - a == b && a + b - b == a;                                                   \
    }                                                                                              \
                                                                                                   \
    /* False may also mean that it is hard to tell. `factor_bits` are those of a or b. */          \
    static ALWAYS_INLINE bool name##_is_exact(enum operation operation, real a, real b, real c,    \
                                              uint64_t factor_bits) {                              \
        if (operation <= OP_FSUB) return name##_sum_is_exact(a, operation == OP_FADD ? b : -b);    \
        const bool half_length = factor_bits % (1U << ((digits) + 1) / 2) == 0;                    \
        const bool in_range = fabs(a * b) > (smallest_normal) || a == 0 || b == 0;                 \
        if (operation >= OP_FDIV || !half_length || !in_range) return false;                       \
        const bool adds = operation == OP_FMADD || operation == OP_FNMADD;                         \
        return operation == OP_FMUL || name##_sum_is_exact(a * b, adds ? c : -c);                  \
    }                                                                                              \
                                                                                                   \
    /* fma() may be a call into the library, which an exact result does not need. */               \
    static ALWAYS_INLINE real name##_fused(real a, real b, real c, bool exact) {                   \
        return exact ? a * b + c : fma(a, b, c);                                                   \
    }                                                                                              \
                                                                                                   \
    static ALWAYS_INLINE bool name(enum operation operation, uint64_t rs1, uint64_t rs2,           \
                                   uint64_t rs3, unsigned fflags, uint64_t *result) {              \
        real a = name##_operand(rs1), b = name##_operand(rs2), c = name##_operand(rs3), number;    \
        const bool exact = !(fflags & FLAG_INEXACT);                                               \
        if (exact && !name##_is_exact(operation, a, b, c, rs1 | rs2)) return false;                \
        switch (operation) {                                                                       \
        case OP_FADD: number = a + b; break;                                                       \
        case OP_FSUB: number = a - b; break;                                                       \
        case OP_FMUL: number = a * b; break;                                                       \
        case OP_FMADD: number = name##_fused(a, b, c, exact); break;                               \
        case OP_FMSUB: number = name##_fused(a, b, -c, exact); break;                              \
        case OP_FNMSUB: number = name##_fused(-a, b, c, exact); break;                             \
        case OP_FNMADD: number = name##_fused(-a, b, -c, exact); break;                            \
        case OP_FDIV: number = a / b; break;                                                       \
        default: number = a < 0 ? NAN : sqrt(a); break;                                            \
        }                                                                                          \
        word bits;                                                                                 \
        memcpy(&bits, &number, sizeof bits);                                                       \
        *result = bits | (box);                                                                    \
        return isfinite(number) && (fabs(number) > (smallest_normal) || operation <= OP_FSUB ||    \
                                    a == 0 || (operation < OP_FDIV && b == 0));                    \
    }

DEFINE_HOST_ARITHMETIC(host_binary32, float, uint32_t, HART_NAN_BOX, FLT_MIN, FLT_MANT_DIG)
DEFINE_HOST_ARITHMETIC(host_binary64, double, uint64_t, 0, DBL_MIN, DBL_MANT_DIG)

#endif
