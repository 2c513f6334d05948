#include "sim/isa/emulator.h"

#include "sim/isa/block_cache.h"
#include "sim/isa/execute.h"

enum {
    WATCH_BYTES = 8,
    MOST_ALLOWANCE = 1000, /* small enough for the stack of a build without tail calls */
};

struct emulator {
    struct fast_path path;
    struct block_cache blocks;
    struct emulator_devices devices;
    struct footprint footprint;
    struct trap_history *traps; /* or NULL */
    GArray *breakpoint_list;
    GHashTable *breakpoints; /* of pointers into the list */
    /* What the TLBs and blocks were filled under. */
    uint64_t satp, tlb_flushes, code_flushes;
    bool data_is_paged, pointers_are_masked;
    bool has_told_time;
};

/* One call of emulator_run(). */
struct run {
    struct emulator *emulator;
    struct hart_state *hart;
    struct execution execution;
    struct step_effects effects;
    uint64_t budget; /* what is left */
    struct emulator_stop stop;
};

struct emulator *emulator_create(struct memory *memory) {
    struct emulator *emulator = g_new0(struct emulator, 1);
    fast_path_init(&emulator->path, memory);
    emulator->breakpoint_list = g_array_new(false, false, sizeof(uint64_t));
    emulator->breakpoints = g_hash_table_new(g_int64_hash, g_int64_equal);
    block_cache_init(&emulator->blocks, &emulator->path);
    emulator_flush(emulator);
    return emulator;
}

void emulator_destroy(struct emulator *emulator) {
    if (!emulator) return;
    block_cache_clear(&emulator->blocks);
    g_hash_table_unref(emulator->breakpoints);
    g_array_unref(emulator->breakpoint_list);
    g_free(emulator);
}

void emulator_flush(struct emulator *emulator) {
    fast_tlb_flush(&emulator->path.tlb);
    block_cache_flush(&emulator->blocks);
}

void emulator_set_devices(struct emulator *emulator, const struct emulator_devices *devices) {
    emulator->devices = devices ? *devices : (struct emulator_devices){0};
}

void emulator_set_observer(struct emulator *emulator, const struct emulator_observer *observer) {
    const struct emulator_observer old = emulator->path.observer;
    const struct emulator_observer next = observer ? *observer : (struct emulator_observer){0};
    emulator->path.observer = next;
    if (next.access != old.access || memcmp(next.known, old.known, sizeof old.known) != 0)
        fast_tlb_flush(&emulator->path.tlb);
}

void emulator_watch(struct emulator *emulator, uint64_t address) {
    emulator->path.tlb.watched = address;
    fast_tlb_flush(&emulator->path.tlb);
}

void emulator_keep_traps(struct emulator *emulator, struct trap_history *history) {
    emulator->traps = history;
}

/* A removed breakpoint goes on ending blocks, so that setting it again costs no flush. */
void emulator_set_breakpoints(struct emulator *emulator, const uint64_t *pcs, size_t count) {
    GArray *list = emulator->breakpoint_list;
    if (count == list->len && (count == 0 || memcmp(list->data, pcs, count * sizeof *pcs) == 0))
        return;
    g_hash_table_remove_all(emulator->breakpoints);
    g_array_append_vals(g_array_set_size(list, 0), pcs, count);
    for (size_t i = 0; i < count; i++) {
        g_hash_table_add(emulator->breakpoints, &g_array_index(list, uint64_t, i));
        block_cache_add_stop(&emulator->blocks, pcs[i]);
    }
}

bool emulator_has_told_time(const struct emulator *emulator) {
    return emulator->has_told_time;
}

static bool changes(uint64_t *remembered, uint64_t present) {
    bool changed = *remembered != present;
    *remembered = present;
    return changed;
}

