// For a pipeline viewer: when each instruction was fetched and decoded, and which are dispatched,
// issued and completed in this cycle. Simulation only.
module pipeline_probe
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
(
  input  logic        clk_i,
  input  logic        enable_i,
  input  xlen_t       time_i,
  input  logic        fetched_i,
  input  ftq_idx_t    fetched_block_i,
  input  xlen_t       fetched_start_i,
  input  count_t      decoded_i,
  input  decode_row_t decode_tail_i,
  input  aligned_t    aligned_i     [Width],
  input  decode_row_t decode_head_i,
  input  origin_t     origins_i     [Width],
  input  position_t   positions_i   [Width],
  input  port_set_t   issued_i,
  input  uop_t        issued_uops_i [NumIssuePorts],
  input  result_t     results_i     [NumResultPorts],
  input  logic        store_checked_i,
  input  rob_idx_t    store_i,                         // Now in the first of its two stages.
  // A dispatch lane's instruction, and a port's ROB entry, or -1.
  output xlen_t       pcs_o         [Width],
  output xlen_t       fetch_times_o [Width],
  output xlen_t       decode_times_o[Width],
  output logic [31:0] bits_o        [Width],
  output shortint     slots_o       [Width],
  output shortint     issued_o      [NumIssuePorts],
  output shortint     completed_o   [NumResultPorts+1]
);
  xlen_t starts_q[FtqEntries], fetch_times_q[FtqEntries];
  xlen_t decode_times_q[2**$bits(decode_row_t)];
  logic [31:0] bits_q[2**$bits(decode_row_t)];
  rob_idx_t store_q;

  function automatic decode_row_t row_after(decode_row_t row, int unsigned lane);
    return decode_row_t'(32'(row) + lane);
  endfunction

  function automatic shortint slot_if(logic valid, rob_idx_t row);
    return valid ? shortint'(row) : -1;
  endfunction

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      if (fetched_i) begin
        starts_q[fetched_block_i] <= fetched_start_i;
        fetch_times_q[fetched_block_i] <= time_i;
      end
      for (int unsigned lane = 0; lane < Width; lane++) begin
        if (count_t'(lane) < decoded_i) begin
          decode_times_q[row_after(decode_tail_i, lane)] <= time_i;
          bits_q[row_after(decode_tail_i, lane)] <= aligned_i[lane].bits;
        end
      end
      store_q <= store_i;
    end
  end

  // The outputs hold still while disabled, and so cost nothing.
  /* verilator lint_off NOLATCH */
  always_latch begin
    if (enable_i) begin
      for (int unsigned lane = 0; lane < Width; lane++) begin
        pcs_o[lane] = parcel_address(starts_q[origins_i[lane].place.block], origins_i[lane].place.parcel);
        fetch_times_o[lane] = fetch_times_q[origins_i[lane].place.block];
        decode_times_o[lane] = decode_times_q[row_after(decode_head_i, lane)];
        bits_o[lane] = bits_q[row_after(decode_head_i, lane)];
        slots_o[lane] = shortint'(positions_i[lane].rob.idx);
      end
      for (int unsigned port = 0; port < NumIssuePorts; port++) begin
        issued_o[port] = slot_if(issued_i[port] && port != StoreDataPort, issued_uops_i[port].rob.idx);
      end
      for (int unsigned port = 0; port < NumResultPorts; port++) begin
        completed_o[port] = slot_if(results_i[port].valid, results_i[port].rob);
      end
      completed_o[NumResultPorts] = slot_if(store_checked_i, store_q);
    end
  end
  /* verilator lint_on NOLATCH */
endmodule
