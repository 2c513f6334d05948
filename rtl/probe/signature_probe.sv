// Golden's source: all nine events, and the bits, of every instruction in flight. Simulation only.
//
// It shares no storage with the TEA unit, and follows an instruction where that unit follows a
// queue entry, so that each checks the other.
module signature_probe
  import preset_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
  import mem_pkg::*;
  import lsu_pkg::*;
  import tea_pkg::*;
(
  input  logic                    clk_i,
  // The front end.
  input  logic                    predicted_i,
  input  ftq_idx_t                predicted_block_i,
  input  logic                    corrected_i,
  input  fetch_events_t           fetch_i,
  input  count_t                  decoded_i,
  input  decode_row_t             decode_tail_i,
  input  aligned_t                aligned_i         [Width],
  // Dispatch.
  input  count_t                  dispatched_i,
  input  decode_row_t             decode_head_i,
  input  position_t               positions_i       [Width],
  input  logic                    store_blocked_i,
  input  squash_t                 squash_i,
  // Loads, at the TLB and at the cache.
  input  report_t                 address_reports_i [NumLoadPorts],
  input  load_t                   translating_i     [NumLoadPorts],
  input  report_t                 data_reports_i    [NumLoadPorts],
  input  rob_idx_t                accessing_i       [NumLoadPorts],
  input  logic [NumLoadPorts-1:0] cache_missed_i,
  input  reply_t                  fill_i,
  input  logic                    from_dram_i,
  // Stores and atomics.
  input  store_events_t           stores_i,
  input  rob_idx_t                store_i,
  input  logic                    atomic_is_oldest_i,
  // Commit.
  input  head_events_t            head_i,
  input  rob_idx_t                rows_i            [Width],
  output signature_t              signatures_o      [Width],
  output logic [31:0]             bits_o            [Width]
);
  typedef logic [5:0] fill_number_t;

  typedef struct packed {
    logic [31:0] bits;
    signature_t  signature;
  } instruction_t;

  // The fill that a load sleeps on.
  typedef struct packed {
    logic         valid;
    mshr_idx_t    mshr;
    fill_number_t number;
  } awaited_t;

  signature_t blocks_q[FtqEntries];
  instruction_t decoded_q[2**$bits(decode_row_t)];
  logic [31:0] bits_q[RobEntries];
  signature_t signatures_q[RobEntries];
  awaited_t awaited_q[RobEntries];
  fill_number_t fills_q[NumMshrs];
  logic [2**$bits(fill_number_t)-1:0] from_dram_q[NumMshrs];
  logic predicts_again_q, refetches_q;

  // ---- Before dispatch.

  always_ff @(posedge clk_i) begin
    if (predicted_i && !predicts_again_q) blocks_q[predicted_block_i] <= '0;
    if (fetch_i.cache_missed) blocks_q[fetch_i.block].dr_l1 <= 1'b1;
    if (fetch_i.tlb_missed) blocks_q[fetch_i.block].dr_tlb <= 1'b1;
    predicts_again_q <= !squash_i.valid && (corrected_i || (predicts_again_q && !predicted_i));

    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (count_t'(lane) < decoded_i) begin
        decoded_q[decode_row_t'(decode_tail_i+decode_row_t'(lane))] <= '{
            bits: aligned_i[lane].bits,
            signature: aligned_i[lane].origin.place.parcel == '0 ?
                blocks_q[aligned_i[lane].origin.place.block] : '0
        };
      end
    end
    if (store_blocked_i) begin
      decoded_q[decode_row_t'(decode_head_i+decode_row_t'(dispatched_i))].signature.dr_sq <= 1'b1;
    end
  end

  // ---- In the ROB.

  function automatic instruction_t dispatching(int unsigned lane);
    instruction_t instruction = decoded_q[decode_row_t'(decode_head_i+decode_row_t'(lane))];
    instruction.signature.fl_mo = lane == 0 && refetches_q;
    return instruction;
  endfunction

  mshr_idx_t filled;
  assign filled = mshr_idx_t'(fill_i.index);

  always_ff @(posedge clk_i) begin
    refetches_q <= head_i.reorders || (refetches_q && dispatched_i == '0 && !head_i.trap);
    if (fill_i.valid) begin
      from_dram_q[filled][fills_q[filled]] <= from_dram_i;
      fills_q[filled] <= fills_q[filled] + fill_number_t'(1);
    end

    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (count_t'(lane) < dispatched_i) begin
        {bits_q[positions_i[lane].rob.idx], signatures_q[positions_i[lane].rob.idx]} <= dispatching(lane);
        awaited_q[positions_i[lane].rob.idx] <= '0;
      end
    end

    if (squash_i.valid && !squash_i.everything) signatures_q[squash_i.branch.idx].fl_mb <= 1'b1;

    for (int unsigned port = 0; port < NumLoadPorts; port++) begin
      if (address_reports_i[port].step inside {StepAwaitTlb, StepRetry}) begin
        signatures_q[translating_i[port].rob].st_tlb <= 1'b1;
      end
      if (cache_missed_i[port]) signatures_q[accessing_i[port]].st_l1 <= 1'b1;
      if (data_reports_i[port].step != StepNone) begin
        if (awaited_q[accessing_i[port]].valid &&
            from_dram_q[awaited_q[accessing_i[port]].mshr][awaited_q[accessing_i[port]].number]) begin
          signatures_q[accessing_i[port]].st_llc <= 1'b1;
        end
        awaited_q[accessing_i[port]] <= '{
            valid: data_reports_i[port].step == StepAwaitLine,
            mshr: mshr_idx_t'(data_reports_i[port].blocker),
            number: fills_q[mshr_idx_t'(data_reports_i[port].blocker)]
        };
      end
    end

    if (stores_i.tlb_missed != '0) signatures_q[store_i].st_tlb <= 1'b1;
    if (stores_i.atomic_missed) signatures_q[rows_i[0]].st_l1 <= 1'b1;
    if (atomic_is_oldest_i && stores_i.head_filled_from_dram && signatures_q[rows_i[0]].st_l1) begin
      signatures_q[rows_i[0]].st_llc <= 1'b1;
    end
  end

  always_comb begin
    for (int unsigned lane = 0; lane < Width; lane++) begin
      bits_o[lane] = bits_q[rows_i[lane]];
      signatures_o[lane] = signatures_q[rows_i[lane]];
    end
    signatures_o[0].fl_ex = head_i.flushes;
    if (head_i.trap) signatures_o[0] = '{fl_ex: 1'b1, default: '0};
  end

  logic unused_fields;
  assign unused_fields = ^{fetch_i.freed, squash_i, fill_i.index, stores_i.allocated, head_i.rob_empty};
endmodule
