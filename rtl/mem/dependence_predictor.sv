// Dependence predictor: a load that has violated memory order no longer passes a store whose
// address is unknown. Programs change phase, so all are forgiven together, after every 32,768
// cycles in which a load is dispatched.
//
// Lookup: one for each load pipeline, answered in the next cycle.
// Table:  a bit for each hash of an address, in a RAM. Each row has a valid bit, so that one cycle
//         clears them all.
module dependence_predictor
  import preset_pkg::*;
  import core_pkg::*;
  import lsu_pkg::*;
(
  input  logic                    clk_i,
  input  logic                    rst_ni,
  input  logic                    dispatches_load_i,
  input  attempt_pipes_t          attempts_i,
  input  load_pipes_t             loads_i,
  output logic [NumLoadPorts-1:0] cautious_o,
  input  logic                    violated_i,
  input  pc_hash_t                violator_i
);
  localparam int unsigned ColumnW = $bits(pc_hash_t) / 2;
  localparam int unsigned Rows = DependenceEntries >> ColumnW;
  typedef logic [$clog2(Rows)-1:0] row_t;
  typedef logic [ColumnW-1:0] column_t;
  typedef logic [2**ColumnW-1:0] marks_t;

  logic [Rows-1:0] valid_q;
  forgiveness_t groups_q;

  logic [NumLoadPorts-1:0] reads, read_q;
  row_t [NumLoadPorts-1:0] rows;
  column_t [NumLoadPorts-1:0] columns_q;
  marks_t [NumLoadPorts-1:0] found;

  always_comb begin
    {reads, rows} = '0;
    if (valid_q != '0) begin
      for (int unsigned port = 0; port < NumLoadPorts; port++) begin
        rows[port]  = row_t'(loads_i[port].pc_hash >> ColumnW);
        reads[port] = attempts_i[port].valid && valid_q[rows[port]];
      end
    end
  end

  row_t violator_row;
  marks_t mark, mask;

  always_comb begin
    {violator_row, mark, mask} = '0;
    if (violated_i) begin
      violator_row = row_t'(violator_i >> ColumnW);
      mark = marks_t'(1) << column_t'(violator_i);
      mask = valid_q[violator_row] ? mark : '1;
    end
  end

  ram #(
    .Width    ($bits(marks_t)),
    .Depth    (Rows),
    .ReadPorts(NumLoadPorts)
  ) marks (
    .clk_i,
    .read_i      (reads),
    .read_row_i  (rows),
    .read_data_o (found),
    .write_i     (violated_i),
    .write_row_i (violator_row),
    .write_mask_i(mask),
    .write_data_i(mark)
  );

  always_comb begin
    cautious_o = '0;
    if (read_q != '0) begin
      for (int unsigned port = 0; port < NumLoadPorts; port++) begin
        cautious_o[port] = read_q[port] && found[port][columns_q[port]];
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (reads != '0) begin
      for (int unsigned port = 0; port < NumLoadPorts; port++) begin
        columns_q[port] <= column_t'(loads_i[port].pc_hash);
      end
    end
    read_q <= reads;
    if (violated_i) valid_q[violator_row] <= 1'b1;
    if (dispatches_load_i) begin
      groups_q <= groups_q + 1'b1;
      if (&groups_q) valid_q <= '0;
    end
    if (!rst_ni) begin
      valid_q  <= '0;
      groups_q <= '0;
    end
  end
endmodule
