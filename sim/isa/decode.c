#include "sim/isa/decode.h"

#include "sim/isa/bits.h"
#include "sim/isa/compressed.h"
#include "sim/isa/ieee754.h"

enum opcode {
    OPCODE_LOAD = 0x03,
    OPCODE_LOAD_FP = 0x07,
    OPCODE_MISC_MEM = 0x0f,
    OPCODE_OP_IMM = 0x13,
    OPCODE_AUIPC = 0x17,
    OPCODE_OP_IMM_32 = 0x1b,
    OPCODE_STORE = 0x23,
    OPCODE_STORE_FP = 0x27,
    OPCODE_AMO = 0x2f,
    OPCODE_OP = 0x33,
    OPCODE_LUI = 0x37,
    OPCODE_OP_32 = 0x3b,
    OPCODE_MADD = 0x43,
    OPCODE_MSUB = 0x47,
    OPCODE_NMSUB = 0x4b,
    OPCODE_NMADD = 0x4f,
    OPCODE_OP_FP = 0x53,
    OPCODE_BRANCH = 0x63,
    OPCODE_JALR = 0x67,
    OPCODE_JAL = 0x6f,
    OPCODE_SYSTEM = 0x73,
};

/* Integer operations by [is it a word operation][funct3], for each funct7 that has any. */
static const uint8_t base_operations[2][8] = {
    {OP_ADD, OP_SLL, OP_SLT, OP_SLTU, OP_XOR, OP_SRL, OP_OR, OP_AND},
    {OP_ADDW, OP_SLLW, [5] = OP_SRLW},
};
static const uint8_t alternate_operations[2][8] = {
    {OP_SUB, [5] = OP_SRA},
    {OP_SUBW, [5] = OP_SRAW},
};
static const uint8_t multiply_operations[2][8] = {
    {OP_MUL, OP_MULH, OP_MULHSU, OP_MULHU, OP_DIV, OP_DIVU, OP_REM, OP_REMU},
    {OP_MULW, [4] = OP_DIVW, OP_DIVUW, OP_REMW, OP_REMUW},
};

enum { FUNCT7_BASE = 0, FUNCT7_MULTIPLY = 1, FUNCT7_ALTERNATE = 0x20 };

static unsigned funct3(uint32_t bits) {
    return bit_field(bits, 14, 12);
}

/* The specification's instruction formats. */

static struct instruction r_type(enum operation operation, uint32_t bits) {
    return (struct instruction){.operation = operation,
                                .rd = bit_field(bits, 11, 7),
                                .rs1 = bit_field(bits, 19, 15),
                                .rs2 = bit_field(bits, 24, 20)};
}

static struct instruction i_type(enum operation operation, uint32_t bits) {
    return (struct instruction){.operation = operation,
                                .rd = bit_field(bits, 11, 7),
                                .rs1 = bit_field(bits, 19, 15),
                                .immediate = (int32_t)bits >> 20};
}

static struct instruction s_type(enum operation operation, uint32_t bits) {
    uint32_t offset = bit_field(bits, 31, 25) << 5 | bit_field(bits, 11, 7);
    return (struct instruction){.operation = operation,
                                .rs1 = bit_field(bits, 19, 15),
                                .rs2 = bit_field(bits, 24, 20),
                                .immediate = (int32_t)sign_extend(offset, 12)};
}

static struct instruction b_type(enum operation operation, uint32_t bits) {
    uint32_t offset = bit_field(bits, 31, 31) << 12 | bit_field(bits, 7, 7) << 11 |
                      bit_field(bits, 30, 25) << 5 | bit_field(bits, 11, 8) << 1;
    struct instruction instruction = s_type(operation, bits);
    instruction.immediate = (int32_t)sign_extend(offset, 13);
    return instruction;
}

static struct instruction u_type(enum operation operation, uint32_t bits) {
    return (struct instruction){.operation = operation,
                                .rd = bit_field(bits, 11, 7),
                                .immediate = (int32_t)(bits & 0xfffff000)};
}

static struct instruction j_type(enum operation operation, uint32_t bits) {
    uint32_t offset = bit_field(bits, 31, 31) << 20 | bit_field(bits, 19, 12) << 12 |
                      bit_field(bits, 20, 20) << 11 | bit_field(bits, 30, 21) << 1;
    struct instruction instruction = u_type(operation, bits);
    instruction.immediate = (int32_t)sign_extend(offset, 21);
    return instruction;
}

static struct instruction without_operands(enum operation operation) {
    return (struct instruction){.operation = operation};
}

static struct instruction decode_with_register(uint32_t bits, bool word) {
    switch (bit_field(bits, 31, 25)) {
    case FUNCT7_BASE: return r_type(base_operations[word][funct3(bits)], bits);
    case FUNCT7_MULTIPLY: return r_type(multiply_operations[word][funct3(bits)], bits);
    case FUNCT7_ALTERNATE: return r_type(alternate_operations[word][funct3(bits)], bits);
    default: return without_operands(OP_ILLEGAL);
    }
}

