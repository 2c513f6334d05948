// What the load and store queues exchange with their pipelines.
//
// An access that spans two lines is split, and goes down its pipeline once for each half.
package lsu_pkg;
  import preset_pkg::*;
  import riscv_pkg::*;
  import bits_pkg::*;
  import operation_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;

  typedef struct packed {
    pc_hash_t pc_hash;
    rob_idx_t rob;
    preg_t    dest;
    size_t    size;
    logic     zero_extends;
    logic     is_fp;
    logic     is_prefetch;
    logic     for_write;     // Of a prefetch.
    logic     checks_block;  // A prefetch that fetches nothing, and faults as a store.
    sq_ptr_t  stores_end;    // Older stores lie before this.
  } load_t;

  typedef struct packed {
    rob_idx_t rob;
    preg_t    dest;
    size_t    size;
    logic     zeroes_line;
    unit_e    unit;
    amo_e     amo;
    barrier_e barrier;
    lq_ptr_t  loads_start;  // Younger loads lie from this on.
  } store_t;

  function automatic logic is_load_reserved(store_t store);
    logic unused_fields = ^store;
    return store.unit == UnitAtomic && store.amo == AmoLr;
  endfunction

  // One trip down a pipeline.
  typedef struct packed {
    logic     valid;
    logic     replay;       // The queue supplies the address.
    logic     translated;   // Loads only: the queue supplies the line too.
    logic     at_head;      // Loads only: it is the oldest instruction in flight.
    logic     second_half;
    bit_idx_t entry;
  } attempt_t;

  // What a stage did with an attempt.
  typedef enum logic [3:0] {
    StepNone,
    StepRetry,
    StepAwaitTlb,
    StepAwaitHead,
    StepAwaitStore,  // `blocker` is the store.
    StepAwaitLine,  // `blocker` is the MSHR.
    StepAwaitReply,
    StepPageFault,
    StepAccessFault,
    StepMisaligned,
    StepTranslated,
    StepFirstHalf,
    StepDone
  } step_e;

  typedef struct packed {
    step_e    step;
    bit_idx_t entry;
    bit_idx_t blocker;
  } report_t;

  localparam int unsigned SearchGroup = 4;  // Entries whose comparators are enabled together.

  // A load asks the store queue about its bytes.
  typedef struct packed {
    logic    valid;
    logic    cautious;  // It does not pass a store whose address is unknown.
    logic    uncached;    // Every older store blocks it.
    sq_ptr_t stores_end;
    span_t   span;
  } search_t;

  typedef enum logic [1:0] {
    FoundNothing,
    FoundData,
    FoundBlocker
  } found_e;

  typedef struct packed {
    found_e  found;
    sq_idx_t store;
  } search_answer_t;

  // A store asks the load queue which younger loads it came too late for.
  typedef struct packed {
    logic    valid;
    sq_idx_t store;
    lq_ptr_t loads_start;
    span_t   span;
  } order_check_t;

  // A load has got bytes: its first half, or the last or only ones that it needs.
  typedef struct packed {
    logic    first_half;
    logic    last;
    logic    forwarded;
    sq_idx_t source;     // The store that forwarded.
    lq_idx_t entry;
    span_t   span;
  } read_t;

  // What load_order needs to know of vector loads.
  typedef struct {
    lq_set_t done;          // They make their last read.
    lq_set_t in_lost_line;  // They may have read the line that has just been lost.
  } vector_reads_t;

  // The oldest atomic that has not committed.
  typedef struct packed {
    logic    valid;
    lq_ptr_t loads_start;
  } next_atomic_t;

  // The head of the store queue, as the writer sees it.
  typedef struct {
    logic committed;
    logic has_operands;
    logic splits;
  } store_status_t;

  // ---- The prefetcher.

  typedef logic [$clog2(PrefetchStreams)-1:0] stream_idx_t;
  typedef logic [PrefetchStreams-1:0] stream_set_t;

  // A load's first trip.
  typedef struct packed {
    logic     valid;
    logic     missed;
    pc_hash_t pc_hash;
    vaddr_t   address;
  } sighting_t;

  typedef logic signed [12:0] stride_t;  // Less than a page either way.

  typedef struct packed {
    logic [1:0] confidence;
    logic [1:0] depth;  // It runs 2 << depth steps ahead.
    stride_t    stride;
    vaddr_t     address;  // The load's latest.
  } stream_t;

  typedef struct packed {
    logic        valid;
    stream_idx_t stream;
    vaddr_t      address;
  } prefetch_t;

  // A prefetch instruction that must wait for a walk or an MSHR leaves that to the prefetcher, and
  // is done. With no such queue, it waits as a load does.
  localparam int unsigned HintQueueEntries = HasRva23 ? 2 ** $clog2(LoadQueueEntries) / 2 : 0;

  typedef struct packed {
    logic   valid;
    logic   for_write;
    vaddr_t address;
  } hint_t;

  // ---- Addresses. An offset is a byte's place in its line.

  function automatic logic [6:0] last_offset(logic [5:0] offset, size_t size);
    return 7'(offset) + (7'd1 << size) - 7'd1;
  endfunction

  function automatic logic crosses_line(logic [5:0] offset, size_t size);
    return last_offset(offset, size) >= 7'(LineBytes);
  endfunction

  // The bytes that an access has in `line`, which is that of the half named.
  function automatic span_t span_of(line_t line, logic [5:0] offset, size_t size,
                                    logic second_half);
    logic [6:0] last = last_offset(offset, size);
    if (second_half) return '{line, '0, last[5:0]};
    return '{line, offset, last[6] ? '1 : last[5:0]};
  endfunction

  function automatic xlen_t half_address(xlen_t address, logic second_half);
    return second_half ? (address | 64'd63) + 64'd1 : address;
  endfunction

  // Moves a value's low byte to `lane`; one rotation serves both halves of a split access.
  function automatic xlen_t rotate_bytes(xlen_t value, logic [2:0] lane);
    return (value << {lane, 3'b0}) | (value >> {3'(-lane), 3'b0});
  endfunction

  function automatic step_e failed_translation(tlb_outcome_e outcome);
    case (outcome)
      TlbMiss:        return StepAwaitTlb;
      TlbMissUnheard: return StepRetry;
      TlbPageFault:   return StepPageFault;
      default:        return StepAccessFault;
    endcase
  endfunction

  // ---- Arrays that cross module boundaries.

  typedef load_t load_lanes_t[Width];
  typedef store_t store_lanes_t[Width];
  typedef access_e access_pipes_t[NumLoadPorts];
  typedef attempt_t attempt_pipes_t[NumLoadPorts];
  typedef notice_t notice_pipes_t[NumLoadPorts];
  typedef cache_access_t cache_access_pipes_t[NumLoadPorts];
  typedef load_t load_pipes_t[NumLoadPorts];
  typedef lq_idx_t lq_idx_pipes_t[NumLoadPorts];
  typedef report_t report_pipes_t[NumLoadPorts];
  typedef search_t search_pipes_t[NumLoadPorts];
  typedef search_answer_t answer_pipes_t[NumLoadPorts];
  typedef line_t line_pipes_t[NumLoadPorts];
  typedef read_t read_pipes_t[NumLoadPorts];
  typedef sighting_t sighting_pipes_t[NumLoadPorts];
  typedef hint_t hint_pipes_t[NumLoadPorts];
  typedef sq_set_t sq_set_pipes_t[NumLoadPorts];
  typedef load_t lq_loads_t[LoadQueueEntries];
  typedef span_t sq_spans_t[StoreQueueEntries];
  typedef span_t span_halves_t[2];
endpackage
