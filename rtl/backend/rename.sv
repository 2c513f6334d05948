// Rename: maps architectural registers onto one file of physical registers.
//
// There is no free list. Each ROB entry owns a spare register, which is the destination of the
// instruction in it; at commit, the register that this displaces becomes the entry's spare. So a
// register is always at hand, and a squash has nothing to give back.
//
// Squash: restores the map saved after the branch, or the committed map. Nothing commits in the
//         cycle of a squash of everything.
module rename
  import preset_pkg::*;
  import core_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_ni,
  input  count_t     count_i,
  input  decoded_lanes_t decoded_i,
  input  origin_lanes_t origins_i,
  input  position_lanes_t positions_i,
  output renamed_lanes_t renamed_o,
  input  count_t     committed_i,
  input  rob_entry_lanes_t commits_i,
  input  rob_idx_lanes_t commit_rows_i,
  input  squash_t    squash_i,
  input  areg_t      host_register_i,
  output preg_t      host_preg_o
);
  typedef preg_t [NumArchRegs-1:0] map_t;

  map_t map_q, map_d, checkpoint;
  map_t checkpoints_q[FtqEntries];
  map_t committed_q, committed_d;
  preg_t spares_q[RobEntries];
  preg_t displaced[Width];
  logic saves;
  ftq_idx_t saved_block;

  always_comb begin
    map_d = map_q;
    {saves, saved_block} = '0;
    checkpoint = map_q;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      renamed_o[lane] = '0;
      if (count_t'(lane) < count_i) begin
        for (int unsigned source = 0; source < NumSources; source++) begin
          renamed_o[lane].sources[source] = map_d[decoded_i[lane].rs[source]];
        end
        if (decoded_i[lane].rd != '0) renamed_o[lane].dest = spares_q[positions_i[lane].rob.idx];
        map_d[decoded_i[lane].rd] = renamed_o[lane].dest;
        if (decoded_i[lane].unit == UnitBranch) begin
          saves = 1'b1;
          saved_block = origins_i[lane].place.block;
          checkpoint = map_d;
        end
      end
    end
  end

  always_comb begin
    committed_d = committed_q;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      displaced[lane] = '0;
      if (count_t'(lane) < committed_i && commits_i[lane].rd != '0) begin
        displaced[lane] = committed_d[commits_i[lane].rd];
        committed_d[commits_i[lane].rd] = spares_q[commit_rows_i[lane]];
      end
    end
  end

  assign host_preg_o = committed_q[host_register_i];

  function automatic map_t identity_map();
    map_t map;
    for (int unsigned i = 0; i < NumArchRegs; i++) map[i] = preg_t'(i);
    return map;
  endfunction
  localparam map_t IdentityMap = identity_map();

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      map_q <= IdentityMap;
      committed_q <= IdentityMap;
      for (int unsigned i = 0; i < RobEntries; i++) spares_q[i] <= preg_t'(NumArchRegs + i);
    end else begin
      if (!squash_i.valid) map_q <= map_d;
      else if (squash_i.everything) map_q <= committed_q;
      else map_q <= checkpoints_q[squash_i.block];
      if (saves) checkpoints_q[saved_block] <= checkpoint;
      committed_q <= committed_d;
      for (int unsigned lane = 0; lane < Width; lane++) begin
        if (displaced[lane] != '0) spares_q[commit_rows_i[lane]] <= displaced[lane];
      end
    end
  end

  logic unused_branch;
  assign unused_branch = ^squash_i.branch;

`ifndef SYNTHESIS
  function automatic logic every_register_has_an_owner();
    logic [NumPhysRegs-1:0] owned = '0;
    for (int unsigned i = 0; i < NumArchRegs; i++) owned[committed_q[i]] = 1'b1;
    for (int unsigned i = 0; i < RobEntries; i++) owned[spares_q[i]] = 1'b1;
    return &owned;
  endfunction

  always_ff @(posedge clk_i) begin
    if (rst_ni && squash_i.valid) no_register_leaks : assert (every_register_has_an_owner());
  end
  zero_is_never_renamed : assert property (@(posedge clk_i) rst_ni |-> map_q[0] == '0);
`endif
endmodule
