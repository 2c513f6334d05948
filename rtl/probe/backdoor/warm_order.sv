// Teaches the dependence predictor the loads that would have violated memory order in what the
// emulator has run, and lets it forgive them about as often as it would have.
/* verilator lint_off BLKANDNBLK */
module warm_order
  import core_pkg::*;
  import backdoor_pkg::*;
();
  localparam int unsigned ColumnW = $bits(pc_hash_t) / 2;  // As in the predictor.

  task automatic pass(u64_t load_cycles);
    u64_t groups = u64_t'(core.lsu.loads.predictor.groups_q) + load_cycles;
    core.lsu.loads.predictor.groups_q = forgiveness_t'(groups);
    if (groups >> $bits(forgiveness_t) != '0) core.lsu.loads.predictor.valid_q = '0;
  endtask

  task automatic mark(pc_hash_t load);
    logic [$bits(pc_hash_t)-ColumnW-1:0] row = load[$bits(pc_hash_t)-1:ColumnW];
    if (!core.lsu.loads.predictor.valid_q[row]) core.lsu.loads.predictor.marks.rows_q[row] = '0;
    core.lsu.loads.predictor.valid_q[row] = 1'b1;
    core.lsu.loads.predictor.marks.rows_q[row][load[ColumnW-1:0]] = 1'b1;
  endtask
endmodule
/* verilator lint_on BLKANDNBLK */