static void drop_stale_caches(struct emulator *emulator, const struct hart_state *hart) {
    const struct memory *memory = emulator->path.memory;
    bool paged = mmu_is_paged(hart, ACCESS_LOAD), masked = mmu_masks_pointers(hart);
    if (changes(&emulator->satp, hart->satp)) emulator_flush(emulator);
    if (changes(&emulator->code_flushes, memory_flush_count(memory, MEMORY_FLUSH_CODE)))
        block_cache_flush(&emulator->blocks);
    if (changes(&emulator->tlb_flushes, memory_flush_count(memory, MEMORY_FLUSH_TLBS)) ||
        paged != emulator->data_is_paged || masked != emulator->pointers_are_masked)
        fast_tlb_flush(&emulator->path.tlb);
    emulator->data_is_paged = paged;
    emulator->pointers_are_masked = masked;
}

/* A function below that returns false has ended the run. */

static bool stop(struct run *run, enum emulator_stop_reason reason) {
    run->stop.reason = reason;
    return false;
}

static void observe_jump(const struct run *run, uint64_t pc, uint32_t bits) {
    struct fast_path *path = &run->emulator->path;
    path->reported_sp = run->hart->x[REG_SP];
    if (path->observer.jump) path->observer.jump(path->observer.context, run->hart, pc, bits);
}

static bool account_trap(struct run *run, const struct trap *trap, bool to_host) {
    struct trap_history *history = run->emulator->traps;
    if (history) trap_history_add(history, trap);
    if (to_host) {
        run->stop.trap = *trap;
        return stop(run, EMULATOR_TRAP);
    }
    observe_jump(run, trap->pc, 0);
    run->budget--;
    run->hart->cycle++;
    run->hart->time++;
    return !history || !trap_history_loops(history) || stop(run, EMULATOR_TRAP_LOOP);
}

static void observe(const struct run *run, const struct instruction *instruction) {
    const struct emulator_observer *observer = &run->emulator->path.observer;
    const struct step_effects *effects = &run->effects;
    if (observer->count && (!effects->trapped || instruction->operation == OP_ECALL))
        observer->count(observer->context, effects->pc, effects->bits, 1);
    if (!observer->instruction) return;
    struct executed executed = {instruction, effects->pc, effects->address,
                                effects->physical_address, .trapped = effects->trapped};
    if (!effects->device) {
        executed.load_size = effects->load_size;
        executed.store_size = effects->store_size;
    }
    if (instruction_is_vector_access(instruction)) executed.footprint = run->execution.footprint;
    observer->instruction(observer->context, run->hart, &executed);
}

static bool is_watched(const struct run *run, struct physical_range range) {
    const uint64_t watched = run->emulator->path.tlb.watched;
    return range.address < watched + WATCH_BYTES && watched < range.address + range.size;
}

static bool check_store(struct run *run, const struct physical_range *ranges, size_t count) {
    if (run->execution.store_refused) return stop(run, EMULATOR_NO_MEMORY);
    if (run->effects.device) return stop(run, EMULATOR_DEVICE_WRITE);
    for (size_t i = 0; i < count; i++)
        if (is_watched(run, ranges[i])) return stop(run, EMULATOR_WATCH);
    return true;
}

/* Follows up an instruction that went through `execution`. */
static bool account(struct run *run, const struct instruction *instruction) {
    const struct step_effects *effects = &run->effects;
    observe(run, instruction);
    if (effects->trapped) return account_trap(run, &effects->trap, effects->to_host);
    if (fast_path_reports(&run->emulator->path, instruction, effects->pc))
        observe_jump(run, effects->pc, effects->bits);
    run->budget--;
    run->stop.instructions++;
    const struct physical_range stored = {effects->physical_address, effects->store_size};
    const struct footprint *footprint = run->execution.footprint;
    if (stored.size) return check_store(run, &stored, 1);
    if (instruction->kind == KIND_VECTOR_STORE)
        return check_store(run, footprint->ranges, footprint->count);
    if (effects->device && memory_is_routed(effects->physical_address))
        return stop(run, EMULATOR_ROUTED_READ);
    if (instruction->operation == OP_MRET && run->emulator->traps)
        trap_history_return(run->emulator->traps);
    if (instruction->operation == OP_WFI && !(run->hart->mip & run->hart->mie))
        return stop(run, EMULATOR_WAIT);
    return !instruction_spins(instruction) || stop(run, EMULATOR_SPIN);
}