static struct instruction decode_with_immediate(uint32_t bits, bool word) {
    struct instruction instruction = i_type(base_operations[word][funct3(bits)], bits);
    bool is_shift = funct3(bits) % 4 == 1;
    if (!is_shift) return instruction;

    unsigned funct7 = word ? bit_field(bits, 31, 25) : bit_field(bits, 31, 26) << 1;
    instruction.immediate &= 63;
    if (funct7 == FUNCT7_ALTERNATE)
        instruction.operation = alternate_operations[word][funct3(bits)];
    else if (funct7 != FUNCT7_BASE)
        instruction.operation = OP_ILLEGAL;
    return instruction;
}

static struct instruction with_access_size(struct instruction instruction, uint32_t bits) {
    instruction.size = 1 << funct3(bits) % 4;
    return instruction;
}

static struct instruction decode_load(uint32_t bits, bool is_float) {
    static const uint8_t operations[2][8] = {
        {OP_LOAD, OP_LOAD, OP_LOAD, OP_LOAD, OP_LOAD_UNSIGNED, OP_LOAD_UNSIGNED, OP_LOAD_UNSIGNED},
        {[2] = OP_LOAD_BOXED, OP_LOAD},
    };
    struct instruction instruction = i_type(operations[is_float][funct3(bits)], bits);
    if (is_float) instruction.rd += REG_F0;
    return with_access_size(instruction, bits);
}

static struct instruction decode_store(uint32_t bits, bool is_float) {
    bool legal = funct3(bits) <= 3 && (!is_float || funct3(bits) >= 2);
    struct instruction instruction = s_type(legal ? OP_STORE : OP_ILLEGAL, bits);
    if (is_float) instruction.rs2 += REG_F0;
    return with_access_size(instruction, bits);
}

static struct instruction decode_atomic(uint32_t bits) {
    static const uint8_t operations[32] = {
        [0x00] = OP_AMOADD, [0x01] = OP_AMOSWAP, [0x02] = OP_LR,      [0x03] = OP_SC,
        [0x04] = OP_AMOXOR, [0x08] = OP_AMOOR,   [0x0c] = OP_AMOAND,  [0x10] = OP_AMOMIN,
        [0x14] = OP_AMOMAX, [0x18] = OP_AMOMINU, [0x1c] = OP_AMOMAXU,
    };
    struct instruction instruction = r_type(operations[bit_field(bits, 31, 27)], bits);
    if ((funct3(bits) != 2 && funct3(bits) != 3) ||
        (instruction.operation == OP_LR && instruction.rs2))
        instruction.operation = OP_ILLEGAL;
    return with_access_size(instruction, bits);
}

enum float_shape {
    FLOAT_RD = 1,
    FLOAT_RS1 = 2,
    FLOAT_RS2 = 4, /* without it, that field is no register */
    ROUNDS = 8,
    FLOAT_BINARY = FLOAT_RD | FLOAT_RS1 | FLOAT_RS2,
};

static struct instruction float_type(enum operation operation, uint32_t bits, unsigned shape) {
    struct instruction instruction = r_type(operation, bits);
    unsigned format = bit_field(bits, 26, 25);
    instruction.size = format ? 8 : 4;
    if (shape & FLOAT_RD) instruction.rd += REG_F0;
    if (shape & FLOAT_RS1) instruction.rs1 += REG_F0;
    if (!(shape & FLOAT_RS2)) instruction.immediate = instruction.rs2;
    instruction.rs2 = shape & FLOAT_RS2 ? REG_F0 + instruction.rs2 : 0;
    if (shape & ROUNDS) instruction.rounding = funct3(bits);
    if (format > 1 ||
        (instruction.rounding >= ROUNDINGS && instruction.rounding != ROUNDING_DYNAMIC))
        instruction.operation = OP_ILLEGAL;
    return instruction;
}

static struct instruction decode_fused(enum operation operation, uint32_t bits) {
    struct instruction instruction = float_type(operation, bits, FLOAT_BINARY | ROUNDS);
    instruction.rs3 = REG_F0 + bit_field(bits, 31, 27);
    return instruction;
}

static enum operation only_if(bool legal, enum operation operation) {
    return legal ? operation : OP_ILLEGAL;
}

