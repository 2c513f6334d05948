// The shim between core.h and one Verilated model. It is compiled once for each, with MODEL_*
// macros, and model_names.hpp to name the generated classes.
#include "sim/core/model.h"

#include "model_names.hpp"
#include "sim/core/backdoor.h"
#include "sim/core/context.hpp"
#include "sim/core/vectors.hpp"

#include <bitset>
#include <cstring>
#include <memory>
#include <new>
#if MODEL_WAVES
#include "sim/core/waves.hpp"
#endif
#ifdef MODEL_COVERAGE
#include <random>
#include <verilated_cov.h>
#endif

namespace {

constexpr unsigned reset_cycles = 4;
constexpr unsigned line_shift = 6;
constexpr unsigned vector_words = 32 * Preset::VectorLength / 64;
constexpr uint64_t interrupt_bit = uint64_t{1} << 63;
// Verilator 5.032 aborts on the waves of a flattened model that has no name.
constexpr bool needs_name = MODEL_WAVES && VERILATOR_VERSION_INTEGER > 5006000;
static_assert(Preset::Width <= TRACE_MAX_WIDTH, "a trace record must hold a commit group");

constexpr unsigned size_or(unsigned size, unsigned own) {
    return size != 0 ? size : own;
}

class Model final : public core {
  public:
    Model(const core_functions *table, const core_options &options)
        : core{table, {}}, context(options.seed), checks(options.check),
          views_pipeline(options.pipeline) {
        top.rob_size_i = options.sizes.rob;
        top.issue_queue_size_i = options.sizes.issue_queue;
        top.load_queue_size_i = options.sizes.load_queue;
        top.store_queue_size_i = options.sizes.store_queue;
        top.mshrs_i = options.sizes.mshrs;
        top.l1i_ways_i = options.sizes.l1i_ways;
        top.l1d_ways_i = options.sizes.l1d_ways;
        top.width_i = size_or(options.sizes.width, Preset::Width);
        top.ftq_size_i = size_or(options.sizes.ftq, Preset::FtqEntries);
        top.l1i_mshrs_i = size_or(options.sizes.l1i_mshrs, Preset::NumMshrs);
        top.prefetches_i = options.sizes.prefetches;
        top.check_i = options.check;
        top.pipeline_i = options.pipeline;
#if MODEL_WAVES
        context.traceEverOn(true);
        start_monitor(options.commit_trace_path);
#endif
        top.rst_ni = 0;
        write_inputs({});
        context.assertOn(false);
        for (unsigned cycle = 0; cycle < reset_cycles; cycle++) tick();
        context.assertOn(true);
        top.rst_ni = 1;
        clear_registers();
    }

    ~Model() {
        context.make_current(); // Verilator's scopes leave the current context, not their own.
        if (MODEL_WAVES) top.final(); // The commit monitor ends its trace.
#ifdef MODEL_COVERAGE
        const std::string path = MODEL_COVERAGE "/" + std::to_string(std::random_device()());
        context.coveragep()->write(path.c_str());
#endif
    }

    bool open_waves(const char *path, error *error) {
#if MODEL_WAVES
        return waves.open(top, path, error);
#else
        return error_set(error, "%s: the %s core cannot write waves", path, MODEL_NAME);
#endif
    }

    bool save_waves([[maybe_unused]] error *error) {
#if MODEL_WAVES
        return waves.save(error);
#else
        return true;
#endif
    }

    void record_waves(bool on, uint64_t cycle) {
        records_waves = on;
        wave_cycle = cycle;
    }

    void step(const core_inputs &inputs) {
        write_inputs(inputs);
        if (inputs.backdoor && inputs.elapsed != 0) open_backdoor(*inputs.backdoor);
        tick();
        read_outputs();
    }

    void teach(const core_backdoor &backdoor, const core_lesson &lesson) {
        top.rootp->sim_top__DOT__backdoor__DOT__teach(reinterpret_cast<uintptr_t>(&backdoor),
                                                      lesson.kind, lesson.address, lesson.other,
                                                      lesson.next);
    }

