// Issue queue: one pool for all units. Instructions wait here for their sources and a port.
// With AluQueueEntries, issue_steering divides the pool.
//
// Timing: an instruction selected in one cycle is on uops_o in the next, while its registers are
//         read. If its port is bypassed it wakes its readers then, so they follow back to back;
//         other results wake them as they are written. No wakeup is speculative.
// Stores: issue twice, the address and the data each when it is ready.
// Squash: squashed entries leave, and are not selected in that cycle.
module issue_queue
  import preset_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import issue_pkg::*;
(
  input  logic            clk_i,
  input  logic            rst_ni,
  input  logic [7:0]      size_i,
  input  count_t          offered_i,
  output count_t          room_o,
  input  count_t          count_i,
  input  decoded_lanes_t  decoded_i,
  input  origin_lanes_t   origins_i,
  input  position_lanes_t positions_i,
  input  renamed_lanes_t  renamed_i,
  input  result_ports_t   results_i,
  input  unavailable_t    unavailable_i,
  input  rob_ptr_t        rob_head_i,
  input  squash_t         squash_i,
  output port_set_t       issued_o,
  output uop_ports_t      uops_o,
  output sources_ports_t  sources_o,
  output logic            busy_o
);
  uop_t uops_q[IssueQueueEntries];
  sources_t sources_q[IssueQueueEntries];
  iq_set_kinds_t kinds_q;
  iq_set_t unissued_q, data_unissued_q;

  function automatic iq_idx_t entry_of(iq_set_t onehot);
    logic [127:0] both_words = 128'(onehot);
    bits_t low = both_words[63:0], high = both_words[127:64];
    return iq_idx_t'({high != '0, onehot_index(low | high)});
  endfunction

  // ---- Allocation.

  iq_set_t free, allocated;
  iq_set_lanes_t offers, allocations;
  iq_set_kinds_t added;
  iq_idx_lanes_t entries;
  kind_e new_kind;
  count_t pool_room, steered_room;
  assign room_o = AluQueueEntries != 0 && steered_room < pool_room ? steered_room : pool_room;

  always_comb begin
    free = ~(unissued_q | data_unissued_q) & ~({IssueQueueEntries{1'b1}} << size_i);
    pool_room = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      offers[lane] = free & -free;
      pool_room += count_t'(free != '0);
      free ^= offers[lane];
    end
  end

  always_comb begin
    allocated = '0;
    new_kind = KindNone;
    for (int unsigned kind = 0; kind < NumKinds; kind++) added[kind] = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      allocations[lane] = '0;
      entries[lane] = '0;
      if (count_t'(lane) < count_i) begin
        allocations[lane] = offers[lane];
        entries[lane] = entry_of(offers[lane]);
        allocated |= offers[lane];
        new_kind = kind_of(decoded_i[lane].unit);
        added[new_kind] |= offers[lane];
      end
    end
  end

  function automatic queue_idx_t entry_for(unit_e unit, ftq_idx_t block, position_t position);
    logic unused_fields = ^position;
    if (unit < UnitLoad) return queue_idx_t'(block);
    if (is_vector(unit)) return queue_idx_t'(position.vq.idx);
    if (in_load_queue(unit)) return queue_idx_t'(position.lq.idx);
    return in_store_queue(unit) ? queue_idx_t'(position.sq.idx) : queue_idx_t'(block);
  endfunction

  // ---- Wakeup.

  wakeup_ports_t wakeups;
  waits_t waits;
  iq_set_sources_t waiting;

  for (genvar port = 0; port < NumResultPorts; port++) begin : g_wakeups
    if (port < NumIntegerPorts) begin : g_early
      assign wakeups[port] = issued_o[port] ? uops_o[port].dest : '0;
    end else begin : g_late
      assign wakeups[port] = results_i[port].dest;
    end
  end

  scoreboard scoreboard (
    .clk_i,
    .rst_ni,
    .count_i,
    .renamed_i,
    .wakeups_i(wakeups),
    .waits_o  (waits)
  );

  wakeup_matrix matrix (
    .clk_i,
    .count_i,
    .renamed_i,
    .entries_i  (entries),
    .allocated_i(allocated),
    .waits_i    (waits),
    .wakeups_i  (wakeups),
    .waiting_o  (waiting)
  );

  // ---- Select.

  iq_set_t squashed, granted, second_alu;
  iq_set_ports_t grants;
  port_set_t selected;

  issue_select select (
    .clk_i,
    .count_i,
    .allocations_i(allocations),
    .allocated_i  (allocated),
    .positions_i,
    .rob_head_i,
    .squash_i,
    .squashed_o   (squashed),
    .kinds_i      (kinds_q),
    .second_alu_i (second_alu),
    .ready_i      (unissued_q & ~waiting[0] & (kinds_q[KindStore] | ~(waiting[1] | waiting[2]))),
    .data_ready_i (data_unissued_q & ~waiting[1]),
    .unavailable_i,
    .grants_o     (grants)
  );

  always_comb begin
    granted  = '0;
    selected = '0;
    for (int unsigned port = 0; port < NumIssuePorts; port++) begin
      if (port != StoreDataPort) granted |= grants[port];
      selected |= port_set_t'(grants[port] != '0) << port;
    end
  end

  logic steering_busy;
  assign busy_o = selected != '0 || issued_o != '0 || steering_busy;

  if (AluQueueEntries != 0) begin : g_split
    issue_steering steering (
      .clk_i,
      .rst_ni,
      .offered_i,
      .decoded_i,
      .room_o       (steered_room),
      .allocations_i(allocations),
      .unissued_i   (unissued_q),
      .granted_i    (granted),
      .second_alu_o (second_alu),
      .busy_o       (steering_busy)
    );
  end else begin : g_pooled
    logic unused_offer;
    assign unused_offer = ^offered_i;
    assign {steered_room, second_alu, steering_busy} = '0;
  end

  for (genvar port = 0; port < NumIssuePorts; port++) begin : g_ports
    uop_t uop_q;
    sources_t operands_q;
    assign uops_o[port] = uop_q;
    assign sources_o[port] = operands_q;

    always_ff @(posedge clk_i) begin
      if (selected[port]) begin
        uop_q <= uops_q[entry_of(grants[port])];
        operands_q <= sources_q[entry_of(grants[port])];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (count_t'(lane) < count_i) begin
        sources_q[entries[lane]] <= renamed_i[lane].sources;
        uops_q[entries[lane]] <= '{
            rob: positions_i[lane].rob,
            dest: renamed_i[lane].dest,
            unit: decoded_i[lane].unit,
            entry: entry_for(decoded_i[lane].unit, origins_i[lane].place.block, positions_i[lane]),
            parcel: origins_i[lane].place.parcel,
            compressed: origins_i[lane].place.compressed,
            op: decoded_i[lane].op
        };
      end
    end
    if (count_i != '0) begin
      for (int unsigned kind = 0; kind < NumKinds; kind++) begin
        kinds_q[kind] <= (kinds_q[kind] & ~allocated) | added[kind];
      end
    end
    if (!rst_ni) begin
      unissued_q <= '0;
      data_unissued_q <= '0;
      issued_o <= '0;
    end else begin
      unissued_q <= (unissued_q & ~granted & ~squashed) | (allocated & ~added[KindNone]);
      data_unissued_q <= (data_unissued_q & ~grants[StoreDataPort] & ~squashed) | added[KindStore];
      issued_o <= selected;
    end
  end

`ifndef SYNTHESIS
  dispatch_needs_room : assert property (@(posedge clk_i) rst_ni |-> count_i <= room_o);
  for (genvar port = 0; port < NumIssuePorts; port++) begin : g_checks
    iq_set_t grant;
    assign grant = grants[port];
    one_grant_a_port : assert property (@(posedge clk_i) rst_ni |-> $onehot0(grant));
  end
  squashed_are_not_selected :
  assert property (@(posedge clk_i) rst_ni |-> (granted & squashed) == '0);
  an_entry_takes_one_port :
  assert property (@(posedge clk_i)
      rst_ni |-> $countones(granted) == $countones(selected[StoreDataPort-1:0]));
`endif
endmodule
