// Fetch blocks and their predictions.
//
// A block runs from its start to the first branch or jump, or else to the end of its window: 16
// parcels or the rest of the cache line. An instruction that straddles two lines is a block of
// its own. So a block's shape follows from its start, and the BTB is only a cache of shapes.
package frontend_pkg;
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;

  typedef enum logic [2:0] {
    EndsPlain,
    EndsBranch,
    EndsJump,
    EndsCall,
    EndsIndirectJump,
    EndsIndirectCall,
    EndsReturn
  } ending_e;

  typedef logic [$clog2(BlockParcels):0] parcel_count_t;
  typedef logic [4:0] line_parcel_t;  // A parcel's number in its cache line.

  typedef struct packed {
    ending_e            ending;
    parcel_count_t      parcels;
    logic signed [21:0] target;   // Of a direct ending, in bytes from the block's start.
  } shape_t;

  function automatic parcel_count_t window_parcels(line_parcel_t first);
    return first[4] ? parcel_count_t'(-first) : parcel_count_t'(BlockParcels);
  endfunction

  localparam int unsigned WindowWords = BlockParcels / 4;
  typedef xlen_t window_t[WindowWords];

  // The four parcels that start at `first` in the word `low`, and may run on into `high`.
  function automatic xlen_t parcels_from(xlen_t low, xlen_t high, logic [1:0] first);
    logic [5:0] shift = {first, 4'b0};
    return (low >> shift) | (high << 1 << ~shift);
  endfunction

  typedef logic [63:0] history_t;
  typedef logic [$clog2(ReturnStackEntries)-1:0] return_idx_t;

  // A block, with the predictor's state before it.
  typedef struct {
    logic        taken;
    return_idx_t return_idx;
    shape_t      shape;
    xlen_t       return_top;
    history_t    history;
    xlen_t       next;
    xlen_t       start;
  } block_t;

  typedef enum logic [1:0] {
    RestartNone,
    RestartAt,    // Go back to the state before a block, and predict from `next`.
    RestartAfter  // Go on from a block, whose `taken` and `next` are now the true ones.
  } restart_e;

  localparam int unsigned DecodeQueueEntries = 3 * Width;
  typedef logic [$clog2(DecodeQueueEntries)-1:0] decode_row_t;

  // What fetch knows of the block beside its bytes.
  typedef struct packed {
    logic [15:0]  start;  // The low bits.
    fetch_fault_t fault;
    shape_t       shape;  // As predicted.
  } fetched_t;

  // One instruction, cut from its block.
  typedef struct packed {
    fetch_fault_t fault;
    origin_t      origin;
    logic [31:0]  bits;
  } aligned_t;

  // ---- Arrays that cross module boundaries.

  typedef aligned_t aligned_lanes_t[Width];
endpackage
