// Warms the BTBs, the TAGEs and the return stack with a path that the emulator has taken.
//
// The host gives it in runs, each of which ends with a jump or a taken branch. A run is cut into
// blocks as prediction would cut it, and each exit that it passes is a lesson.
/* verilator lint_off BLKANDNBLK */
module warm_predictor
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
  import backdoor_pkg::*;
();
  history_t history_q = '0;

  // ---- Shapes.

  function automatic shape_t predecode(xlen_t start);
    shape_t shape = '0;
    parcel_count_t parcel = '0;
    int unsigned exits = 0;
    while (exits < BlockExits) begin
      insn_t insn = backdoor_read_code(backdoor.host, parcel_address(start, parcel));
      parcel_count_t after = parcel + parcels_in(insn.opcode[1:0] != 2'b11);
      exit_t exit = '{kind: ExitPlain, parcels: parcel, offset: '0};
      logic fits = 32'(after) <= BlockParcels;
      if (!fits || core.frontend.buffer.predecoder.transfers(insn[15:0])) begin
        if (fits) exit = core.frontend.buffer.predecoder.exit_of(insn, parcel_idx_t'(parcel));
        shape[exit_idx_t'(exits)] = exit;
        exits = exit.kind == ExitBranch ? exits + 1 : BlockExits;
      end
      parcel = after;
    end
    return shape;
  endfunction

  // As in the BTBs.
  localparam int unsigned FastWays = FastBtbEntries <= 32 ? FastBtbEntries : 4;
  localparam int unsigned FastSets = FastBtbEntries / FastWays;
  localparam int unsigned LargeWays = 4;
  localparam int unsigned LargeRowW = $clog2(BtbEntries / LargeWays);

  typedef logic [$clog2(FastBtbEntries)-1:0] fast_entry_t;

  typedef struct packed {
    logic [$clog2(LargeWays)-1:0] oldest;
    btb_tag_t [LargeWays-1:0]     tags;
    shape_t [LargeWays-1:0]       shapes;
  } large_set_t;

  function automatic shape_t learn_in_large_btb(xlen_t start);
    logic [LargeRowW-1:0] row = LargeRowW'(row_of(site_of(start), LargeRowW));
    large_set_t set = core.frontend.predictor.large_btb.sets.rows_q[row];
    shape_t shape;
    for (int unsigned way = 0; way < LargeWays; way++) begin
      if (set.tags[way] == btb_tag_t'(site_of(start))) return set.shapes[way];
    end
    shape = predecode(start);
    if (shape[0] == WholeWindow) return shape;  // As a miss guesses, so the core never learns it.
    set.tags[set.oldest] = btb_tag_t'(site_of(start));
    set.shapes[set.oldest] = shape;
    set.oldest++;
    core.frontend.predictor.large_btb.sets.rows_q[row] = set;
    return shape;
  endfunction

  // The fast BTB also holds the guesses that misses made, which only a fetch would put right. So a
  // whole window there is believed once the bytes have shown it, and its site is noted here.
  btb_tag_t confirmed_q[FastBtbEntries];

  function automatic shape_t confirm(fast_entry_t entry, xlen_t start);
    shape_t shape = learn_in_large_btb(start);
    core.frontend.predictor.fast_btb.tags_q[entry] = btb_tag_t'(site_of(start));
    core.frontend.predictor.fast_btb.shapes_q[entry] = shape;
    confirmed_q[entry] = shape[0] == WholeWindow ? btb_tag_t'(site_of(start)) : '0;
    return shape;
  endfunction

  function automatic shape_t learn_shape(xlen_t start);
    int unsigned set = 32'(row_of(site_of(start), $clog2(FastSets))) % FastSets;
    fast_entry_t entry =
        fast_entry_t'(set * FastWays + 32'(core.frontend.predictor.fast_btb.oldest_q[set]));
    logic hit = 1'b0;
    for (int unsigned i = set * FastWays; i < (set + 1) * FastWays; i++) begin
      if (core.frontend.predictor.fast_btb.tags_q[i] == btb_tag_t'(site_of(start))) begin
        shape_t shape = core.frontend.predictor.fast_btb.shapes_q[i];
        if (shape[0] != WholeWindow || confirmed_q[i] == btb_tag_t'(site_of(start))) return shape;
        {hit, entry} = {1'b1, fast_entry_t'(i)};
      end
    end
    if (!hit) core.frontend.predictor.fast_btb.oldest_q[set]++;
    return confirm(entry, start);
  endfunction

  // ---- Lessons.

  task automatic move_return_stack(exit_e kind, xlen_t after);
    int unsigned top = 32'(core.frontend.predictor.return_idx_q);
    if (is_call(kind)) begin
      top = (top + 1) % ReturnStackEntries;
      core.frontend.predictor.returns_q[top] = after;
    end else if (kind == ExitReturn) begin
      top = (top + ReturnStackEntries - 1) % ReturnStackEntries;
    end
    core.frontend.predictor.return_idx_q = return_idx_t'(top);
  endtask

  task automatic pass_exit(exit_e kind, xlen_t after, logic taken, xlen_t next);
    if (kind == ExitBranch) begin
      core.frontend.predictor.direction_tage.back.teach(site_of(after), history_q, taken);
    end else if (is_indirect(kind)) begin
      core.frontend.predictor.target_tage.back.teach(site_of(after), history_q, next[38:1]);
    end
    move_return_stack(kind, after);
    history_q = history_after(history_q, kind, taken, 12'((next - after) >> 1));
  endtask

  // The run's last instruction ends at `after`. A stale shape ends the lesson early.
  task automatic follow(xlen_t first, xlen_t after, xlen_t next);
    xlen_t reached = first;
    while (reached < after) begin
      xlen_t start = reached;
      shape_t shape = learn_shape(start);
      exit_e kind = ExitBranch;
      int unsigned index = 0;
      while (index < BlockExits && kind == ExitBranch && reached < after) begin
        exit_t exit = shape[exit_idx_t'(index)];
        logic unused_offset = ^exit.offset;
        kind = exit.kind;
        reached = exit.parcels == '0 ? '1 : parcel_address(start, exit.parcels);
        if (reached <= after) pass_exit(kind, reached, reached == after, next);
        index++;
      end
    end
  endtask
endmodule
/* verilator lint_on BLKANDNBLK */