    void read_counters(uint64_t counters[TRACE_COUNTERS]) const {
        static_assert(sizeof top.counters_o ==
                          (size_t{TRACE_COUNTERS} + TRACE_STRUCTURES) * sizeof *counters,
                      "the RTL and trace.h must list the same counters");
        std::memcpy(counters, &top.counters_o[0], TRACE_COUNTERS * sizeof *counters);
    }

    void read_full_cycles(uint64_t cycles[TRACE_STRUCTURES]) const {
        std::memcpy(cycles, &top.counters_o[TRACE_COUNTERS], TRACE_STRUCTURES * sizeof *cycles);
    }

    void read_vector_counters(uint64_t counters[TRACE_VECTOR_COUNTERS]) const {
        static_assert(sizeof top.vector_counters_o == TRACE_VECTOR_COUNTERS * sizeof *counters,
                      "the probe and trace.h must list the same counters");
        std::memcpy(counters, &top.vector_counters_o[0], sizeof top.vector_counters_o);
    }

    bool read_head(uint64_t *pc, uint32_t *bits) const {
        *pc = top.pcs_o[0];
        *bits = top.bits_o[0];
        return !top.rob_empty_o;
    }

  private:
    // It is idle without a path.
    void start_monitor(const char *path) {
        const std::string plusarg = path ? std::string("+teasim_trace=") + path : "";
        const char *arguments[] = {plusarg.c_str()};
        context.commandArgs(1, arguments);
    }

    // The register files have no reset. This takes no simulated time.
    void clear_registers() {
        for (uint16_t index = 1; index < 2 * TRACE_FIRST_FP; index++) {
            core_inputs inputs{};
            inputs.host = {CORE_HOST_WRITE_REGISTER, index, 0};
            step(inputs);
        }
        for (uint16_t index = 0; index != vector_words; index++) {
            core_inputs inputs{};
            inputs.host = {CORE_HOST_WRITE_VECTOR, index, 0};
            step(inputs);
        }
        step({});
    }

    void open_backdoor(const core_backdoor &backdoor) {
        top.rootp->sim_top__DOT__backdoor__DOT__act(reinterpret_cast<uintptr_t>(&backdoor),
                                                    backdoor.cures,
                                                    backdoor.quota(backdoor.context));
    }

    void tick() {
        if (MODEL_ASSERTIONS || MODEL_WAVES) context.make_current();
        dump_waves(0);
        top.clk_i = 0;
        top.eval();
        dump_waves(1);
        top.clk_i = 1;
        top.eval();
        wave_cycle += top.elapsed_i;
        if (MODEL_ASSERTIONS && context.gotError()) outputs.failure = context.first_message.c_str();
    }

    // A cycle is two time units. Work at the host port takes no time, and is not shown.
    void dump_waves([[maybe_unused]] unsigned phase) {
#if MODEL_WAVES
        if (records_waves && top.elapsed_i != 0) waves.dump(2 * wave_cycle + phase);
#endif
    }

    void write_inputs(const core_inputs &inputs) {
        top.elapsed_i = inputs.elapsed;
        top.stop_i = inputs.stop;
        top.timer_interrupt_i = inputs.timer_interrupt;
        top.software_interrupt_i = inputs.software_interrupt;
        top.invert_prediction_i = inputs.mispredict;
        top.host_op_i = inputs.host.op;
        top.host_index_i = inputs.host.index & 0xfff;
        top.host_value_i = inputs.host.value;
        top.message_valid_i = inputs.message != nullptr;
        if (inputs.message) write_message(*inputs.message);
    }

    // The RTL's device port carries a whole word, with the bytes in their places.
    void write_message(const core_message &message) {
        top.message_kind_i = message.kind;
        top.message_tag_i = message.kind == CORE_REPLY ? message.tag : 0;
        top.message_exclusive_i = message.exclusive;
        top.message_from_dram_i = message.from_dram;
        top.message_line_i = message.kind == CORE_REPLY ? 0 : message.address >> line_shift;
        const unsigned offset = message.tag == device_tag ? device_offset : 0;
        std::memcpy(reinterpret_cast<uint8_t *>(&top.message_data_i[0]) + offset, message.data,
                    CORE_LINE_BYTES - offset);
    }

