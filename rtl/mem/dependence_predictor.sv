// Dependence predictor: a load that has violated memory order no longer passes a store whose
// address is unknown. All are forgiven together, every 32,768 loads, since programs change phase.
module dependence_predictor
  import preset_pkg::*;
  import core_pkg::*;
(
  input  logic             clk_i,
  input  logic             rst_ni,
  input  origin_lanes_t    origins_i,
  input  logic [Width-1:0] loads_i,
  output logic [Width-1:0] cautious_o,
  input  logic             violated_i,
  input  pc_hash_t         violator_i,
  input  count_t           loads_committed_i
);
  logic [DependenceEntries-1:0] cautious_q;
  logic [15:0] loads_q;

  always_comb begin
    cautious_o = '0;
    for (int unsigned lane = 0; lane < Width; lane++) begin
      if (loads_i[lane]) cautious_o |= Width'(cautious_q[origins_i[lane].pc_hash]) << lane;
    end
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni || loads_q[15]) begin
      cautious_q <= '0;
      loads_q <= '0;
    end else begin
      if (violated_i) cautious_q[violator_i] <= 1'b1;
      loads_q <= loads_q + 16'(loads_committed_i);
    end
  end
endmodule
