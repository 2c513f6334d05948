// What Verilator compiles: the core, with probes attached to its insides, behind ports that C++
// can use without knowing a struct's layout. sim/core/core.h and tea/trace.h define the values.
module sim_top
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;
  import control_pkg::*;
  import tea_pkg::*;
#(
  parameter bit WithTea = 1'b1
) (
  input  logic         clk_i,
  input  logic         rst_ni,
  // Read during reset.
  input  logic [15:0]  rob_size_i,
  input  logic [7:0]   issue_queue_size_i,
  input  logic [7:0]   load_queue_size_i,
  input  logic [7:0]   store_queue_size_i,
  input  logic [7:0]   mshrs_i,
  input  logic [3:0]   l1i_ways_i,
  input  logic [3:0]   l1d_ways_i,
  input  logic         check_i,
  input  logic         pipeline_i,
  // Time and interrupts.
  input  logic [31:0]  elapsed_i,
  output logic         quiet_o,
  input  logic         stop_i,
  input  logic         software_interrupt_i,
  input  logic         timer_interrupt_i,
  input  logic         invert_prediction_i,
  // Memory.
  output logic         request_valid_o,
  output logic [2:0]   request_kind_o,
  output logic [5:0]   request_tag_o,
  output word_t        request_word_o,
  output logic [7:0]   request_bytes_o,
  output xlen_t        request_data_o,
  input  logic         message_valid_i,
  input  logic [1:0]   message_kind_i,
  input  logic [5:0]   message_tag_i,
  input  logic         message_exclusive_i,
  input  logic         message_from_dram_i,
  input  line_t        message_line_i,
  input  line_data_t   message_data_i,
  output logic         release_valid_o,
  output logic         release_answers_probe_o,
  output logic         release_dirty_o,
  output line_t        release_line_o,
  output line_data_t   release_data_o,
  // The host.
  output logic         halted_o,
  output logic         halt_machine_o,
  output xlen_t        halt_cause_o,
  output xlen_t        halt_value_o,
  output xlen_t        halt_pc_o,
  input  logic [2:0]   host_op_i,
  input  logic [11:0]  host_index_i,
  input  xlen_t        host_value_i,
  output xlen_t        host_value_o,
  output xlen_t        counters_o      [NumCounters],
  // The trace.
  output count_t       committed_o,
  output logic         trap_o,
  output xlen_t        trap_cause_o,
  output logic         rob_empty_o,
  output count_t       dispatched_o,
  output rob_count_t   squashed_o,
  output logic [7:0]   blocking_tag_o,
  output logic         store_written_o,
  output logic [1:0]   tea_state_o,
  output signature_t   tea_flusher_o,
  output signature_t   tea_signatures_o[Width],
  output xlen_t        pcs_o           [Width],
  output logic [31:0]  bits_o          [Width],
  output signature_t   signatures_o    [Width],
  output areg_t        rds_o           [Width],
  output fflags_t      fflags_o        [Width],
  output xlen_t        results_o       [Width],
  output xlen_t        addresses_o     [Width],
  output xlen_t        store_data_o    [Width],
  output xlen_t        read_times_o    [Width],
  output logic [3:0]   store_sizes_o   [Width],
  // The pipeline view.
  output xlen_t        dispatch_pcs_o  [Width],
  output xlen_t        fetch_times_o   [Width],
  output xlen_t        decode_times_o  [Width],
  output logic [31:0]  dispatch_bits_o [Width],
  output shortint      dispatch_slots_o[Width],
  output shortint      issued_o        [NumIssuePorts],
  output shortint      completed_o     [NumResultPorts+1]
);
  request_t request;
  release_t released;
  halt_t halt;
  state_e tea_state;

  teasim_core #(
    .WithTea(WithTea)
  ) core (
    .clk_i,
    .rst_ni,
    .sizes_i({
      rob_size_i, issue_queue_size_i, load_queue_size_i, store_queue_size_i, mshrs_i, l1i_ways_i, l1d_ways_i
    }),
    .elapsed_i,
    .quiet_o,
    .interrupts_i({stop_i, software_interrupt_i, timer_interrupt_i}),
    .invert_prediction_i,
    .request_o(request),
    .request_data_o,
    .message_i({
      message_valid_i, message_kind_i, message_tag_i, message_exclusive_i, message_from_dram_i, message_line_i
    }),
    .message_data_i,
    .release_o(released),
    .release_data_o,
    .halted_o,
    .halt_o(halt),
    .host_i({host_op_i, host_index_i, host_value_i}),
    .host_value_o,
    .tea_state_o(tea_state),
    .tea_signatures_o,
    .tea_flusher_o
  );

  assign {request_valid_o, request_kind_o, request_tag_o, request_word_o, request_bytes_o} = request;
  assign {release_valid_o, release_answers_probe_o, release_dirty_o, release_line_o} = released;
  assign {halt_machine_o, halt_cause_o, halt_value_o, halt_pc_o} = halt;
  assign tea_state_o = tea_state;
  assign counters_o = core.counters.counts_q;

  // ---- The cycle.

  logic checks_q, views_pipeline_q, head_trapped_q;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) {checks_q, views_pipeline_q} <= {check_i, pipeline_i};
    head_trapped_q <= core.head_events.trap && !core.rob_empty;
  end

  assign committed_o = core.retired.instructions;
  assign trap_o = core.head_events.trap;
  assign trap_cause_o = mcause_of(core.control.trap.is_interrupt, core.control.trap.cause);
  assign rob_empty_o = core.head_events.rob_empty;
  assign dispatched_o = core.dispatched;
  assign store_written_o = core.lsu.store_performed && core.lsu.stores.writer.is_store && !core.lsu.writes_device;

  // For the trace, an instruction that traps leaves the ROB then, and is not squashed later.
  always_comb begin
    squashed_o = '0;
    if (core.flush) squashed_o = rob_distance(core.head.rob, core.tail.rob) - rob_count_t'(head_trapped_q);
    else if (core.squash.valid) squashed_o = rob_distance(core.squash.branch, core.tail.rob) - rob_count_t'(1);
  end

  rob_idx_t rows[Width], accessing[NumLoadPorts];
  assign rows = core.scheduler.oldest_rows;

  for (genvar lane = 0; lane < Width; lane++) begin : g_commits
    assign pcs_o[lane] = parcel_address(core.oldest_starts[lane], core.oldest_parcels[lane]);
    assign rds_o[lane] = core.oldest[lane].rd;
    assign fflags_o[lane] = core.scheduler.rob.status_q[rows[lane]].fflags;
    assign results_o[lane] = core.scheduler.register_read.registers_q[core.scheduler.rename.spares_q[rows[lane]]];
  end

  for (genvar port = 0; port < NumLoadPorts; port++) begin : g_load_pipes
    assign accessing[port] = core.lsu.loads.g_pipes[port].pipe.load_q.rob;
  end

  signature_probe signature_probe (
    .clk_i,
    .predicted_i       (core.frontend.predict),
    .predicted_block_i (core.frontend.ftq.tail_q.idx),
    .corrected_i       (core.frontend.correct),
    .fetch_i           (core.fetch_events),
    .decoded_i         (core.frontend.aligned_count),
    .decode_tail_i     (core.frontend.queue.tail_q),
    .aligned_i         (core.frontend.aligned),
    .dispatched_i      (core.dispatched),
    .decode_head_i     (core.frontend.queue.head_q),
    .positions_i       (core.positions),
    .store_blocked_i   (core.dispatch_activity.store_blocked),
    .squash_i          (core.squash),
    .address_reports_i (core.lsu.loads.address_reports),
    .translating_i     (core.lsu.loads.attempted),
    .data_reports_i    (core.lsu.loads.data_reports),
    .accessing_i       (accessing),
    .cache_missed_i    (core.lsu.loads.cache_missed),
    .fill_i            (core.replies[SourceData]),
    .from_dram_i       (core.message_q.from_dram),
    .stores_i          (core.store_events),
    .store_i           (core.lsu.stores.store.rob),
    .atomic_is_oldest_i(core.lsu.stores.atomic_is_oldest_i),
    .head_i            (core.head_events),
    .rows_i            (rows),
    .signatures_o,
    .bits_o
  );

  access_probe access_probe (
    .clk_i,
    .enable_i          (checks_q),
    .time_i            (core.counters.time_q),
    .load_attempts_i   (core.lsu.loads.attempts),
    .translating_i     (core.lsu.loads.attempted),
    .load_addresses_i  (core.lsu.loads.addresses),
    .data_reports_i    (core.lsu.loads.data_reports),
    .accessing_i       (accessing),
    .store_attempt_i   (core.lsu.stores.attempt.valid),
    .store_i           (core.lsu.stores.store),
    .store_address_i   (core.lsu.stores.address),
    .store_data_valid_i(core.executing[StoreDataPort]),
    .store_data_row_i  (core.uops[StoreDataPort].rob.idx),
    .store_data_i      (core.a[StoreDataPort]),
    .atomic_performed_i(core.lsu.stores.writer.performs_atomic),
    .atomic_writes_i   (core.lsu.write_bytes != '0),
    .atomic_data_i     (core.lsu.write_data),
    .rows_i            (rows),
    .commits_i         (core.oldest),
    .addresses_o,
    .store_data_o,
    .read_times_o,
    .store_sizes_o
  );

  stall_probe stall_probe (
    .clk_i,
    .rob_empty_i       (core.head_events.rob_empty),
    .head_unit_i       (core.oldest[0].unit),
    .awaits_line_i     (core.lsu.loads.queue.await_line_q[core.head.lq.idx]),
    .awaited_mshr_i    (mshr_idx_t'(core.lsu.loads.queue.blockers_q[core.head.lq.idx])),
    .awaits_reply_i    (core.lsu.loads.queue.await_reply_q[core.head.lq.idx]),
    .awaits_store_i    (core.lsu.loads.queue.await_store_q[core.head.lq.idx]),
    .awaits_tlb_i      (core.lsu.loads.queue.await_tlb_q[core.head.lq.idx]),
    .store_awaits_tlb_i(core.lsu.stores.queue.await_tlb_q[core.head.sq.idx]),
    .store_blocked_i   (core.dispatch_activity.store_blocked),
    .writer_waits_i    (core.lsu.stores.writer.head_waits_q),
    .writer_answer_i   (core.lsu.cache_answers[NumLoadPorts]),
    .fetch_sleeps_i    (core.frontend.fetch.asleep_q),
    .fetch_missed_i    (core.fetch_events.cache_missed),
    .fetch_mshr_i      (core.frontend.fetch.misses.mshr_o),
    .data_misses_i     (core.lsu.cache.misses.valid_q),
    .code_misses_i     (core.frontend.fetch.misses.valid_q),
    .walks_i           (core.walker.sent_q),
    .tag_o             (blocking_tag_o)
  );

  pipeline_probe pipeline_probe (
    .clk_i,
    .enable_i       (views_pipeline_q),
    .time_i         (core.counters.time_q),
    .fetched_i      (core.frontend.fetched),
    .fetched_block_i(core.frontend.fetch_ptr.idx),
    .fetched_start_i(core.frontend.fetch_start),
    .decoded_i      (core.frontend.aligned_count),
    .decode_tail_i  (core.frontend.queue.tail_q),
    .aligned_i      (core.frontend.aligned),
    .decode_head_i  (core.frontend.queue.head_q),
    .origins_i      (core.origins),
    .positions_i    (core.positions),
    .issued_i       (core.scheduler.issued),
    .issued_uops_i  (core.scheduler.issued_uops),
    .results_i      (core.results),
    .store_checked_i(core.lsu.stores.checked),
    .store_i        (core.lsu.stores.store.rob),
    .pcs_o          (dispatch_pcs_o),
    .fetch_times_o,
    .decode_times_o,
    .bits_o         (dispatch_bits_o),
    .slots_o        (dispatch_slots_o),
    .issued_o,
    .completed_o
  );
endmodule