static bool is_translation_fence(const struct instruction *instruction) {
    if (!operation_is_csr(instruction->operation)) return instruction->operation == OP_SFENCE_VMA;
    return instruction_csr(instruction) == CSR_SATP;
}

static bool run_one(struct run *run) {
    struct emulator *emulator = run->emulator;
    if (g_hash_table_contains(emulator->breakpoints, &run->hart->pc))
        return stop(run, EMULATOR_BREAKPOINT);
    struct instruction instruction;
    uint64_t physical;
    if (execution_fetch(&run->execution, &instruction, &physical)) {
        observer_fetch(&emulator->path.observer, physical, 1);
        execution_run(&run->execution, &instruction);
    }
    if (instruction.operation == OP_FENCE_I) block_cache_flush(&emulator->blocks);
    if (is_translation_fence(&instruction)) emulator_flush(emulator);
    emulator->has_told_time |= instruction_tells_time(&instruction);
    return account(run, &instruction);
}

static struct block *block_at(struct emulator *emulator, const struct hart_state *hart,
                              uint64_t pc) {
    struct block *block = block_find(&emulator->path.blocks, pc, emulator->path.context);
    return block ? block : block_cache_add(&emulator->blocks, hart, pc);
}

/* Runs one block for an observer of instructions. */
static const struct slot *trace_block(const struct run *run, struct block *block) {
    struct fast_path *path = &run->emulator->path;
    const struct slot *end = fast_path_trace(block->slots, run->hart, path, 0, 0);
    if (end > block->slots && fast_path_reports(path, &end[-1].instruction, end[-1].pc))
        observe_jump(run, end[-1].pc, end[-1].instruction.bits);
    return end;
}

/* Runs whole blocks, up to an instruction that needs run_one(). Some budget always remains. */
static void run_blocks(struct run *run) {
    struct emulator *emulator = run->emulator;
    struct hart_state *hart = run->hart;
    struct fast_path *path = &emulator->path;
    bool traced = path->observer.instruction != NULL;
    uint64_t pc = hart->pc, budget = run->budget;
    fast_path_set_context(path, hart);
    while (budget > BLOCK_MAX_INSTRUCTIONS) {
        struct block *block = block_at(emulator, hart, pc);
        if (!block) break;
        int64_t allowance = traced ? 0 : MIN(budget - BLOCK_MAX_INSTRUCTIONS - 1, MOST_ALLOWANCE);
        const struct slot *end = traced ? trace_block(run, block)
                                        : block->slots->run(block->slots, hart, path, 0, allowance);
        budget -= allowance - path->exit_allowance;
        pc = path->exit_pc;
        if (G_UNLIKELY(pc == FAST_PATH_REFUSED)) {
            pc = end->pc;
            break;
        }
    }
    uint64_t completed = run->budget - budget;
    hart->pc = pc;
    hart->cycle += completed;
    hart->time += completed;
    hart->instret += completed;
    run->stop.instructions += completed;
    run->budget = budget;
}

/* Only what needs run_one() can enable an interrupt or change translation. */
static bool advance(struct run *run) {
    struct trap interrupt;
    if (hart_pending_interrupt(run->hart, &interrupt))
        return account_trap(run, &interrupt, !hart_take_trap(run->hart, &interrupt));
    drop_stale_caches(run->emulator, run->hart);
    run_blocks(run);
    return run_one(run);
}

struct emulator_stop emulator_run(struct emulator *emulator, struct hart_state *hart,
                                  uint64_t budget) {
    struct run run = {.emulator = emulator, .hart = hart, .budget = budget};
    run.execution = (struct execution){.hart = hart,
                                       .memory = emulator->path.memory,
                                       .devices = &emulator->devices,
                                       .observer = &emulator->path.observer,
                                       .effects = &run.effects,
                                       .footprint = &emulator->footprint};
    run.stop.reason = EMULATOR_BUDGET;
    hart->pc &= ~UINT64_C(1);
    while (run.budget > 0 && advance(&run)) continue;
    block_cache_report(&emulator->blocks);
    if (run.execution.observer->end) run.execution.observer->end(run.execution.observer->context);
    return run.stop;
}
