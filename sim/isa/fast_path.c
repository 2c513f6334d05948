#include "sim/isa/fast_path.h"

#include "sim/isa/host_float.h"
#include "sim/isa/integer.h"

#define HANDLER(name)                                                                              \
    static struct block_exit name(const struct slot *slot, struct hart_state *hart,                \
                                  struct fast_path *path)
#define REGISTER(field) hart->registers[slot->instruction.field]
#define IMMEDIATE ((uint64_t)(int64_t)slot->instruction.immediate)
/* A jump when optimized. Otherwise a block's length bounds the depth of the calls. */
#define NEXT slot[1].run(slot + 1, hart, path)

static struct block_exit jump_to(const struct slot *slot, uint64_t target) {
    return (struct block_exit){slot + 1, target};
}

struct block_exit fast_path_refuse(const struct slot *slot, struct hart_state *hart,
                                   struct fast_path *path) {
    (void)hart, (void)path;
    return (struct block_exit){slot, FAST_PATH_REFUSED};
}

struct block_exit fast_path_leave(const struct slot *slot, struct hart_state *hart,
                                  struct fast_path *path) {
    (void)hart, (void)path;
    return (struct block_exit){slot, slot->pc};
}

/* Integer operations, jumps and branches. */

/* clang-format off */
#define WITH_IMMEDIATE_FORM(X)                                                                     \
    X(ADD) X(SLL) X(SLT) X(SLTU) X(XOR) X(SRL) X(SRA) X(OR) X(AND) X(ADDW) X(SLLW) X(SRLW) X(SRAW)
#define WITH_REGISTER_FORM(X)                                                                      \
    WITH_IMMEDIATE_FORM(X) X(SUB) X(SUBW) X(MUL) X(MULH) X(MULHSU) X(MULHU) X(MULW)                \
    X(DIV) X(DIVU) X(REM) X(REMU) X(DIVW) X(DIVUW) X(REMW) X(REMUW)
#define BRANCHES(X) X(BEQ) X(BNE) X(BLT) X(BGE) X(BLTU) X(BGEU)
#define ARITHMETIC(X) X(FADD) X(FSUB) X(FMUL) X(FMADD) X(FMSUB) X(FNMSUB) X(FNMADD) X(FDIV) X(FSQRT)
#define LOADS(X)                                                                                   \
    X(LOAD, 1) X(LOAD, 2) X(LOAD, 4) X(LOAD, 8) X(LOAD_BOXED, 4)                                   \
    X(LOAD_UNSIGNED, 1) X(LOAD_UNSIGNED, 2) X(LOAD_UNSIGNED, 4)
#define STORES(X) X(STORE, 1) X(STORE, 2) X(STORE, 4) X(STORE, 8)
/* clang-format on */

