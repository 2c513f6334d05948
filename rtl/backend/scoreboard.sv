// Scoreboard: which sources of the instructions being dispatched are not ready yet.
//
// A wakeup in the same cycle counts, as does a destination in an earlier lane. A squash changes
// nothing: a register is marked again when it is next allocated.
module scoreboard
  import preset_pkg::*;
  import core_pkg::*;
  import issue_pkg::*;
(
  input  logic             clk_i,
  input  logic             rst_ni,
  input  count_t           count_i,
  input  renamed_lanes_t renamed_i,
  input  wakeup_ports_t wakeups_i,
  output logic [Width-1:0] waits_o  [NumSources]
);
  logic [2**$bits(preg_t)-1:0] pending_q, pending_d;

  always_comb begin
    pending_d = pending_q;
    for (int unsigned port = 0; port < NumResultPorts; port++) begin
      if (wakeups_i[port].valid) pending_d[wakeups_i[port].dest] = 1'b0;
    end
    for (int unsigned source = 0; source < NumSources; source++) waits_o[source] = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (count_t'(lane) < count_i) begin
        for (int unsigned source = 0; source < NumSources; source++) begin
          waits_o[source][lane] = pending_d[renamed_i[lane].sources[source]];
        end
        pending_d[renamed_i[lane].dest] = renamed_i[lane].dest != '0;
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) pending_q <= '0;
    else pending_q <= pending_d;
  end
endmodule
