// Wakeup matrix: which issue-queue entries still wait for each of their sources.
//
// Row p holds a bit for each entry that waits for register p, so a wakeup is one row read. An
// entry that starts to wait withdraws the bit that its last waiter left, so a squash need clear
// nothing. A row is cleared as its register is allocated, so it needs no reset.
//
// Timing: waiting_o already reflects this cycle's wakeups.
module wakeup_matrix
  import preset_pkg::*;
  import core_pkg::*;
  import issue_pkg::*;
(
  input  logic            clk_i,
  input  count_t          count_i,
  input  renamed_lanes_t  renamed_i,
  input  iq_idx_lanes_t   entries_i,
  input  iq_set_t         allocated_i,
  input  waits_t          waits_i,
  input  wakeup_ports_t   wakeups_i,
  output iq_set_sources_t waiting_o
);
  iq_set_t rows_q[NumPhysRegs][NumSources];
  preg_t awaited_q[IssueQueueEntries][NumSources];
  iq_set_sources_t waiting_q, starting;

  always_comb begin
    waiting_o = waiting_q;
    for (int unsigned port = 0; port < NumResultPorts; port++) begin
      if (wakeups_i[port] != '0) begin
        for (int unsigned source = 0; source < NumSources; source++) begin
          waiting_o[source] &= ~rows_q[wakeups_i[port]][source];
        end
      end
    end
  end

  always_comb begin
    starting = '{default: '0};
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (waits_i[lane] != '0) begin
        for (int unsigned source = 0; source < NumSources; source++) begin
          starting[source] |= iq_set_t'(waits_i[lane][source]) << entries_i[lane];
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    for (int unsigned source = 0; source < NumSources; source++) begin
      waiting_q[source] <= (waiting_o[source] & ~allocated_i) | starting[source];
    end
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (count_t'(lane) < count_i) begin
        rows_q[renamed_i[lane].dest] <= '{default: '0};
        for (int unsigned source = 0; source < NumSources; source++) begin
          if (waits_i[lane][source]) begin
            rows_q[awaited_q[entries_i[lane]][source]][source][entries_i[lane]] <= 1'b0;
            rows_q[renamed_i[lane].sources[source]][source][entries_i[lane]] <= 1'b1;
            awaited_q[entries_i[lane]][source] <= renamed_i[lane].sources[source];
          end
        end
      end
    end
  end
endmodule
