#include "sim/isa/compressed.h"

#include "sim/isa/bits.h"

static const struct instruction illegal = {.operation = OP_ILLEGAL};

static struct instruction make(enum operation operation, unsigned rd, unsigned rs1, unsigned rs2,
                               int64_t immediate) {
    return (struct instruction){
        .operation = operation, .rd = rd, .rs1 = rs1, .rs2 = rs2, .immediate = (int32_t)immediate};
}

static struct instruction load(unsigned size, unsigned rd, unsigned base, uint32_t offset) {
    struct instruction instruction = make(OP_LOAD, rd, base, 0, offset);
    instruction.size = size;
    return instruction;
}

static struct instruction store(unsigned size, unsigned data, unsigned base, uint32_t offset) {
    struct instruction instruction = make(OP_STORE, 0, base, data, offset);
    instruction.size = size;
    return instruction;
}

/* Bits `high` to `low`, moved so that the lowest is bit `to`. */
static uint32_t place(uint32_t bits, unsigned high, unsigned low, unsigned to) {
    return bit_field(bits, high, low) << to;
}

/* The three-bit register fields name x8 to x15. */
static unsigned short_register(uint32_t bits, unsigned low) {
    return 8 + bit_field(bits, low + 2, low);
}

static uint32_t six_bit_immediate(uint32_t bits) {
    return place(bits, 12, 12, 5) | place(bits, 6, 2, 0);
}

static struct instruction decode_quadrant_0(uint32_t bits) {
    unsigned data = short_register(bits, 2), base = short_register(bits, 7);
    uint32_t word = place(bits, 12, 10, 3) | place(bits, 6, 6, 2) | place(bits, 5, 5, 6);
    uint32_t doubleword = place(bits, 12, 10, 3) | place(bits, 6, 5, 6);
    switch (bit_field(bits, 15, 13)) {
    case 0: {
        uint32_t offset = place(bits, 12, 11, 4) | place(bits, 10, 7, 6) | place(bits, 6, 6, 2) |
                          place(bits, 5, 5, 3);
        return offset ? make(OP_ADD, data, REG_SP, 0, offset) : illegal;
    }
    case 1: return load(8, REG_F0 + data, base, doubleword);
    case 2: return load(4, data, base, word);
    case 3: return load(8, data, base, doubleword);
    case 5: return store(8, REG_F0 + data, base, doubleword);
    case 6: return store(4, data, base, word);
    case 7: return store(8, data, base, doubleword);
    default: return illegal;
    }
}

static struct instruction decode_lui_or_addi16sp(uint32_t bits) {
    unsigned rd = bit_field(bits, 11, 7);
    if (!six_bit_immediate(bits)) return illegal;
    if (rd != REG_SP) return make(OP_ADD, rd, 0, 0, sign_extend(six_bit_immediate(bits) << 12, 18));
    uint32_t offset = place(bits, 12, 12, 9) | place(bits, 6, 6, 4) | place(bits, 5, 5, 6) |
                      place(bits, 4, 3, 7) | place(bits, 2, 2, 5);
    return make(OP_ADD, REG_SP, REG_SP, 0, sign_extend(offset, 10));
}

static struct instruction decode_arithmetic(uint32_t bits) {
    static const uint8_t with_register[8] = {OP_SUB, OP_XOR, OP_OR, OP_AND, OP_SUBW, OP_ADDW};
    unsigned rd = short_register(bits, 7);
    switch (bit_field(bits, 11, 10)) {
    case 0: return make(OP_SRL, rd, rd, 0, six_bit_immediate(bits));
    case 1: return make(OP_SRA, rd, rd, 0, six_bit_immediate(bits));
    case 2: return make(OP_AND, rd, rd, 0, sign_extend(six_bit_immediate(bits), 6));
    default:
        return make(with_register[place(bits, 12, 12, 2) | place(bits, 6, 5, 0)], rd, rd,
                    short_register(bits, 2), 0);
    }
}

static int64_t jump_offset(uint32_t bits) {
    return sign_extend(place(bits, 12, 12, 11) | place(bits, 11, 11, 4) | place(bits, 10, 9, 8) |
                           place(bits, 8, 8, 10) | place(bits, 7, 7, 6) | place(bits, 6, 6, 7) |
                           place(bits, 5, 3, 1) | place(bits, 2, 2, 5),
                       12);
}

static int64_t branch_offset(uint32_t bits) {
    return sign_extend(place(bits, 12, 12, 8) | place(bits, 11, 10, 3) | place(bits, 6, 5, 6) |
                           place(bits, 4, 3, 1) | place(bits, 2, 2, 5),
                       9);
}

static struct instruction decode_quadrant_1(uint32_t bits) {
    unsigned rd = bit_field(bits, 11, 7);
    int64_t immediate = sign_extend(six_bit_immediate(bits), 6);
    switch (bit_field(bits, 15, 13)) {
    case 0: return make(OP_ADD, rd, rd, 0, immediate);
    case 1: return rd ? make(OP_ADDW, rd, rd, 0, immediate) : illegal;
    case 2: return make(OP_ADD, rd, 0, 0, immediate);
    case 3: return decode_lui_or_addi16sp(bits);
    case 4: return decode_arithmetic(bits);
    case 5: return make(OP_JAL, 0, 0, 0, jump_offset(bits));
    case 6: return make(OP_BEQ, 0, short_register(bits, 7), 0, branch_offset(bits));
    default: return make(OP_BNE, 0, short_register(bits, 7), 0, branch_offset(bits));
    }
}

static struct instruction decode_jump_move_or_add(uint32_t bits) {
    unsigned rd = bit_field(bits, 11, 7), rs2 = bit_field(bits, 6, 2);
    bool second_form = bit_field(bits, 12, 12);
    if (rs2) return make(OP_ADD, rd, second_form ? rd : 0, rs2, 0);
    if (rd) return make(OP_JALR, second_form ? REG_RA : 0, rd, 0, 0);
    return second_form ? make(OP_EBREAK, 0, 0, 0, 0) : illegal;
}

static struct instruction decode_quadrant_2(uint32_t bits) {
    unsigned rd = bit_field(bits, 11, 7), rs2 = bit_field(bits, 6, 2);
    uint32_t load_word = place(bits, 12, 12, 5) | place(bits, 6, 4, 2) | place(bits, 3, 2, 6);
    uint32_t load_double = place(bits, 12, 12, 5) | place(bits, 6, 5, 3) | place(bits, 4, 2, 6);
    uint32_t store_word = place(bits, 12, 9, 2) | place(bits, 8, 7, 6);
    uint32_t store_double = place(bits, 12, 10, 3) | place(bits, 9, 7, 6);
    switch (bit_field(bits, 15, 13)) {
    case 0: return make(OP_SLL, rd, rd, 0, six_bit_immediate(bits));
    case 1: return load(8, REG_F0 + rd, REG_SP, load_double);
    case 2: return rd ? load(4, rd, REG_SP, load_word) : illegal;
    case 3: return rd ? load(8, rd, REG_SP, load_double) : illegal;
    case 4: return decode_jump_move_or_add(bits);
    case 5: return store(8, REG_F0 + rs2, REG_SP, store_double);
    case 6: return store(4, rs2, REG_SP, store_word);
    default: return store(8, rs2, REG_SP, store_double);
    }
}

struct instruction compressed_decode(uint16_t bits) {
    switch (bits & 3) {
    case 0: return decode_quadrant_0(bits);
    case 1: return decode_quadrant_1(bits);
    default: return decode_quadrant_2(bits);
    }
}
