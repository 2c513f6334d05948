// Wakeup matrix: which issue-queue entries still wait for one of their sources.
//
// Row p holds a bit for each entry that waits for register p, so a wakeup is one row read. An
// entry that starts to wait withdraws the bit that its last waiter left, so a squash need clear
// nothing. A row is cleared as its register is allocated, so reset need clear only row 0.
//
// Timing: waiting_o already reflects this cycle's wakeups.
module wakeup_matrix
  import preset_pkg::*;
  import core_pkg::*;
  import issue_pkg::*;
#(
  parameter int unsigned Source = 0
) (
  input  logic             clk_i,
  input  logic             rst_ni,
  input  count_t           count_i,
  input  renamed_lanes_t   renamed_i,
  input  iq_idx_lanes_t    entries_i,
  input  iq_set_t          allocated_i,
  input  logic [Width-1:0] waits_i,  // The lane's source is not ready.
  input  wakeup_ports_t    wakeups_i,
  output iq_set_t          waiting_o
);
  iq_set_t rows_q[NumPhysRegs];
  preg_t awaited_q[IssueQueueEntries];
  iq_set_t waiting_q, starting;

  always_comb begin
    waiting_o = waiting_q;
    if (waiting_q != '0) begin
      for (int unsigned port = 0; port < NumResultPorts; port++) begin
        waiting_o &= ~rows_q[wakeups_i[port]];
      end
    end
  end

  always_comb begin
    starting = '0;
    if (waits_i != '0) begin
      for (int unsigned lane = 0; lane < Width; lane++) begin
        starting |= iq_set_t'(waits_i[lane]) << entries_i[lane];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    waiting_q <= (waiting_o & ~allocated_i) | starting;
    if (count_i != '0) begin
      for (int unsigned lane = 0; lane < Width; lane++) rows_q[renamed_i[lane].dest] <= '0;
    end
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (waits_i[lane]) begin
        rows_q[awaited_q[entries_i[lane]]][entries_i[lane]] <= 1'b0;
        rows_q[renamed_i[lane].sources[Source]][entries_i[lane]] <= 1'b1;
        awaited_q[entries_i[lane]] <= renamed_i[lane].sources[Source];
      end
    end
    if (!rst_ni) rows_q[0] <= '0;
  end
endmodule
