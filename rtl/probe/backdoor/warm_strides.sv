// Teaches the L1D's stride table the loads that the emulator has run, as its own learning would.
// A stream runs ahead only once the core takes its load into a new line.
/* verilator lint_off BLKANDNBLK */
module warm_strides
  import preset_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;
  import lsu_pkg::*;
  import backdoor_pkg::*;
();
  // A stream whose prefetches are this many instructions early hides DRAM, and misses no more.
  localparam u64_t AmpleLead = 512;

  u64_t missed_at_q[PrefetchStreams];

  // `missed_at` is as a lesson's `next`.
  task automatic see(pc_hash_t load, vaddr_t address, u64_t missed_at);
    logic missed = missed_at != '0;
    stream_idx_t row = core.lsu.prefetcher.strides.row_for(load);
    stream_t old = core.lsu.prefetcher.strides.streams_q[row];
    logic is_taken = core.lsu.prefetcher.strides.valid_q[row];
    if (is_taken && core.lsu.prefetcher.strides.owners_q[row] == load) begin
      u64_t lead = (missed_at - missed_at_q[row]) << 1 << old.depth;
      if (missed) missed_at_q[row] = missed_at;
      core.lsu.prefetcher.strides.streams_q[row] =
          core.lsu.prefetcher.strides.after(old, address, missed && lead < AmpleLead);
    end else if (missed && is_taken && old.confidence != '0) begin
      core.lsu.prefetcher.strides.streams_q[row].confidence = old.confidence - 2'd1;
    end else if (missed) begin
      core.lsu.prefetcher.strides.valid_q[row]   = 1'b1;
      core.lsu.prefetcher.strides.owners_q[row]  = load;
      core.lsu.prefetcher.strides.streams_q[row] = '{address: address, default: '0};
    end
  endtask
endmodule
/* verilator lint_on BLKANDNBLK */
