// Fetch-target queue: holds each fetch block from its prediction until it has trained the
// predictor. Instructions carry an index into it in place of their address.
//
// Order:     train <= commit <= fetch <= tail.
// Handshake: push_i only with has_room_o. One committed block trains, and leaves, each cycle.
// Squash:    wins over a correction, and either over a push or a fetch. The block of a
//            mispredicted branch stays, and takes the true outcome.
module fetch_target_queue
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  output logic           has_room_o,
  input  logic           push_i,
  input  block_t         block_i,
  // Fetch.
  output logic           fetch_valid_o,
  output ftq_ptr_t       fetch_ptr_o,
  output xlen_t          fetch_start_o,
  output shape_t         fetch_shape_o,
  input  logic           fetched_i,
  // Recovery. `resume_o` is where the queue, and so fetch, goes on from.
  input  logic           correct_i,  // The block at correct_ptr_i has another shape.
  input  ftq_ptr_t       correct_ptr_i,
  input  squash_t        squash_i,
  input  xlen_t          squash_target_i,
  input  logic           squash_taken_i,
  output restart_e       restart_o,
  output block_t         restart_block_o,
  output ftq_ptr_t       resume_o,
  // Reads for the branch unit and the ROB's head.
  input  ftq_idx_t       branch_block_i,
  output xlen_t          branch_start_o,
  output xlen_t          branch_next_o,
  input  place_lanes_t   commit_places_i,
  output xlen_lanes_t    commit_pcs_o,
  output ftq_set_t       mispredicted_o,
  // Commit.
  input  count_t         committed_i,
  output logic           train_o,
  output block_t         train_block_o,
  output logic           train_mispredicted_o,
  output ftq_set_t       freed_o
);
  block_t blocks_q[FtqEntries];
  ftq_set_t mispredicted_q;
  ftq_ptr_t train_q, commit_q, fetch_q, tail_q;

  assign has_room_o = ftq_ptr_t'(tail_q - train_q) != ftq_ptr_t'(FtqEntries);

  assign fetch_valid_o = fetch_q != tail_q;
  assign fetch_ptr_o = fetch_q;
  assign fetch_start_o = blocks_q[fetch_q.idx].start;
  assign fetch_shape_o = blocks_q[fetch_q.idx].shape;

  assign branch_start_o = blocks_q[branch_block_i].start;
  assign branch_next_o = blocks_q[branch_block_i].next;
  assign mispredicted_o = mispredicted_q;
  for (genvar lane = 0; lane < Width; lane++) begin : g_commit_reads
    assign commit_pcs_o[lane] =
        parcel_address(blocks_q[commit_places_i[lane].block].start, commit_places_i[lane].parcel);
  end

  assign train_o = train_q != commit_q;
  assign train_block_o = blocks_q[train_q.idx];
  assign train_mispredicted_o = mispredicted_q[train_q.idx];

  always_comb begin
    restart_o = RestartNone;
    restart_block_o = block_i;
    resume_o = tail_q;
    if (squash_i.valid && squash_i.everything) begin
      restart_o = RestartAt;
      if (commit_q != tail_q) restart_block_o = blocks_q[commit_q.idx];
      restart_block_o.next = squash_target_i;
      resume_o = commit_q;
    end else if (squash_i.valid) begin
      restart_o = RestartAfter;
      restart_block_o = blocks_q[squash_i.block];
      restart_block_o.next = squash_target_i;
      restart_block_o.taken = squash_taken_i;
      resume_o = {commit_q.lap ^ (squash_i.block < commit_q.idx), squash_i.block} + ftq_ptr_t'(1);
    end else if (correct_i) begin
      restart_o = RestartAt;
      restart_block_o = blocks_q[correct_ptr_i.idx];
      restart_block_o.next = blocks_q[correct_ptr_i.idx].start;
      resume_o = correct_ptr_i;
    end
  end

  // A corrected block is predicted again into the same entry, so it is not freed.
  always_comb begin
    freed_o = ftq_set_t'(train_o) << train_q.idx;
    if (squash_i.valid) freed_o |= ~ftq_range(train_q, resume_o);
    else if (correct_i) freed_o |= ~ftq_range(train_q, resume_o + ftq_ptr_t'(1));
  end

  always_ff @(posedge clk_i) begin
    train_q  <= train_q + ftq_ptr_t'(train_o);
    commit_q <= commit_q + ftq_ptr_t'(committed_i);
    if (restart_o != RestartNone) begin
      fetch_q <= resume_o;
      tail_q  <= resume_o;
      if (restart_o == RestartAfter) begin
        blocks_q[squash_i.block] <= restart_block_o;
        mispredicted_q[squash_i.block] <= 1'b1;
      end
    end else begin
      fetch_q <= fetch_q + ftq_ptr_t'(fetched_i);
      if (push_i) begin
        tail_q <= tail_q + ftq_ptr_t'(1);
        blocks_q[tail_q.idx] <= block_i;
        mispredicted_q[tail_q.idx] <= 1'b0;
      end
    end
    if (!rst_ni) begin
      train_q  <= '0;
      commit_q <= '0;
      fetch_q  <= '0;
      tail_q   <= '0;
    end
  end

  logic unused_branch;
  assign unused_branch = ^squash_i.branch;

`ifndef SYNTHESIS
  push_needs_room : assert property (@(posedge clk_i) rst_ni && push_i |-> has_room_o);
  commit_follows_fetch :
  assert property (@(posedge clk_i)
      rst_ni |-> ftq_ptr_t'(fetch_q - commit_q) <= ftq_ptr_t'(FtqEntries));
`endif
endmodule
