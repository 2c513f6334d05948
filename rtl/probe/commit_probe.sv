// What the instructions that commit in this cycle have computed.
module commit_probe
  import preset_pkg::*;
  import core_pkg::*;
  import probe_pkg::*;
(
  // For each commit lane.
  output areg_lanes_t   rds_o,
  output fflags_lanes_t fflags_o,
  output xlen_lanes_t   results_o
);
  // The outputs hold still while nothing commits, and so cost nothing.
  /* verilator lint_off NOLATCH */
  always_latch begin
    if (core.retired.instructions != '0) begin
      for (int unsigned lane = 0; lane < Width; lane++) begin
        automatic rob_idx_t row = core.scheduler.oldest_rows[lane];
        automatic preg_t dest = core.scheduler.rename.spares_q[row];
        automatic logic has_flags = raises_fflags(core.oldest[lane].unit);
        rds_o[lane] = core.oldest[lane].rd;
        fflags_o[lane] = has_flags ? core.scheduler.rob.fflags_q[row] : '0;
        results_o[lane] = core.scheduler.register_read.registers_q[dest];
      end
    end
  end
  /* verilator lint_on NOLATCH */
endmodule
