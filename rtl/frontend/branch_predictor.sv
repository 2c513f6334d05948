// Branch predictor: offers one fetch block a cycle, from a BTB, two TAGEs and a return stack.
//
// Handshake: with predict_i, block_o is whole and the predictor moves past it at the next edge.
//            Without, only its history and return-stack fields are.
// Restart:   wins over predict_i.
// Reset:     none for the BTB, since every shape is checked against the bytes fetched.
module branch_predictor
  import preset_pkg::*;
  import riscv_pkg::*;
  import frontend_pkg::*;
(
  input  logic     clk_i,
  input  logic     rst_ni,
  input  logic     predict_i,
  input  logic     invert_i,       // For tests: predict the other direction.
  output block_t   block_o,
  input  restart_e restart_i,
  input  block_t   restart_block_i,
  input  logic     learn_shape_i,  // Of the block at restart_block_i.start.
  input  shape_t   shape_i,
  input  logic     train_i,
  input  block_t   train_block_i,
  input  logic     train_mispredicted_i
);
  localparam int unsigned BtbIdxW = $clog2(BtbEntries);
  localparam int unsigned TargetW = 38;  // An Sv39 address, less bit 0.
  typedef logic [15:0] btb_tag_t;

  typedef struct packed {
    btb_tag_t tag;
    shape_t   shape;
  } btb_entry_t;

  xlen_t pc_q;
  history_t history_q;
  btb_entry_t btb_q[BtbEntries];
  xlen_t returns_q[ReturnStackEntries];
  return_idx_t return_idx_q;

  function automatic logic [BtbIdxW-1:0] btb_row(xlen_t pc);
    return BtbIdxW'((pc >> 1) ^ (pc >> (BtbIdxW + 1)));
  endfunction

  function automatic btb_tag_t btb_tag(xlen_t pc);
    return btb_tag_t'((pc >> (BtbIdxW + 1)) ^ (pc >> (BtbIdxW + 17)));
  endfunction

  function automatic logic is_indirect(ending_e ending);
    return ending == EndsIndirectJump || ending == EndsIndirectCall;
  endfunction

  function automatic xlen_t block_end(xlen_t start, parcel_count_t parcels);
    return start + xlen_t'({parcels, 1'b0});
  endfunction

  shape_t shape;
  logic direction;
  logic [TargetW-1:0] indirect_target;

  always_comb begin
    shape = '{ending: EndsPlain, parcels: window_parcels(pc_q[5:1]), target: '0};
    if (predict_i) begin
      if (btb_q[btb_row(pc_q)].tag == btb_tag(pc_q)) shape = btb_q[btb_row(pc_q)].shape;
    end
  end

  tage #(
    .ValueW        (1),
    .Entries       (DirectionEntries),
    .Tables        (6),
    .HistoryLengths({8'd64, 8'd34, 8'd18, 8'd9, 8'd4, 8'd0})
  ) directions (
    .clk_i,
    .rst_ni,
    .lookup_i       (shape.ending == EndsBranch),
    .pc_i           (pc_q[31:1]),
    .history_i      (history_q),
    .value_o        (direction),
    .train_i        (train_i && train_block_i.shape.ending == EndsBranch),
    .train_pc_i     (train_block_i.start[31:1]),
    .train_history_i(train_block_i.history),
    .train_value_i  (train_block_i.taken),
    .mispredicted_i (train_mispredicted_i)
  );

  tage #(
    .ValueW        (TargetW),
    .Entries       (TargetEntries),
    .Tables        (4),
    .HistoryLengths({8'd64, 8'd24, 8'd8, 8'd0})
  ) targets (
    .clk_i,
    .rst_ni,
    .lookup_i       (is_indirect(shape.ending)),
    .pc_i           (pc_q[31:1]),
    .history_i      (history_q),
    .value_o        (indirect_target),
    .train_i        (train_i && is_indirect(train_block_i.shape.ending)),
    .train_pc_i     (train_block_i.start[31:1]),
    .train_history_i(train_block_i.history),
    .train_value_i  (train_block_i.next[TargetW:1]),
    .mispredicted_i (train_mispredicted_i)
  );

  logic  taken;
  xlen_t next;

  always_comb begin
    taken = shape.ending == EndsBranch ? direction ^ invert_i : shape.ending != EndsPlain;
    if (!taken) next = block_end(pc_q, shape.parcels);
    else if (shape.ending == EndsReturn) next = returns_q[return_idx_q];
    else if (is_indirect(shape.ending)) next = xlen_t'(signed'({indirect_target, 1'b0}));
    else next = pc_q + xlen_t'(shape.target);
  end

  assign block_o.taken = taken;
  assign block_o.return_idx = return_idx_q;
  assign block_o.shape = shape;
  assign block_o.return_top = returns_q[return_idx_q];
  assign block_o.history = history_q;
  assign block_o.next = next;
  assign block_o.start = pc_q;

  // The block that the predictor moves past, or back to.
  block_t block;
  always_comb begin
    block = block_o;
    if (restart_i != RestartNone) block = restart_block_i;
  end

  logic passes, calls;
  assign passes = restart_i == RestartAfter || (restart_i == RestartNone && predict_i);
  assign calls  = block.shape.ending == EndsCall || block.shape.ending == EndsIndirectCall;

  // Directions, indirect targets and call sites all enter the one history.
  function automatic history_t history_after();
    if (block.shape.ending == EndsBranch) return {block.history[62:0], block.taken};
    if (is_indirect(block.shape.ending)) begin
      return (block.history << 3) ^ {58'b0, block.next[6:1] ^ block.next[12:7]};
    end
    if (calls) return (block.history << 1) ^ {61'b0, block.start[3:1] ^ block.start[6:4]};
    return block.history;
  endfunction

  return_idx_t push_idx;
  assign push_idx = block.return_idx + return_idx_t'(1);

  always_ff @(posedge clk_i) begin
    if (restart_i != RestartNone) begin
      pc_q <= block.next;
      history_q <= block.history;
      return_idx_q <= block.return_idx;
      returns_q[block.return_idx] <= block.return_top;
      if (learn_shape_i) btb_q[btb_row(block.start)] <= '{btb_tag(block.start), shape_i};
    end
    if (passes) begin
      pc_q <= block.next;
      history_q <= history_after();
      if (calls) begin
        return_idx_q <= push_idx;
        returns_q[push_idx] <= block_end(block.start, block.shape.parcels);
      end else if (block.shape.ending == EndsReturn) begin
        return_idx_q <= block.return_idx - return_idx_t'(1);
      end
    end
    if (!rst_ni) begin
      pc_q <= '0;
      history_q <= '0;
      return_idx_q <= '0;
    end
  end
endmodule