#define DEFINE_REGISTER_FORM(name)                                                                 \
    HANDLER(run_##name) {                                                                          \
        REGISTER(rd) = integer_result(OP_##name, REGISTER(rs1), REGISTER(rs2));                    \
        return NEXT;                                                                               \
    }
#define DEFINE_IMMEDIATE_FORM(name)                                                                \
    HANDLER(run_##name##_immediate) {                                                              \
        REGISTER(rd) = integer_result(OP_##name, REGISTER(rs1), IMMEDIATE);                        \
        return NEXT;                                                                               \
    }
#define DEFINE_BRANCH(name)                                                                        \
    HANDLER(run_##name) {                                                                          \
        if (!branch_taken(OP_##name, REGISTER(rs1), REGISTER(rs2))) return NEXT;                   \
        return jump_to(slot, slot->pc + IMMEDIATE);                                                \
    }

WITH_REGISTER_FORM(DEFINE_REGISTER_FORM)
WITH_IMMEDIATE_FORM(DEFINE_IMMEDIATE_FORM)
BRANCHES(DEFINE_BRANCH)

HANDLER(run_nothing) {
    return NEXT;
}

HANDLER(run_auipc) {
    REGISTER(rd) = slot->pc + IMMEDIATE;
    return NEXT;
}

static struct block_exit link_and_jump(const struct slot *slot, struct hart_state *hart,
                                       uint64_t target) {
    REGISTER(rd) = slot->pc + slot->instruction.length;
    hart->x[REG_ZERO] = 0;
    return jump_to(slot, target);
}

HANDLER(run_jal) {
    (void)path;
    return link_and_jump(slot, hart, slot->pc + IMMEDIATE);
}

HANDLER(run_jalr) {
    (void)path;
    return link_and_jump(slot, hart, (REGISTER(rs1) + IMMEDIATE) & ~UINT64_C(1));
}

/* Floating point. */

HANDLER(run_exact_float) {
    if (fpu_rounding(hart, &slot->instruction) >= ROUNDINGS)
        return fast_path_refuse(slot, hart, path);
    REGISTER(rd) = fpu_result(hart, &slot->instruction, &hart->fflags);
    return NEXT;
}

#define DEFINE_HOST_FLOAT(name, format)                                                            \
    HANDLER(run_##name##_##format) {                                                               \
        uint64_t result;                                                                           \
        if (!host_float_applies(hart, &slot->instruction) ||                                       \
            !host_##format(OP_##name, REGISTER(rs1), REGISTER(rs2), REGISTER(rs3), &result))       \
            return run_exact_float(slot, hart, path);                                              \
        REGISTER(rd) = result;                                                                     \
        return NEXT;                                                                               \
    }
#define DEFINE_ARITHMETIC(name) DEFINE_HOST_FLOAT(name, binary32) DEFINE_HOST_FLOAT(name, binary64)

ARITHMETIC(DEFINE_ARITHMETIC)

/* Loads and stores. */

void fast_path_flush_tlbs(struct fast_path *path) {
    memset(path->load_tlb, 0xff, sizeof path->load_tlb);
    memset(path->store_tlb, 0xff, sizeof path->store_tlb);
}

static size_t tlb_index(uint64_t address) {
    return address / MEMORY_PAGE_BYTES % FAST_TLB_ENTRIES;
}

/* The tag is compared with the last byte's page, so an access across two pages never hits. */
static bool tlb_hits(const struct fast_tlb_entry *entry, uint64_t address, unsigned size) {
    return entry->page == (address + size - 1) / MEMORY_PAGE_BYTES;
}

/* Returns whether the slot's access hits afterwards. */
__attribute__((noinline)) static bool refill(const struct slot *slot, struct hart_state *hart,
                                             struct fast_path *path) {
    bool store = slot->instruction.operation == OP_STORE;
    uint64_t address = REGISTER(rs1) + IMMEDIATE, physical;
    struct trap unused;
    if (!mmu_translate(hart, path->memory, address, store ? ACCESS_STORE : ACCESS_LOAD, &physical,
                       &unused))
        return false;
    uint64_t frame = physical - physical % MEMORY_PAGE_BYTES;
    uint8_t *data = memory_is_ram(frame) ? memory_find_page(path->memory, frame) : NULL;
    if (!data || (store && path->watched - frame < MEMORY_PAGE_BYTES)) return false;

    size_t index = tlb_index(address);
    struct fast_tlb_entry *entry = &(store ? path->store_tlb : path->load_tlb)[index];
    *entry = (struct fast_tlb_entry){address / MEMORY_PAGE_BYTES, data};
    (store ? path->store_frames : path->load_frames)[index] = frame;
    return tlb_hits(entry, address, slot->instruction.size);
}

__attribute__((noinline)) HANDLER(miss_tlb) {
    return (refill(slot, hart, path) ? slot->run : fast_path_refuse)(slot, hart, path);
}

#define DEFINE_LOAD(name, size)                                                                    \
    HANDLER(run_##name##_##size) {                                                                 \
        uint64_t address = REGISTER(rs1) + IMMEDIATE, data = 0;                                    \
        const struct fast_tlb_entry *entry = &path->load_tlb[tlb_index(address)];                  \
        if (!tlb_hits(entry, address, size)) return miss_tlb(slot, hart, path);                    \
        memcpy(&data, entry->data + address % MEMORY_PAGE_BYTES, size);                            \
        REGISTER(rd) = load_result(OP_##name, size, data);                                         \
        return NEXT;                                                                               \
    }
#define DEFINE_STORE(name, size)                                                                   \
    HANDLER(run_##name##_##size) {                                                                 \
        uint64_t address = REGISTER(rs1) + IMMEDIATE;                                              \
        const struct fast_tlb_entry *entry = &path->store_tlb[tlb_index(address)];                 \
        if (!tlb_hits(entry, address, size)) return miss_tlb(slot, hart, path);                    \
        memcpy(entry->data + address % MEMORY_PAGE_BYTES, &REGISTER(rs2), size);                   \
        return NEXT;                                                                               \
    }

LOADS(DEFINE_LOAD)
STORES(DEFINE_STORE)

/* Selection. */

#define REGISTER_ENTRY(name) [OP_##name] = run_##name,
#define IMMEDIATE_ENTRY(name) [OP_##name] = run_##name##_immediate,
#define ARITHMETIC_ENTRY(name)                                                                     \
    [OP_##name - OP_FADD] = {run_##name##_binary32, run_##name##_binary64},
#define ACCESS_ENTRY(name, size) [OP_##name - OP_LOAD][size] = run_##name##_##size,

static fast_handler *const register_handlers[] = {WITH_REGISTER_FORM(REGISTER_ENTRY)
                                                      BRANCHES(REGISTER_ENTRY)};
static fast_handler *const immediate_handlers[] = {WITH_IMMEDIATE_FORM(IMMEDIATE_ENTRY)};
static fast_handler *const arithmetic_handlers[][2] = {ARITHMETIC(ARITHMETIC_ENTRY)};
static fast_handler *const access_handlers[][9] = {LOADS(ACCESS_ENTRY) STORES(ACCESS_ENTRY)};

static fast_handler *access_handler(const struct instruction *instruction) {
    return access_handlers[instruction->operation - OP_LOAD][instruction->size];
}

HANDLER(run_observed_access) {
    bool store = slot->instruction.operation == OP_STORE;
    uint64_t address = REGISTER(rs1) + IMMEDIATE;
    size_t index = tlb_index(address);
    if (!tlb_hits(&(store ? path->store_tlb : path->load_tlb)[index], address,
                  slot->instruction.size))
        return miss_tlb(slot, hart, path);
    uint64_t frame = (store ? path->store_frames : path->load_frames)[index];
    path->observer.access(path->observer.context, frame + address % MEMORY_PAGE_BYTES,
                          store ? ACCESS_STORE : ACCESS_LOAD);
    return access_handler(&slot->instruction)(slot, hart, path);
}

static fast_handler *select_integer(const struct instruction *instruction) {
    if (instruction->rd == REG_ZERO) return run_nothing;
    if (instruction->operation == OP_AUIPC) return run_auipc;
    return (instruction->immediate ? immediate_handlers
                                   : register_handlers)[instruction->operation];
}

static fast_handler *select_float(const struct instruction *instruction) {
    if (instruction->operation > OP_FSQRT) return run_exact_float;
    return arithmetic_handlers[instruction->operation - OP_FADD][instruction->size == 8];
}

fast_handler *fast_path_select(const struct fast_path *path, const struct hart_state *hart,
                               const struct instruction *instruction) {
    enum operation operation = instruction->operation;
    if (operation_is_integer(operation) || operation == OP_AUIPC)
        return select_integer(instruction);
    if (operation_is_branch(operation)) return register_handlers[operation];
    if (operation == OP_JAL && !instruction_spins(instruction)) return run_jal;
    if (operation == OP_JALR) return run_jalr;
    if (operation == OP_FENCE) return run_nothing;

    if (instruction_uses_float_registers(instruction) && !(hart->mstatus & MSTATUS_FS))
        return fast_path_refuse;
    bool has_target = instruction->rd != REG_ZERO;
    if (operation == OP_STORE || (operation_is_load(operation) && has_target))
        return path->observer.access ? run_observed_access : access_handler(instruction);
    if (operation_is_float(operation) && has_target) return select_float(instruction);
    return fast_path_refuse;
}

struct block_exit fast_path_trace(const struct slot *slot, struct hart_state *hart,
                                  struct fast_path *path) {
    struct slot alone[2] = {[1].run = fast_path_leave};
    for (;; slot++) {
        const struct instruction *instruction = &slot->instruction;
        const uint64_t address = REGISTER(rs1) + IMMEDIATE,
                       next_pc = slot->pc + instruction->length;
        alone[0] = *slot;
        alone[1].pc = next_pc;
        const struct block_exit exit = slot->run(alone, hart, path);
        if (exit.end == alone) return (struct block_exit){slot, exit.pc};

        const bool store = instruction->operation == OP_STORE;
        const uint64_t frame = (store ? path->store_frames : path->load_frames)[tlb_index(address)];
        const struct executed executed = {
            .instruction = instruction,
            .pc = slot->pc,
            .address = address,
            .physical_address = frame + address % MEMORY_PAGE_BYTES,
            .load_size = operation_is_load(instruction->operation) * instruction->size,
            .store_size = store * instruction->size,
        };
        hart->pc = exit.pc;
        path->observer.instruction(path->observer.context, hart, &executed);
        if (exit.pc != next_pc || operation_is_jump(instruction->operation))
            return jump_to(slot, exit.pc);
    }
}
