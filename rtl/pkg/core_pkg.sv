// What an instruction is at each stage of the pipeline, and how the stages name it.
package core_pkg;
  import preset_pkg::*;
  import riscv_pkg::*;
  import bits_pkg::*;
  import operation_pkg::*;

  typedef logic [$clog2(Width + 1)-1:0] count_t;  // Instructions in one cycle's group.
  typedef logic [Width-1:0] lane_set_t;

  // ---- Registers. Number 0 stands for "none" in both spaces, and reads as zero.

  localparam int unsigned NumArchRegs = 64;  // x0 to x31, then f0 to f31.
  localparam int unsigned NumPhysRegs = NumArchRegs + RobEntries;
  localparam int unsigned NumSources = 3;
  typedef logic [$clog2(NumArchRegs)-1:0] areg_t;
  typedef logic [$clog2(NumPhysRegs)-1:0] preg_t;
  typedef preg_t [NumSources-1:0] sources_t;

  // ---- Rings. A pointer is an index under a lap bit, which tells full from empty.

  localparam int unsigned RobIdxW = $clog2(RobEntries);
  typedef logic [RobIdxW-1:0] rob_idx_t;
  typedef logic [RobIdxW:0] rob_count_t;
  typedef struct packed {
    logic     lap;
    rob_idx_t idx;
  } rob_ptr_t;

  // A ring whose size is no power of two skips the indices that it lacks.
  function automatic rob_ptr_t rob_add(rob_ptr_t ptr, count_t count);
    rob_count_t sum = rob_count_t'(ptr.idx) + rob_count_t'(count);
    logic skips_gap = RobEntries != 2 ** RobIdxW && sum >= rob_count_t'(RobEntries);
    if (!skips_gap) return ptr + rob_ptr_t'(count);
    return '{lap: !ptr.lap, idx: rob_idx_t'(sum - rob_count_t'(RobEntries))};
  endfunction

  function automatic rob_count_t rob_distance(rob_ptr_t from, rob_ptr_t to);
    rob_count_t laps = from.lap == to.lap ? '0 : rob_count_t'(RobEntries);
    return laps + rob_count_t'(to.idx) - rob_count_t'(from.idx);
  endfunction

  localparam int unsigned FtqIdxW = $clog2(FtqEntries);
  typedef logic [FtqIdxW-1:0] ftq_idx_t;
  typedef logic [FtqEntries-1:0] ftq_set_t;
  typedef struct packed {
    logic     lap;
    ftq_idx_t idx;
  } ftq_ptr_t;

  localparam int unsigned LqIdxW = $clog2(LoadQueueEntries);
  typedef logic [LqIdxW-1:0] lq_idx_t;
  typedef logic [LoadQueueEntries-1:0] lq_set_t;
  typedef struct packed {
    logic    lap;
    lq_idx_t idx;
  } lq_ptr_t;

  localparam int unsigned SqIdxW = $clog2(StoreQueueEntries);
  typedef logic [SqIdxW-1:0] sq_idx_t;
  typedef logic [StoreQueueEntries-1:0] sq_set_t;
  typedef struct packed {
    logic    lap;
    sq_idx_t idx;
  } sq_ptr_t;

  // The vector queue's size is a power of two.
  localparam bit HasVectors = VectorLength != 0;
  typedef logic [$clog2(VectorQueueEntries)-1:0] vq_idx_t;
  typedef logic [VectorQueueEntries-1:0] vq_set_t;
  typedef struct packed {
    logic    lap;
    vq_idx_t idx;
  } vq_ptr_t;

  // `count` is at most the queue's size.
  function automatic ftq_ptr_t ftq_add(ftq_ptr_t ptr, count_t count);
    logic wraps = 8'(ptr.idx) + 8'(count) >= 8'(FtqEntries);
    return ptr + ftq_ptr_t'(count) + (wraps ? ftq_ptr_t'(2 ** FtqIdxW - FtqEntries) : '0);
  endfunction

  function automatic lq_ptr_t lq_add(lq_ptr_t ptr, logic [7:0] count);
    logic wraps = 8'(ptr.idx) + count >= 8'(LoadQueueEntries);
    return ptr + lq_ptr_t'(count) + (wraps ? lq_ptr_t'(2 ** LqIdxW - LoadQueueEntries) : '0);
  endfunction

  function automatic sq_ptr_t sq_add(sq_ptr_t ptr, logic [7:0] count);
    logic wraps = 8'(ptr.idx) + count >= 8'(StoreQueueEntries);
    return ptr + sq_ptr_t'(count) + (wraps ? sq_ptr_t'(2 ** SqIdxW - StoreQueueEntries) : '0);
  endfunction

  function automatic logic [7:0] ftq_distance(ftq_ptr_t from, ftq_ptr_t to);
    return (from.lap == to.lap ? '0 : 8'(FtqEntries)) + 8'(to.idx) - 8'(from.idx);
  endfunction

  function automatic ftq_set_t ftq_range(ftq_ptr_t from, ftq_ptr_t to);
    ftq_set_t between = ({FtqEntries{1'b1}} << from.idx) ^ ({FtqEntries{1'b1}} << to.idx);
    return from.lap == to.lap ? between : ~between;
  endfunction

  function automatic lq_set_t lq_range(lq_ptr_t from, lq_ptr_t to);
    return lq_set_t'(ring_range(bit_idx_t'(from.idx), bit_idx_t'(to.idx), from.lap != to.lap));
  endfunction

  function automatic sq_set_t sq_range(sq_ptr_t from, sq_ptr_t to);
    return sq_set_t'(ring_range(bit_idx_t'(from.idx), bit_idx_t'(to.idx), from.lap != to.lap));
  endfunction

  function automatic vq_set_t vq_range(vq_ptr_t from, vq_ptr_t to);
    return vq_set_t'(ring_range(bit_idx_t'(from.idx), bit_idx_t'(to.idx), from.lap != to.lap));
  endfunction

  function automatic vq_ptr_t vq_distance(vq_ptr_t from, vq_ptr_t to);
    return to - from;
  endfunction

  function automatic vq_idx_t vq_oldest(vq_set_t set, vq_idx_t head);
    return vq_idx_t'(ring_oldest(bits_t'(set), bit_idx_t'(head)));
  endfunction

  // A point in program order, in each of the rings that dispatch fills.
  typedef struct packed {
    rob_ptr_t rob;
    lq_ptr_t  lq;
    sq_ptr_t  sq;
    vq_ptr_t  vq;
  } position_t;

  // ---- Instructions.

  // The order makes the tests below cheap. Those before UnitLoad enter no queue but the ROB.
  typedef enum logic [4:0] {
    UnitAlu,
    UnitAuipc,
    UnitJump,  // jal, whose target the front end has verified.
    UnitBranch,  // Conditional branches and jalr: all that can be mispredicted.
    UnitMultiply,
    UnitDivide,
    UnitFpu,
    UnitFpDivide,
    UnitLoad,
    UnitPrefetch,
    UnitVectorLoad,
    UnitVector,  // For these three, `op` is the instruction's bits.
    UnitVectorStore,
    UnitStore,
    UnitAtomic,
    UnitFence,
    UnitSystem,
    UnitIllegal,  // `op` is the bits as fetched, for mtval.
    UnitFetchFault  // `op` is a fetch_fault_t.
  } unit_e;

  function automatic logic in_load_queue(unit_e unit);
    return unit >= UnitLoad && unit <= UnitVectorLoad;
  endfunction

  function automatic logic in_store_queue(unit_e unit);
    return unit >= UnitVectorStore && unit <= UnitFence;
  endfunction

  function automatic logic is_vector(unit_e unit);
    return HasVectors && unit >= UnitVectorLoad && unit <= UnitVectorStore;
  endfunction

  // The position after an instruction's.
  function automatic position_t position_after(position_t position, unit_e unit);
    position_t next = position;
    next.rob = rob_add(position.rob, 1);
    if (unit >= UnitLoad) begin
      next.lq = lq_add(position.lq, 8'(in_load_queue(unit)));
      next.sq = sq_add(position.sq, 8'(in_store_queue(unit)));
      if (is_vector(unit)) next.vq = position.vq + vq_ptr_t'(1);
    end
    return next;
  endfunction

  function automatic logic raises_fflags(unit_e unit);
    return unit == UnitFpu || unit == UnitFpDivide;
  endfunction

  function automatic logic is_control_flow(unit_e unit);
    return unit == UnitJump || unit == UnitBranch;
  endfunction

  typedef struct packed {
    logic page;
    logic access;
    logic second_parcel;  // The instruction's first half could be fetched.
  } fetch_fault_t;

  // An instruction's address is its fetch block's start plus `parcel` times two.
  localparam int unsigned BlockParcels = Width > 4 ? 32 : 16;
  typedef logic [$clog2(BlockParcels)-1:0] parcel_idx_t;
  typedef logic [5:0] parcel_count_t;
  typedef struct packed {
    ftq_idx_t    block;
    parcel_idx_t parcel;
    logic        compressed;
    logic        ends_block;
  } place_t;

  function automatic xlen_t parcel_address(xlen_t block_start, parcel_count_t parcels);
    return block_start + xlen_t'({parcels, 1'b0});
  endfunction

  function automatic parcel_count_t parcels_in(logic compressed);
    return compressed ? 6'd1 : 6'd2;
  endfunction

  function automatic xlen_t address_after(xlen_t pc, logic compressed);
    return pc + (compressed ? 64'd2 : 64'd4);
  endfunction

  typedef struct packed {
    unit_e                  unit;
    areg_t                  rd;
    areg_t [NumSources-1:0] rs;
    operation_t             op;
  } decoded_t;

  typedef logic [$clog2(DependenceEntries)-1:0] pc_hash_t;
  typedef logic [14:0] forgiveness_t;  // Counts towards clearing the dependence predictor.
  typedef struct packed {
    pc_hash_t pc_hash;
    place_t   place;
  } origin_t;

  typedef struct packed {
    preg_t    dest;
    sources_t sources;
  } renamed_t;

  // An entry in the load, store, vector or fetch-target queue.
  typedef logic [(FtqIdxW > $bits(bit_idx_t) ? FtqIdxW : $bits(bit_idx_t))-1:0] queue_idx_t;

  // An instruction from the issue queue on.
  typedef struct packed {
    rob_ptr_t    rob;
    preg_t       dest;
    unit_e       unit;
    queue_idx_t  entry;
    parcel_idx_t parcel;
    logic        compressed;
    operation_t  op;
  } uop_t;

  // An instruction completes. Its value travels beside this. All zeros unless valid.
  typedef struct packed {
    logic     valid;
    fflags_t  fflags;
    rob_idx_t rob;
    preg_t    dest;
  } result_t;

  typedef struct packed {
    unit_e  unit;
    areg_t  rd;
    place_t place;
  } rob_entry_t;

  // What commits in a cycle.
  typedef struct packed {
    count_t instructions;
    count_t blocks;
  } retired_t;

  // ---- Issue and result ports. The integer ports come first in both numberings, and are bypassed.

  localparam int unsigned BranchPort = NumIntegerPorts - NumBranchUnits;  // The first of them.
  // It also issues divides and system work, and takes vector instructions their scalar operands.
  localparam int unsigned MultiplyPort = NumIntegerPorts;
  localparam int unsigned FpuPort = MultiplyPort + 1;  // The first also issues FP divides.
  localparam int unsigned LoadPort = FpuPort + NumFpus;
  localparam int unsigned StoreAddressPort = LoadPort + NumLoadPorts;
  localparam int unsigned StoreDataPort = StoreAddressPort + 1;
  localparam int unsigned NumIssuePorts = StoreDataPort + 1;
  localparam int unsigned SharedResultPort = LoadPort + NumLoadPorts;
  localparam int unsigned NumResultPorts = SharedResultPort + 1;
  typedef logic [NumIssuePorts-1:0] port_set_t;

  function automatic logic has_alu(int unsigned port);
    return port < NumAlus;
  endfunction

  function automatic logic has_branch_unit(int unsigned port);
    return port < NumIntegerPorts && port + NumBranchUnits >= NumIntegerPorts;
  endfunction

  function automatic logic is_fpu_port(int unsigned port);
    return port >= FpuPort && port < LoadPort;
  endfunction

  // ---- Recovery.

  typedef logic [$clog2(BranchTags)-1:0] branch_tag_t;
  typedef logic [BranchTags-1:0] branch_tag_set_t;

  // What the front end took a branch's block to be.
  typedef struct {
    parcel_count_t length;
    xlen_t         start;
    xlen_t         next;
  } prediction_t;

  // Where fetch goes on after a squash. A flush sets only the target.
  typedef struct {
    logic          taken;
    parcel_count_t parcels;  // From the start of the branch's block to the branch's end.
    xlen_t         target;
  } redirect_t;

  // Throws away all that is in flight, or all that is younger than one branch. Nothing is
  // dispatched for the next five cycles, so a squashed instruction that is already executing in
  // a fixed-latency unit may finish: its register and ROB entry have no new owner yet.
  typedef struct packed {
    logic     valid;
    logic     everything;
    rob_ptr_t branch;
    ftq_idx_t block;
  } squash_t;

  function automatic logic is_squashed(squash_t squash, rob_ptr_t rob);
    logic unused_block = ^squash.block;
    if (!squash.valid) return 1'b0;
    if (squash.everything) return 1'b1;
    return rob.lap == squash.branch.lap ? rob.idx > squash.branch.idx : rob.idx < squash.branch.idx;
  endfunction

  typedef struct packed {
    logic       valid;
    exception_e cause;
    xlen_t      value;
  } exception_t;

  // Run-time limits, each from 1 to the preset's size.
  typedef struct packed {
    logic [15:0] rob;
    logic [7:0]  issue_queue;
    logic [7:0]  load_queue;
    logic [7:0]  store_queue;
    logic [7:0]  mshrs;
    logic [3:0]  l1i_ways;
    logic [3:0]  l1d_ways;
    logic [3:0]  width;
    logic [7:0]  ftq;
    logic [7:0]  l1i_mshrs;
    logic        prefetches;  // The L1D's prefetcher is on.
  } sizes_t;

  // ---- Arrays that cross module boundaries.
  // Each has a name because Verilator copies an array through a port, every cycle, unless both
  // sides have the very same type. Lanes are a group's instructions; pipes are load pipelines.

  typedef decoded_t decoded_lanes_t[Width];
  typedef origin_t origin_lanes_t[Width];
  typedef position_t position_lanes_t[Width];
  typedef renamed_t renamed_lanes_t[Width];
  typedef rob_entry_t rob_entry_lanes_t[Width];
  typedef rob_idx_t rob_idx_lanes_t[Width];
  typedef place_t place_lanes_t[Width];
  typedef xlen_t xlen_lanes_t[Width];
  typedef branch_tag_t branch_tag_lanes_t[Width];
  typedef prediction_t prediction_units_t[NumBranchUnits];
  typedef xlen_t xlen_integer_ports_t[NumIntegerPorts];
  typedef uop_t uop_ports_t[NumIssuePorts];
  typedef sources_t sources_ports_t[NumIssuePorts];
  typedef xlen_t a_ports_t[NumIssuePorts];
  typedef xlen_t b_ports_t[LoadPort];
  typedef xlen_t c_ports_t[NumFpus];
  typedef result_t result_ports_t[NumResultPorts];
  typedef xlen_t value_ports_t[NumResultPorts];
  typedef result_t result_pipes_t[NumLoadPorts];
  typedef xlen_t xlen_pipes_t[NumLoadPorts];
endpackage