static struct instruction decode_float(uint32_t bits) {
    unsigned variant = funct3(bits), source = bit_field(bits, 24, 20);
    unsigned other_format = !bit_field(bits, 25, 25);
    switch (bit_field(bits, 31, 27)) {
    case 0x00: return float_type(OP_FADD, bits, FLOAT_BINARY | ROUNDS);
    case 0x01: return float_type(OP_FSUB, bits, FLOAT_BINARY | ROUNDS);
    case 0x02: return float_type(OP_FMUL, bits, FLOAT_BINARY | ROUNDS);
    case 0x03: return float_type(OP_FDIV, bits, FLOAT_BINARY | ROUNDS);
    case 0x04: return float_type(only_if(variant < 3, OP_FSGNJ + variant), bits, FLOAT_BINARY);
    case 0x05: return float_type(only_if(variant < 2, OP_FMIN + variant), bits, FLOAT_BINARY);
    case 0x08:
        return float_type(only_if(source == other_format, OP_FCVT_FORMAT), bits,
                          FLOAT_RD | FLOAT_RS1 | ROUNDS);
    case 0x0b: return float_type(only_if(!source, OP_FSQRT), bits, FLOAT_RD | FLOAT_RS1 | ROUNDS);
    case 0x14:
        return float_type(only_if(variant < 3, OP_FLE + variant), bits, FLOAT_RS1 | FLOAT_RS2);
    case 0x18: return float_type(only_if(source < 4, OP_FCVT_TO_INTEGER), bits, FLOAT_RS1 | ROUNDS);
    case 0x1a:
        return float_type(only_if(source < 4, OP_FCVT_FROM_INTEGER), bits, FLOAT_RD | ROUNDS);
    case 0x1c:
        return float_type(only_if(!source && variant < 2, variant ? OP_FCLASS : OP_FMV_TO_INTEGER),
                          bits, FLOAT_RS1);
    case 0x1e: return float_type(only_if(!source && !variant, OP_FMV_FROM_INTEGER), bits, FLOAT_RD);
    default: return without_operands(OP_ILLEGAL);
    }
}

static enum operation privileged_operation(uint32_t bits) {
    switch (bits) {
    case 0x00000073: return OP_ECALL;
    case 0x00100073: return OP_EBREAK;
    case 0x30200073: return OP_MRET;
    case 0x10500073: return OP_WFI;
    default: return only_if((bits & 0xfe007fff) == 0x12000073, OP_SFENCE_VMA);
    }
}

static struct instruction decode_system(uint32_t bits) {
    if (funct3(bits) % 4 == 0) return without_operands(privileged_operation(bits));
    struct instruction instruction = i_type(OP_CSRRW + funct3(bits) % 4 - 1, bits);
    bool has_immediate = funct3(bits) > 4;
    instruction.immediate = has_immediate ? instruction.rs1 : 0;
    if (has_immediate) instruction.rs1 = 0;
    return instruction;
}

static struct instruction decode_full(uint32_t bits) {
    static const uint8_t branches[8] = {OP_BEQ, OP_BNE, [4] = OP_BLT, OP_BGE, OP_BLTU, OP_BGEU};
    static const uint8_t fences[8] = {OP_FENCE, OP_FENCE_I};
    switch (bit_field(bits, 6, 0)) {
    case OPCODE_LOAD: return decode_load(bits, false);
    case OPCODE_LOAD_FP: return decode_load(bits, true);
    case OPCODE_STORE: return decode_store(bits, false);
    case OPCODE_STORE_FP: return decode_store(bits, true);
    case OPCODE_AMO: return decode_atomic(bits);
    case OPCODE_OP: return decode_with_register(bits, false);
    case OPCODE_OP_32: return decode_with_register(bits, true);
    case OPCODE_OP_IMM: return decode_with_immediate(bits, false);
    case OPCODE_OP_IMM_32: return decode_with_immediate(bits, true);
    case OPCODE_LUI: return u_type(OP_ADD, bits);
    case OPCODE_AUIPC: return u_type(OP_AUIPC, bits);
    case OPCODE_JAL: return j_type(OP_JAL, bits);
    case OPCODE_JALR: return i_type(only_if(!funct3(bits), OP_JALR), bits);
    case OPCODE_BRANCH: return b_type(branches[funct3(bits)], bits);
    case OPCODE_MADD: return decode_fused(OP_FMADD, bits);
    case OPCODE_MSUB: return decode_fused(OP_FMSUB, bits);
    case OPCODE_NMSUB: return decode_fused(OP_FNMSUB, bits);
    case OPCODE_NMADD: return decode_fused(OP_FNMADD, bits);
    case OPCODE_OP_FP: return decode_float(bits);
    case OPCODE_MISC_MEM: return without_operands(fences[funct3(bits)]);
    case OPCODE_SYSTEM: return decode_system(bits);
    default: return without_operands(OP_ILLEGAL);
    }
}

struct instruction instruction_decode(uint32_t bits) {
    unsigned length = instruction_bytes(bits);
    if (length == 2) bits &= 0xffff;
    struct instruction instruction = length == 2 ? compressed_decode(bits) : decode_full(bits);
    if (instruction.operation == OP_ILLEGAL) instruction = without_operands(OP_ILLEGAL);
    instruction.length = length;
    instruction.bits = bits;
    return instruction;
}
