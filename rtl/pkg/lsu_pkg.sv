// What the load and store queues exchange with their pipelines.
//
// An access that spans two aligned words is split, and goes down its pipeline once for each.
package lsu_pkg;
  import preset_pkg::*;
  import riscv_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;

  typedef logic [1:0] size_t;  // 2 ** size bytes.

  typedef struct packed {
    rob_idx_t rob;
    preg_t    dest;
    size_t    size;
    logic     zero_extends;
    logic     is_fp;
    logic     is_prefetch;
    logic     for_write;     // Of a prefetch.
    logic     cautious;      // It does not pass a store whose address is unknown.
    sq_ptr_t  stores_end;    // Older stores lie before this.
  } load_t;

  typedef struct packed {
    rob_idx_t rob;
    preg_t    dest;
    size_t    size;
    unit_e    unit;
    amo_e     amo;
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
    logic     translated;   // Loads only: the queue supplies the target too.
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
    StepForwarded,  // Done, with the data of the store in `blocker`.
    StepDone
  } step_e;

  typedef struct packed {
    step_e    step;
    bit_idx_t entry;
    bit_idx_t blocker;
  } report_t;

  localparam int unsigned SearchGroup = 4;  // Entries whose comparators are enabled together.

  // A load asks the store queue about its target.
  typedef struct packed {
    logic    valid;
    logic    cautious;
    logic    uncached;    // Every older store blocks it.
    sq_ptr_t stores_end;
    target_t target;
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
    target_t target;
  } order_check_t;

  // The head of the store queue, as the writer sees it.
  typedef struct {
    logic committed;
    logic has_operands;
    logic splits;
  } store_status_t;

  // The bytes touched in the address's own word (7:0), and in the next.
  function automatic logic [15:0] byte_span(logic [2:0] offset, size_t size);
    return ~(16'hffff << (4'd1 << size)) << offset;
  endfunction

  function automatic xlen_t half_address(xlen_t address, logic second_half);
    return second_half ? (address | 64'd7) + 64'd1 : address;
  endfunction

  // Moves a value's low byte to `offset`; one rotation serves both halves of a split access.
  function automatic xlen_t rotate_bytes(xlen_t value, logic [2:0] offset);
    return (value << {offset, 3'b0}) | (value >> {3'(-offset), 3'b0});
  endfunction

  function automatic logic overlaps(target_t a, target_t b);
    return (a.word == b.word) & ((a.bytes & b.bytes) != '0);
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
  typedef cache_access_t cache_access_pipes_t[NumLoadPorts];
  typedef load_t load_pipes_t[NumLoadPorts];
  typedef lq_idx_t lq_idx_pipes_t[NumLoadPorts];
  typedef report_t report_pipes_t[NumLoadPorts];
  typedef search_t search_pipes_t[NumLoadPorts];
  typedef search_answer_t answer_pipes_t[NumLoadPorts];
  typedef target_t target_pipes_t[NumLoadPorts];
  typedef word_t word_pipes_t[NumLoadPorts];
  typedef translation_t translation_ports_t[NumLoadPorts+1];
  typedef load_t lq_loads_t[LoadQueueEntries];
  typedef target_t lq_targets_t[LoadQueueEntries];
  typedef bit_idx_t lq_blockers_t[LoadQueueEntries];
  typedef target_t sq_targets_t[StoreQueueEntries];
  typedef target_t target_halves_t[2];
endpackage
