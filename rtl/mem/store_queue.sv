// Store queue: holds each store, atomic and fence from dispatch until it has committed and been
// written, and answers loads' searches.
//
// Order:    head <= committed_i <= tail_i.
// Barriers: no younger load passes a fence, an atomic or a split store while it is here.
// Replay:   as in the load queue, for the TLB and for a split store's second half.
// Squash:   the caller moves the tail back; what lies outside the ring is dead.
module store_queue
  import preset_pkg::*;
  import riscv_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;
  import lsu_pkg::*;
(
  input  logic             clk_i,
  input  logic             rst_ni,
  output sq_ptr_t          head_o,
  input  sq_ptr_t          committed_i,
  input  sq_ptr_t          tail_i,
  output sq_set_t          live_o,
  // Dispatch.
  input  logic [Width-1:0] allocate_i,
  input  position_lanes_t  positions_i,
  input  store_lanes_t     stores_i,
  output sq_set_t          allocated_o,
  // The address pipeline, and data.
  output logic             claimed_o,
  input  logic             issued_i,
  input  sq_idx_t          issued_entry_i,
  output attempt_t         attempt_o,
  output store_t           store_o,
  output xlen_t            address_o,
  input  xlen_t            address_i,
  input  target_t          target_i,
  input  step_e            step_i,
  input  logic             checked_i,
  input  sq_idx_t          checked_entry_i,
  input  logic             wake_tlb_i,
  input  logic             data_valid_i,
  input  sq_idx_t          data_entry_i,
  input  xlen_t            data_i,
  // Loads.
  input  search_pipes_t    searches_i,
  output answer_pipes_t    answers_o,
  output xlen_pipes_t      forwarded_o,
  output sq_set_t          changed_o,    // In the last cycle.
  // Commit.
  output sq_set_t          finished_o,
  output exception_t       fault_o,      // Of the oldest uncommitted entry.
  // The writer.
  output store_status_t    head_status_o,
  output store_t           head_store_o,
  output target_halves_t   head_targets_o,
  output xlen_t            head_data_o,  // In its place in the word.
  input  logic             pop_i,
  output logic             upcoming_o,   // A committed store, not yet asked for.
  output word_t            upcoming_word_o,
  input  logic             upcoming_asked_i,
  output logic             busy_o
);
  store_t stores_q[StoreQueueEntries];
  xlen_t addresses_q[StoreQueueEntries], data_q[StoreQueueEntries];
  sq_targets_t targets_q, second_targets_q;
  sq_set_t addressed_q, checked_q, has_data_q, barrier_q, split_q, asked_q;
  sq_set_t page_fault_q, access_fault_q, misaligned_q, retry_q, await_tlb_q;
  sq_ptr_t head_q;

  function automatic sq_set_t only_if(logic condition, sq_idx_t entry);
    return sq_set_t'(condition) << entry;
  endfunction

  function automatic sq_idx_t oldest(sq_set_t set);
    return sq_idx_t'(ring_oldest(bits_t'(set), bit_idx_t'(head_q.idx)));
  endfunction

  function automatic xlen_t placed_data(sq_idx_t entry);
    return rotate_bytes(data_q[entry], addresses_q[entry][2:0]);
  endfunction

  assign head_o = head_q;
  assign live_o = sq_range(head_q, tail_i);
  assign finished_o = checked_q & has_data_q;

  sq_set_t fences, atomics;

  always_comb begin
    {allocated_o, fences, atomics} = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (allocate_i[lane]) begin
        allocated_o |= only_if(1'b1, positions_i[lane].sq.idx);
        fences |= only_if(stores_i[lane].unit == UnitFence, positions_i[lane].sq.idx);
        atomics |= only_if(stores_i[lane].unit == UnitAtomic, positions_i[lane].sq.idx);
      end
    end
  end

  // ---- Replay.

  sq_set_t ready;
  sq_idx_t claim, claim_q, replay_q, entry;
  logic claimed_q, replaying_q;

  assign ready = (retry_q | (wake_tlb_i ? await_tlb_q : '0)) & live_o;
  assign claimed_o = ready != '0;

  always_comb begin
    claim = '0;
    if (claimed_o) claim = oldest(ready);
  end

  assign entry = replaying_q ? replay_q : issued_entry_i;
  assign attempt_o = '{
      valid: (replaying_q || issued_i) && live_o[entry],
      replay: replaying_q,
      second_half: split_q[entry],
      entry: bit_idx_t'(entry),
      default: '0
  };
  assign store_o = stores_q[entry];
  assign address_o = addresses_q[entry];

  // ---- Searches.

  for (genvar port = 0; port < NumLoadPorts; port++) begin : g_searches
    store_search search (
      .search_i   (searches_i[port]),
      .head_i     (head_q),
      .addressed_i(addressed_q),
      .has_data_i (has_data_q),
      .barriers_i (barrier_q),
      .targets_i  (targets_q),
      .answer_o   (answers_o[port])
    );

    always_comb begin
      forwarded_o[port] = '0;
      if (answers_o[port].found == FoundData) begin
        forwarded_o[port] = placed_data(answers_o[port].store);
      end
    end
  end

  // ---- The writer.

  assign head_status_o = '{
      committed: head_q != committed_i,
      has_operands: finished_o[head_q.idx],
      splits: split_q[head_q.idx]
  };
  assign head_store_o = stores_q[head_q.idx];
  assign head_targets_o[0] = targets_q[head_q.idx];
  assign head_targets_o[1] = second_targets_q[head_q.idx];
  assign head_data_o = placed_data(head_q.idx);

  sq_set_t unasked;
  sq_idx_t upcoming;
  assign unasked = sq_range(head_q, committed_i) & ~asked_q & ~only_if(1'b1, head_q.idx);
  assign upcoming_o = unasked != '0;
  assign upcoming_word_o = targets_q[upcoming].word;

  always_comb begin
    upcoming = '0;
    if (upcoming_o) upcoming = oldest(unasked);
  end

  // ---- State.

  function automatic sq_set_t stepped(step_e step);
    return only_if(step_i == step, entry);
  endfunction

  sq_set_t kept, addressed, given_data;
  assign kept = ~allocated_o;
  assign addressed = stepped(StepTranslated) | stepped(StepFirstHalf);
  assign given_data = only_if(data_valid_i, data_entry_i);

  always_ff @(posedge clk_i) begin
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (allocate_i[lane]) stores_q[positions_i[lane].sq.idx] <= stores_i[lane];
    end
    if (attempt_o.valid) begin
      addresses_q[entry] <= address_i;
      if (attempt_o.second_half) second_targets_q[entry] <= target_i;
      else targets_q[entry] <= target_i;
    end
    if (data_valid_i) data_q[data_entry_i] <= data_i;

    addressed_q <= (addressed_q | addressed) & kept;
    checked_q <= ((checked_q | only_if(checked_i, checked_entry_i)) & kept) | fences;
    has_data_q <= ((has_data_q | given_data) & kept) | fences;
    barrier_q <= ((barrier_q | stepped(StepFirstHalf)) & kept) | fences | atomics;
    split_q <= (split_q | stepped(StepFirstHalf)) & kept;
    asked_q <= ((asked_q | only_if(upcoming_asked_i, upcoming)) & kept) | fences | atomics;
    page_fault_q <= (page_fault_q | stepped(StepPageFault)) & kept;
    access_fault_q <= (access_fault_q | stepped(StepAccessFault)) & kept;
    misaligned_q <= (misaligned_q | stepped(StepMisaligned)) & kept;
    retry_q <= (ready & ~only_if(claimed_o, claim)) | stepped(StepRetry) | stepped(StepFirstHalf);
    await_tlb_q <= (wake_tlb_i ? '0 : await_tlb_q & live_o) | stepped(StepAwaitTlb);
    changed_o <= addressed | given_data | only_if(pop_i, head_q.idx);

    claim_q <= claim;
    replay_q <= claim_q;
    claimed_q <= rst_ni && claimed_o;
    replaying_q <= claimed_q;
    head_q <= rst_ni ? head_q + sq_ptr_t'(pop_i) : '0;
  end

  function automatic exception_t fault_of(sq_idx_t faulty);
    exception_e cause = page_fault_q[faulty] ? ExcStorePage :
                        access_fault_q[faulty] ? ExcStoreAccess : ExcStoreMisaligned;
    // Each load cause is two below its store cause.
    if (is_load_reserved(stores_q[faulty])) cause = exception_e'(cause - 5'd2);
    return '{valid: 1'b1, cause: cause, value: half_address(addresses_q[faulty], split_q[faulty])};
  endfunction

  sq_set_t faulted;
  assign faulted = page_fault_q | access_fault_q | misaligned_q;

  always_comb begin
    fault_o = '0;
    if (faulted[committed_i.idx]) fault_o = fault_of(committed_i.idx);
  end

  assign busy_o = claimed_o || claimed_q || changed_o != '0;

`ifndef SYNTHESIS
  pop_needs_commit : assert property (@(posedge clk_i) rst_ni && pop_i |-> head_status_o.committed);
  claimed_port_is_free : assert property (@(posedge clk_i) rst_ni |-> !(replaying_q && issued_i));
`endif
endmodule