    void read_outputs() {
        outputs.quiet = top.quiet_o;
        outputs.halted = top.halted_o;
        outputs.asleep = top.asleep_o;
        outputs.request.valid = top.request_valid_o;
        outputs.release.valid = top.release_valid_o;
        if (top.request_valid_o) read_request();
        if (top.release_valid_o) read_release();
        if (top.halted_o) read_halt();
        if (top.asleep_o) read_sleep();
        read_trace();
        if (vector_words != 0) vectors.read_commits(top, outputs, checks);
        if (vector_words != 0 && checks) VectorReader::read_accesses(top, outputs.vectors);
        if (views_pipeline) read_pipeline();
    }

    void read_request() {
        core_request &request = outputs.request;
        request.kind = top.request_kind_o;
        request.tag = top.request_tag_o;
        request.address = top.request_word_o << 3;
        if (request.kind == CORE_READ_DEVICE || request.kind == CORE_WRITE_DEVICE) {
            device_tag = request.tag;
            device_offset = __builtin_ctz(top.request_bytes_o);
            request.address += device_offset;
            request.size = std::bitset<8>(top.request_bytes_o).count();
            request.data = top.request_data_o >> 8 * device_offset;
        } else {
            request.address &= ~uint64_t{CORE_LINE_BYTES - 1};
        }
    }

    void read_release() {
        core_release &release = outputs.release;
        release.answers_probe = top.release_answers_probe_o;
        release.dirty = top.release_dirty_o;
        release.address = uint64_t{top.release_line_o} << line_shift;
        std::memcpy(release.data, &top.release_data_o[0], CORE_LINE_BYTES);
    }

    void read_halt() {
        outputs.stop.cause = top.halt_cause_o;
        outputs.stop.value = top.halt_value_o;
        outputs.stop.pc = top.halt_pc_o;
        outputs.stop.mode = top.halt_machine_o ? 3 : 0;
        outputs.host_value = top.host_value_o;
    }

    void read_sleep() {
        outputs.awaits.timer = top.awaits_timer_o;
        outputs.awaits.software = top.awaits_software_o;
        outputs.awaits.sample = top.awaits_sample_o;
    }

    void read_trace() {
        trace_record &trace = outputs.trace;
        trace.commits = top.committed_o + top.trap_o;
        trace.trap = top.trap_o;
        trace.interrupt = top.trap_o && (top.trap_cause_o & interrupt_bit);
        trace.rob_empty = top.rob_empty_o;
        trace.dispatched = top.dispatched_o;
        trace.squashed = top.squashed_o;
        trace.blocking_tag = top.blocking_tag_o;
        trace.store_written = top.store_written_o;
        trace.waiting_store = {top.waiting_store_pc_o, top.waiting_store_address_o};
        trace.empty_slots = top.empty_slots_o;
        trace.tea.state = top.tea_state_o;
        trace.tea.flusher_signature = top.tea_flusher_o;
        // Copying every lane costs less than mispredicting how many there are.
        if (trace.commits != 0) {
            for (unsigned lane = 0; lane < Preset::Width; lane++) read_commit(lane);
            static_assert(sizeof trace.delays == sizeof top.delays_o,
                          "the RTL and trace.h must list the same delays");
            std::memcpy(trace.delays, &top.delays_o[0], sizeof trace.delays);
        }
        if (trace.trap) {
            trace_commit trap{};
            trap.pc = trace.commit[0].pc;
            trap.bits = trace.interrupt ? 0 : trace.commit[0].bits;
            trap.signature = trace.commit[0].signature;
            trap.result = top.trap_cause_o;
            outputs.trap_value = top.trap_value_o;
            trace.commit[0] = trap;
        }
    }

    void read_commit(unsigned lane) {
        trace_commit &commit = outputs.trace.commit[lane];
        outputs.trace.tea.signatures[lane] = top.tea_signatures_o[lane];
        commit.pc = top.pcs_o[lane];
        commit.bits = top.bits_o[lane];
        commit.signature = top.signatures_o[lane];
        commit.rd = top.rds_o[lane];
        commit.fflags = top.fflags_o[lane];
        commit.result = top.results_o[lane];
        commit.address = top.addresses_o[lane];
        commit.producer = top.producers_o[lane];
        commit.selected = top.selected_o[lane];
        if (checks) {
            commit.store_data = top.store_data_o[lane];
            commit.read_time = top.read_times_o[lane];
            commit.second_read_time = top.second_read_times_o[lane];
            commit.store_size = top.store_sizes_o[lane];
        }
    }

