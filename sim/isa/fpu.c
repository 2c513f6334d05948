#include "sim/isa/fpu.h"

#include "sim/isa/bits.h"

static uint64_t unbox(enum float_format format, uint64_t value) {
    if (format == BINARY64) return value;
    return value >= HART_NAN_BOX ? value - HART_NAN_BOX : float_canonical_nan(BINARY32);
}

static uint64_t compute(struct float_context *context, const struct instruction *instruction,
                        const uint64_t *registers) {
    enum float_format format = context->format, other = format == BINARY32 ? BINARY64 : BINARY32;
    uint64_t raw = registers[instruction->rs1], sign = float_sign_bit(format);
    uint64_t a = unbox(format, raw), b = unbox(format, registers[instruction->rs2]),
             c = unbox(format, registers[instruction->rs3]);
    switch (instruction->operation) {
    case OP_FADD: return float_add(context, a, b);
    case OP_FSUB: return float_add(context, a, b ^ sign);
    case OP_FMUL: return float_multiply(context, a, b);
    case OP_FMADD: return float_multiply_add(context, a, b, c);
    case OP_FMSUB: return float_multiply_add(context, a, b, c ^ sign);
    case OP_FNMSUB: return float_multiply_add(context, a ^ sign, b, c);
    case OP_FNMADD: return float_multiply_add(context, a ^ sign, b, c ^ sign);
    case OP_FDIV: return float_divide(context, a, b);
    case OP_FSQRT: return float_square_root(context, a);
    case OP_FSGNJ: return (a & ~sign) | (b & sign);
    case OP_FSGNJN: return (a & ~sign) | (~b & sign);
    case OP_FSGNJX: return a ^ (b & sign);
    case OP_FMIN: return float_extreme(context, a, b, false);
    case OP_FMAX: return float_extreme(context, a, b, true);
    case OP_FLE: return float_compare(context, a, b, true) <= ORDER_EQUAL;
    case OP_FLT: return float_compare(context, a, b, true) == ORDER_LESS;
    case OP_FEQ: return float_compare(context, a, b, false) == ORDER_EQUAL;
    case OP_FCLASS: return float_classify(format, a);
    case OP_FCVT_FORMAT: return float_convert(context, other, unbox(other, raw));
    case OP_FCVT_TO_INTEGER: return float_to_integer(context, instruction->immediate, a);
    case OP_FCVT_FROM_INTEGER: return float_from_integer(context, instruction->immediate, raw);
    case OP_FMV_TO_INTEGER: return sign_extend(raw, 8 * instruction->size);
    default: return raw;
    }
}

uint64_t fpu_result(const struct hart_state *hart, const struct instruction *instruction,
                    uint8_t *flags) {
    struct float_context context = {.format = instruction->size == 4 ? BINARY32 : BINARY64,
                                    .rounding = fpu_rounding(hart, instruction)};
    uint64_t result = compute(&context, instruction, hart->registers);
    *flags |= context.flags;
    return context.format == BINARY32 && instruction->rd >= REG_F0 ? result | HART_NAN_BOX : result;
}
