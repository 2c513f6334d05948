// Fetch buffer: holds fetched blocks, checks each one's predicted shape as far as the exit that it
// takes, and cuts those that were right into instructions, from as many blocks as it takes.
//
// Order:      head <= check <= arrived <= tail. A block's window arrives in the cycle after its
//             fill, and is checked in the next at the earliest. It can leave in the one after
//             that, or later in a preset with a longer pipeline.
// Handshake:  fill_i only with has_room_o. With take_i, count_o instructions leave.
// Correction: correct_o lasts one cycle, in which the caller drops that block and all after it.
// Squash:     empties the buffer, and wins over all else.
module fetch_buffer
  import preset_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  output logic           has_room_o,
  input  logic           fill_i,
  input  ftq_ptr_t       fill_ptr_i,
  input  block_t         block_i,
  input  window_t        window_i,
  input  parcel_count_t  parcels_i,  // How much of the window was fetched.
  input  fetch_fault_t   fault_i,
  output logic           correct_o,
  output ftq_ptr_t       correct_ptr_o,
  output shape_t         shape_o,  // With correct_o, the true one.
  input  logic           take_i,
  output count_t         count_o,
  output aligned_lanes_t instructions_o,
  input  logic           squash_i,
  output logic           busy_o
);
  localparam int unsigned ExtraStages = MispredictPenalty - LeastMispredictPenalty;
  localparam int unsigned RowW = $clog2(6 + ExtraStages);
  localparam int unsigned Depth = 2 ** RowW;
  typedef logic [RowW-1:0] row_t;
  typedef logic [RowW:0] ptr_t;  // The extra bit tells full from empty.

  typedef struct {
    ftq_ptr_t      block;
    pc_hash_t      start_hash;
    fetch_fault_t  fault;
    parcel_count_t fetched;
    parcel_count_t to_check;
    exit_idx_t     last;
    parcel_count_t length;
  } entry_t;

  window_t windows_q[Depth];
  shape_t shapes_q[Depth];
  entry_t entries_q[Depth];
  ptr_t head_q, head_d, arrived_q, tail_q;
  ptr_t checked_q[ExtraStages+1];  // The check pointer, and what it was in the cycles before.
  parcel_idx_t parcel_q, parcel_d;  // The next one to leave the head block.

  assign has_room_o = ptr_t'(tail_q - head_q) != ptr_t'(Depth);

  function automatic logic has_faulted(row_t row);
    return entries_q[row].fault.page || entries_q[row].fault.access;
  endfunction

  entry_t filled;
  logic ends_early;
  assign ends_early = block_i.shape[block_i.last].kind != ExitPlain && block_i.length < parcels_i;
  assign filled.block = fill_ptr_i;
  assign filled.start_hash = pc_hash_t'(site_of(block_i.start));
  assign filled.fault = fault_i;
  assign filled.fetched = parcels_i;
  assign filled.to_check = ends_early ? block_i.length : parcels_i;
  assign filled.last = block_i.last;
  assign filled.length = block_i.length;

  // ---- Checking.

  row_t check;
  logic checks, confirmed;
  assign check = row_t'(checked_q[0]);
  assign checks = checked_q[0] != arrived_q && !correct_o;
  assign correct_ptr_o = entries_q[check].block;

  // A check need look no further than the branch or jump at which the block is to end. If it
  // fails, the predecoder has the next cycle to find the whole shape.
  predecoder predecoder (
    .valid_i  (checks || correct_o),
    .window_i (windows_q[check]),
    .parcels_i(correct_o ? entries_q[check].fetched : entries_q[check].to_check),
    .shape_o
  );

  always_comb begin
    confirmed = 1'b1;
    if (checks && !has_faulted(check)) begin
      for (int unsigned i = 0; i < BlockExits; i++) begin
        if (exit_idx_t'(i) <= entries_q[check].last) confirmed &= shape_o[i] == shapes_q[check][i];
      end
    end
  end

  // ---- Cutting. A block that faulted yields one instruction, which carries the fault.

  function automatic aligned_t cut(row_t row, parcel_idx_t parcel);
    logic [31:0] bits = {windows_q[row][parcel_idx_t'(parcel+1'b1)], windows_q[row][parcel]};
    logic compressed = bits[1:0] != 2'b11;
    parcel_count_t after = parcel_count_t'(parcel) + parcels_in(compressed);
    place_t place = '{
        block: entries_q[row].block.idx,
        parcel: parcel,
        compressed: compressed,
        ends_block: after == entries_q[row].length || has_faulted(row)
    };
    return '{
        fault: entries_q[row].fault,
        origin: '{pc_hash: entries_q[row].start_hash + pc_hash_t'(parcel), place: place},
        bits: compressed ? 32'(bits[15:0]) : bits
    };
  endfunction

  always_comb begin
    head_d   = head_q;
    parcel_d = parcel_q;
    count_o  = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      instructions_o[lane] = '0;
      if (take_i && head_d != checked_q[ExtraStages]) begin
        instructions_o[lane] = cut(row_t'(head_d), parcel_d);
        count_o = count_t'(lane + 1);
        head_d += ptr_t'(instructions_o[lane].origin.place.ends_block);
        parcel_d += parcel_idx_t'(parcels_in(instructions_o[lane].origin.place.compressed));
        if (instructions_o[lane].origin.place.ends_block) parcel_d = '0;
      end
    end
  end

  assign busy_o = checked_q[ExtraStages] != tail_q || count_o != '0;

  always_ff @(posedge clk_i) begin
    if (arrived_q != tail_q) windows_q[row_t'(arrived_q)] <= window_i;
    if (fill_i) begin
      shapes_q[row_t'(tail_q)] <= block_i.shape;
      entries_q[row_t'(tail_q)] <= filled;
    end
    if (!rst_ni || squash_i) begin
      {head_q, arrived_q, tail_q, parcel_q, correct_o} <= '0;
      checked_q <= '{default: '0};
    end else begin
      head_q <= head_d;
      parcel_q <= parcel_d;
      checked_q[0] <= checked_q[0] + ptr_t'(checks && confirmed);
      for (int unsigned i = 1; i <= ExtraStages; i++) checked_q[i] <= checked_q[i-1];
      arrived_q <= correct_o ? checked_q[0] : tail_q;
      tail_q <= correct_o ? checked_q[0] : tail_q + ptr_t'(fill_i);
      correct_o <= !confirmed;
    end
  end

  logic unused_fields;
  assign unused_fields = ^block_i;

`ifndef SYNTHESIS
  fill_needs_room : assert property (@(posedge clk_i) rst_ni && fill_i |-> has_room_o);
  correction_lasts_one_cycle :
  assert property (@(posedge clk_i) rst_ni && correct_o |=> !correct_o);
  correction_stops_fetch : assert property (@(posedge clk_i) rst_ni && correct_o |-> !fill_i);
`endif
endmodule
