// The backdoor: how a cure, a replay or warming reaches into the core. Only simulation has it.
//
// Timing: the host calls act() between two clock edges, when the cycle's logic has settled. What it
//         writes is in place for the coming edge and for the next cycle. So each part acts a cycle
//         ahead of the access that it helps, and spares whatever the present cycle is using.
// Cost:   it has no process of its own, so a run that never calls act() pays nothing.
module backdoor
  import preset_pkg::*;
  import riscv_pkg::*;
  import operation_pkg::*;
  import core_pkg::*;
  import backdoor_pkg::*;
();
  chandle host;
  cures_t cures_q[RobEntries];  // Of each instruction in flight.

  cure_data accesses ();
  cure_vectors vectors ();
  cure_fetch fetch ();
  cure_branches branches ();
  cure_order order ();
  cure_latency latency ();
  warm_predictor predictions ();
  warm_memory memories ();
  warm_strides streams ();
  warm_order dependences ();

  task automatic note_dispatch(cures_t wanted);
    for (count_t count = '0; count != core.dispatched; count++) begin
      lane_t lane = lane_t'(count);
      unit_e unit = core.decoded[lane].unit;
      place_t place = core.origins[lane].place;
      cures_t cures = '0;
      xlen_t pc = '0;
      logic unused_fields = ^{place, wanted};
      if (unit >= UnitMultiply && unit <= UnitAtomic) begin
        pc = parcel_address(core.frontend.ftq.blocks_q[place.block].start,
                            parcel_count_t'(place.parcel));
        cures = cures_t'(backdoor_cures_at(host, pc));
      end
      cures_q[core.positions[lane].rob.idx] = cures;
      if (in_store_queue(unit)) accesses.note_store(core.positions[lane].sq.idx, cures);
      if (is_vector(unit)) vectors.note_dispatch(unit, core.positions[lane], cures);
      if (wanted.fl_mo) order.note_dispatch(lane, pc, cures.fl_mo);
      if (cures.latency && unit <= UnitFpDivide) latency.note_dispatch(lane);
    end
  endtask

  // A replay stops where the record did, so no instruction beyond that point may enter the ROB.
  // Dispatch takes no more than the issue queue has room for.
  logic [7:0] own_size_q = '0;  // Of that queue, while it is made smaller.

  task automatic limit_dispatch(int unsigned quota);
    int unsigned taken = 32'(rob_distance(core.head.rob, core.tail.rob)) + 32'(core.dispatched) -
                         32'(core.retired.instructions);
    int unsigned room = quota > taken ? quota - taken : 0;
    if (own_size_q != '0) core.sizes_q.issue_queue = own_size_q;
    own_size_q = '0;
    if (room < Width && 8'(room) < core.sizes_q.issue_queue) begin
      own_size_q = core.sizes_q.issue_queue;
      core.sizes_q.issue_queue = 8'(room);
    end
  endtask

  task automatic replace_csr_value();
    core.values[SharedResultPort] =
        backdoor_read_csr(host, int'(core.csr_address), core.values[SharedResultPort]);
  endtask

  // `cures` are all that any instruction may have. `quota` more instructions may commit after
  // this cycle.
  task automatic act(chandle caller, byte unsigned cures, int unsigned quota);
    /*verilator public*/
    cures_t wanted = cures;
    host = caller;
    limit_dispatch(quota);
    if (core.control.executes && core.control.system_unit.accesses_csr &&
        core.uops[MultiplyPort].dest != '0) begin
      replace_csr_value();
    end
    if (wanted.fl_mo) order.act();
    if (wanted.latency) latency.act();
    if (wanted.st_tlb) accesses.cure_translations();
    if (wanted.st_l1 || wanted.st_llc) accesses.cure_lines();
    if (wanted.dr_l1 || wanted.dr_tlb) fetch.act();
    if (wanted.fl_mb) branches.act();
    if (wanted.fl_mo || wanted.latency || wanted.st_tlb || wanted.st_l1 || wanted.st_llc) begin
      note_dispatch(wanted);
    end
  endtask

  // While the core is halted. struct core_lesson says what the arguments are.
  task automatic teach(chandle caller, int kind, u64_t address, u64_t other, u64_t next);
    /*verilator public*/
    host = caller;
    case (lesson_e'(kind))
      LessonRun: predictions.follow(address, other, next);
      LessonDataLine: memories.use_data_line(mem_pkg::line_t'(address >> 6));
      LessonCodeLine: memories.use_code_line(mem_pkg::line_t'(other >> 6), address);
      LessonLoad: streams.see(pc_hash_t'(other >> 1), mem_pkg::vaddr_t'(address), next);
      LessonLoadCycles: dependences.pass(next);
      LessonViolation: dependences.mark(pc_hash_t'(address >> 1));
      default: memories.use_page(address[38:12], lesson_e'(kind) == LessonCodePage);
    endcase
  endtask
endmodule
