// Fetch buffer: holds fetched blocks, checks each one's predicted shape, and cuts those that were
// right into instructions. It is indexed by the low bits of fetch-target queue pointers.
//
// Order:      head <= check <= arrived <= fill_ptr_i. A block is checked two cycles after its fill
//             at the earliest, which gives the cache's read its second cycle.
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
  input  window_t        window_i,
  input  fetched_t       fetched_i,
  output logic           correct_o,
  output ftq_ptr_t       correct_ptr_o,
  output shape_t         correct_shape_o,
  input  logic           take_i,
  output count_t         count_o,
  output aligned_lanes_t instructions_o,
  input  logic           squash_i,
  input  ftq_ptr_t       resume_i,
  output logic           busy_o
);
  localparam int unsigned Depth = FtqEntries < 8 ? FtqEntries : 8;
  typedef logic [$clog2(Depth)-1:0] row_t;

  window_t windows_q[Depth];
  fetched_t fetched_q[Depth];
  ftq_ptr_t head_q, head_d, check_q, arrived_q;
  parcel_idx_t parcel_q, parcel_d;  // The next one to leave the head block.
  shape_t shape, shape_q;
  logic correct_q;

  assign has_room_o = ftq_ptr_t'(fill_ptr_i - head_q) != ftq_ptr_t'(Depth);

  function automatic logic has_faulted(row_t row);
    return fetched_q[row].fault.page || fetched_q[row].fault.access;
  endfunction

  logic checks, confirmed;
  assign checks = check_q != arrived_q && !correct_q;
  assign confirmed = shape == fetched_q[row_t'(check_q)].shape || has_faulted(row_t'(check_q));

  predecoder predecoder (
    .valid_i (checks),
    .window_i(windows_q[row_t'(check_q)]),
    .first_i (fetched_q[row_t'(check_q)].start[5:1]),
    .shape_o (shape)
  );

  assign correct_o = correct_q;
  assign correct_ptr_o = check_q;
  assign correct_shape_o = shape_q;

  // A block that faulted yields one instruction, which carries the fault.
  function automatic aligned_t cut(ftq_idx_t block, parcel_idx_t parcel);
    row_t row = row_t'(block);
    logic [1:0] low = parcel[3:2], high = low + 2'd1;
    logic [31:0] bits = 32'(parcels_from(windows_q[row][low], windows_q[row][high], parcel[1:0]));
    logic compressed = bits[1:0] != 2'b11;
    pc_hash_t start_hash = pc_hash_t'(fetched_q[row].start >> 1);
    parcel_count_t after = parcel_count_t'(parcel) + parcel_count_t'(compressed ? 1 : 2);
    place_t place = '{
        block: block,
        parcel: parcel,
        compressed: compressed,
        ends_block: after == fetched_q[row].shape.parcels || has_faulted(row)
    };
    return '{
        fault: fetched_q[row].fault,
        origin: '{pc_hash: start_hash + pc_hash_t'(parcel), place: place},
        bits: compressed ? 32'(bits[15:0]) : bits
    };
  endfunction

  always_comb begin
    head_d   = head_q;
    parcel_d = parcel_q;
    count_o  = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      instructions_o[lane] = '0;
      if (take_i && head_d != check_q) begin
        instructions_o[lane] = cut(head_d.idx, parcel_d);
        count_o = count_t'(lane + 1);
        head_d += ftq_ptr_t'(instructions_o[lane].origin.place.ends_block);
        parcel_d += parcel_idx_t'(instructions_o[lane].origin.place.compressed ? 1 : 2);
        if (instructions_o[lane].origin.place.ends_block) parcel_d = '0;
      end
    end
  end

  assign busy_o = check_q != fill_ptr_i || count_o != '0;

  always_ff @(posedge clk_i) begin
    if (fill_i) begin
      windows_q[row_t'(fill_ptr_i)] <= window_i;
      fetched_q[row_t'(fill_ptr_i)] <= fetched_i;
    end
    shape_q <= shape;
    if (!rst_ni || squash_i) begin
      head_q <= rst_ni ? resume_i : '0;
      check_q <= rst_ni ? resume_i : '0;
      arrived_q <= rst_ni ? resume_i : '0;
      parcel_q <= '0;
      correct_q <= 1'b0;
    end else begin
      head_q <= head_d;
      check_q <= check_q + ftq_ptr_t'(checks && confirmed);
      arrived_q <= correct_q ? check_q : fill_ptr_i;
      parcel_q <= parcel_d;
      correct_q <= checks && !confirmed;
    end
  end

`ifndef SYNTHESIS
  fill_needs_room : assert property (@(posedge clk_i) rst_ni && fill_i |-> has_room_o);
`endif
endmodule