    void read_pipeline() {
        trace_pipeline &pipeline = outputs.pipeline;
        for (unsigned lane = 0; lane < top.dispatched_o; lane++) {
            pipeline.dispatch[lane] = {top.dispatch_pcs_o[lane], top.fetch_times_o[lane],
                                       top.decode_times_o[lane], top.dispatch_bits_o[lane],
                                       top.dispatch_slots_o[lane]};
        }
        pipeline.issues = gather_slots(top.issued_o, pipeline.issued);
        pipeline.completions = gather_slots(top.completed_o, pipeline.completed);
    }

    template <typename Ports> static uint8_t gather_slots(const Ports &ports, uint16_t *slots) {
        constexpr size_t port_count = sizeof ports / sizeof ports[0];
        static_assert(port_count <= TRACE_MAX_PORTS, "trace_pipeline must hold every port");
        uint8_t count = 0;
        for (size_t port = 0; port < port_count; port++) {
            if (ports[port] != UINT16_MAX) slots[count++] = ports[port];
        }
        return count;
    }

    Context context;
    Top top{&context, needs_name ? "TOP" : ""};
#if MODEL_WAVES
    Waves waves;
#endif
    VectorReader vectors;
    const bool checks, views_pipeline;
    bool records_waves = false;
    uint64_t wave_cycle = 0;
    unsigned device_tag = CORE_TAGS, device_offset = 0;
};

core *create(const core_options *options, error *error);

const core_functions functions = {
    create,
    [](core *core) { delete static_cast<Model *>(core); },
    [](core *core, const core_inputs *inputs) { static_cast<Model *>(core)->step(*inputs); },
    [](const core *core, uint64_t *counters) {
        static_cast<const Model *>(core)->read_counters(counters);
    },
    [](const core *core, uint64_t *pc, uint32_t *bits) {
        return static_cast<const Model *>(core)->read_head(pc, bits);
    },
    [](core *core, bool on, uint64_t cycle) {
        static_cast<Model *>(core)->record_waves(on, cycle);
    },
    [](core *core, error *error) { return static_cast<Model *>(core)->save_waves(error); },
    [](const core *core, uint64_t *cycles) {
        static_cast<const Model *>(core)->read_full_cycles(cycles);
    },
    [](const core *core, uint64_t *counters) {
        static_cast<const Model *>(core)->read_vector_counters(counters);
    },
    [](core *core, const core_backdoor *backdoor, const core_lesson *lesson) {
        static_cast<Model *>(core)->teach(*backdoor, *lesson);
    },
};

core *create(const core_options *options, error *error) {
    try {
        auto model = std::make_unique<Model>(&functions, *options);
        if (!options->wave_path || model->open_waves(options->wave_path, error))
            return model.release();
    } catch (const std::bad_alloc &) {
        error_set(error, "out of memory for the %s core", MODEL_NAME);
    }
    return nullptr;
}

} // namespace

extern "C" const core_model MODEL_SYMBOL = {
    MODEL_NAME,
    MODEL_PRESET,
    MODEL_ASSERTIONS,
    MODEL_WAVES,
    MODEL_TEA,
    Preset::Width,
    {Preset::RobEntries, Preset::IssueQueueEntries, Preset::LoadQueueEntries,
     Preset::StoreQueueEntries, Preset::NumMshrs, Preset::L1Ways, Preset::L1Ways, Preset::Width,
     Preset::FtqEntries, Preset::NumMshrs, true},
    Preset::L1Sets,
    Preset::L1Sets,
    Preset::L1TlbEntries,
    Preset::L2TlbEntries,
    &functions,
    Preset::LoadLatency,
    {Preset::HasZba, Preset::HasZbb, Preset::HasRva23, Preset::VectorLength},
    Preset::DirectionEntries,
    Preset::BtbEntries,
    Preset::VectorSpareRegs,
};
