// Fetch blocks and their predictions.
//
// A block is a run of instructions in a window of BlockParcels parcels, of two bytes each. Its
// shape lists its exits, the places at which control may leave it: any conditional branches, and
// then a jump or the last whole instruction in the window. The list is cut off at BlockExits. The
// block runs past each branch that is predicted not taken, and ends at the first other exit.
//
// The window begins at the block's start, wherever that is in a cache line. So the shape follows
// from the bytes alone, and the BTB is only a cache of shapes.
package frontend_pkg;
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;

  // ---- Shapes.

  typedef enum logic [2:0] {
    ExitPlain,  // The window's end.
    ExitBranch,
    ExitJump,
    ExitCall,
    ExitIndirectJump,
    ExitIndirectCall,
    ExitReturn
  } exit_e;

  function automatic logic is_indirect(exit_e kind);
    return kind == ExitIndirectJump || kind == ExitIndirectCall;
  endfunction

  function automatic logic is_call(exit_e kind);
    return kind == ExitCall || kind == ExitIndirectCall;
  endfunction

  typedef logic signed [22:0] offset_t;

  typedef struct packed {
    exit_e         kind;
    parcel_count_t parcels;  // From the block's start to the end of the instruction.
    offset_t       offset;   // From there to a direct target, in bytes.
  } exit_t;

  typedef exit_t [BlockExits-1:0] shape_t;  // Zeros follow an exit that is no branch.
  typedef logic [$clog2(BlockExits)-1:0] exit_idx_t;
  typedef logic [BlockExits-1:0] exit_set_t;

  // The guess for a block that no BTB knows.
  localparam exit_t WholeWindow = '{ExitPlain, parcel_count_t'(BlockParcels), '0};

  function automatic exit_set_t exits_before(exit_idx_t index);
    return ~({BlockExits{1'b1}} << index);
  endfunction

  typedef logic [15:0] window_t[BlockParcels];

  // ---- Predictions.

  typedef logic [63:0] history_t;
  typedef logic [$clog2(ReturnStackEntries)-1:0] return_idx_t;
  typedef logic [23:0] site_t;  // As much of an address as the tables use: bits 24 to 1.
  typedef logic [15:0] btb_tag_t;  // The low bits of a site, which its set says nothing of.

  function automatic site_t site_of(xlen_t address);
    return site_t'(address >> 1);
  endfunction

  // Each branch adds its direction to the history, and a call or an indirect jump a hash of how far
  // it goes. A distance, unlike an address, is the same wherever the code is linked.
  function automatic history_t history_after(history_t history, exit_e kind, logic taken,
                                             logic [12:1] distance);
    if (kind == ExitBranch) return history << 1 | history_t'(taken);
    if (is_indirect(kind)) return history << 3 ^ {58'b0, distance[6:1] ^ distance[12:7]};
    if (kind == ExitCall) return history << 1 ^ {61'b0, distance[3:1] ^ distance[6:4]};
    return history;
  endfunction

  // A site's row in a table of 2**bits rows: its remainder by 2**bits - 1, found by adding up its
  // digits. Whether two sites share a row then depends only on the distance between them, so code
  // meets the same conflicts wherever it is linked; and a stride of a power of two uses all rows.
  function automatic site_t row_of(site_t site, int unsigned bits);
    logic [31:0] mask = ~(~32'd0 << bits), sum = '0;
    for (int unsigned digit = 0; digit < 8; digit++) sum += (32'(site) >> digit * bits) & mask;
    for (int unsigned carry = 0; carry < 2; carry++) sum = (sum & mask) + (sum >> bits);
    return site_t'(sum);
  endfunction

  // A block, with the predictor's state before it.
  typedef struct packed {
    exit_idx_t     last;    // The exit at which it ends,
    parcel_count_t length;  // where that is,
    logic          taken;   // and whether it is taken.
    exit_set_t     unsure;  // Exits from which the predictor has something to learn.
    return_idx_t   return_idx;
    shape_t        shape;
    xlen_t         return_top;
    history_t      history;
    xlen_t         next;
    xlen_t         start;
  } block_t;

  typedef enum logic [1:0] {
    RestartNone,
    RestartHere,  // Keep the present state, and predict from `next`.
    RestartAt,    // Go back to the state before a block, and predict from `next`.
    RestartAfter  // Go on from a block, whose end and `next` are now the true ones.
  } restart_e;

  // What a committed branch or indirect jump did.
  typedef struct packed {
    exit_e    kind;  // ExitPlain if there is nothing to learn in this cycle.
    logic     taken;
    logic     mispredicted;
    site_t    site;
    history_t history;
    xlen_t    next;
  } lesson_t;

  // ---- From fetch to decode.

  // In cycles, with no stage added to the pipeline.
  localparam int unsigned LeastMispredictPenalty = 9;

  localparam int unsigned DecodeQueueEntries = 3 * Width;
  typedef logic [$clog2(DecodeQueueEntries)-1:0] decode_row_t;

  // One instruction, cut from its block.
  typedef struct packed {
    fetch_fault_t fault;
    origin_t      origin;
    logic [31:0]  bits;
  } aligned_t;

  // ---- Arrays that cross module boundaries.

  typedef aligned_t aligned_lanes_t[Width];
endpackage
