// Load pipeline: address and TLB; then store queue and cache; then align and write back.
//
// It never stalls. Each of the first two stages reports to the load queue, and a load that cannot
// go on sleeps there until it is replayed. A split load, or one from a device, waits until it is
// at the head of the ROB. A prefetch is done once its line is on its way, and never faults.
module load_pipe
  import riscv_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;
  import lsu_pkg::*;
(
  input  logic           clk_i,
  input  logic           rst_ni,
  input  lq_set_t        live_i,
  // First stage.
  input  attempt_t       attempt_i,
  input  load_t          load_i,
  input  xlen_t          base_i,
  input  logic [31:20]   offset_i,
  input  xlen_t          saved_address_i,
  input  word_t          saved_word_i,
  output xlen_t          address_o,
  output access_e        tlb_access_o,
  output xlen_t          tlb_address_o,
  input  translation_t   translation_i,
  output target_t        target_o,
  output report_t        address_report_o,
  // Second stage.
  output search_t        search_o,
  input  search_answer_t search_i,
  input  xlen_t          forwarded_i,
  output cache_access_t  cache_o,
  input  cache_answer_t  cache_i,
  input  xlen_t          cache_data_i,
  output logic           reads_device_o,  // At search_o.target.
  input  logic           device_done_i,
  input  xlen_t          device_data_i,
  output report_t        data_report_o,
  output logic           cache_missed_o,
  output xlen_t          word_o,
  input  xlen_t          first_half_i,
  // Third stage.
  output result_t        result_o,
  output xlen_t          value_o,
  output logic           busy_o
);
  // ---- Address and TLB.

  typedef struct packed {
    logic       valid;
    logic       dropped;      // A prefetch of something that cannot be cached.
    logic       uncached;
    logic       first_half;
    logic       second_half;
    logic [2:0] offset;
    lq_idx_t    entry;
  } trip_t;

  logic [15:0] span;
  logic splits, proceeds;

  // A prefetch keeps its kind in the offset's low bits.
  logic [11:0] offset;
  assign offset = load_i.is_prefetch ? offset_i & ~12'h1f : offset_i;

  always_comb begin
    {span, splits, proceeds} = '0;
    address_o = saved_address_i;
    tlb_address_o = '0;
    tlb_access_o = AccessNone;
    if (attempt_i.valid) begin
      if (!attempt_i.replay) address_o = base_i + imm_i(offset);
      span = load_i.is_prefetch ? '0 : byte_span(address_o[2:0], load_i.size);
      splits = span[15:8] != '0;
      proceeds = !splits || attempt_i.at_head;
      tlb_address_o = half_address(address_o, attempt_i.second_half);
      if (proceeds && !attempt_i.translated) tlb_access_o = AccessRead;
    end
  end

  trip_t trip, trip_q;
  tlb_outcome_e outcome;
  step_e address_step;
  logic is_uncached;

  always_comb begin
    address_step = StepNone;
    {trip, target_o, is_uncached, address_report_o} = '0;
    outcome = attempt_i.translated ? TlbHit : translation_i.outcome;
    if (attempt_i.valid) begin
      target_o = '{
          word: attempt_i.translated ? saved_word_i : translation_i.word,
          bytes: attempt_i.second_half ? span[15:8] : span[7:0]
      };
      is_uncached = is_device(target_o.word);
      trip = '{
          valid: 1'b0,
          dropped: load_i.is_prefetch && (outcome != TlbHit || is_uncached),
          uncached: is_uncached,
          first_half: splits && !attempt_i.second_half,
          second_half: attempt_i.second_half,
          offset: address_o[2:0],
          entry: lq_idx_t'(attempt_i.entry)
      };
      address_step = StepTranslated;
      if (is_uncached && !attempt_i.at_head) address_step = StepAwaitHead;
      if (outcome != TlbHit) address_step = failed_translation(outcome);
      if (!proceeds) address_step = StepAwaitHead;
      if (trip.dropped && !(outcome inside {TlbMiss, TlbMissUnheard})) begin
        address_step = StepTranslated;
      end
      trip.valid = address_step == StepTranslated;
      address_report_o = '{step: address_step, entry: attempt_i.entry, blocker: '0};
    end
  end

  // ---- Store queue and cache.

  load_t   load_q;
  target_t target_q;
  logic alive, unhindered;

  always_ff @(posedge clk_i) begin
    trip_q   <= rst_ni ? trip : '0;
    load_q   <= load_i;
    target_q <= target_o;
  end

  assign alive = trip_q.valid && live_i[trip_q.entry];

  always_comb begin
    search_o = '0;
    if (alive) begin
      search_o = '{
          valid: !load_q.is_prefetch,
          cautious: load_q.cautious,
          uncached: trip_q.uncached,
          stores_end: load_q.stores_end,
          target: target_q
      };
    end
  end

  always_comb begin
    {unhindered, cache_o, reads_device_o} = '0;
    if (alive) begin
      unhindered = !trip_q.dropped && search_i.found == FoundNothing;
      reads_device_o = unhindered && trip_q.uncached;
      cache_o = '{
          valid: unhindered && !trip_q.uncached,
          exclusive: load_q.for_write,
          word: target_q.word
      };
    end
  end

  function automatic step_e cache_step();
    case (cache_i.outcome)
      CacheHit:        return StepDone;
      CacheMiss:       return load_q.is_prefetch ? StepDone : StepAwaitLine;
      CacheMissNoRoom: return StepAwaitReply;
      default:         return StepRetry;
    endcase
  endfunction

  step_e data_step;
  logic  finishes;

  always_comb begin
    data_step = StepNone;
    {finishes, data_report_o, cache_missed_o} = '0;
    word_o = cache_data_i;
    if (alive) begin
      data_step = cache_step();
      if (search_i.found == FoundBlocker) data_step = StepAwaitStore;
      if (search_i.found == FoundData) begin
        data_step = StepForwarded;
        word_o = forwarded_i;
      end
      if (reads_device_o) begin
        data_step = device_done_i ? StepDone : StepAwaitReply;
        word_o = device_data_i;
      end
      finishes = data_step >= StepForwarded && !trip_q.first_half;
      if (data_step >= StepForwarded && trip_q.first_half) data_step = StepFirstHalf;
      if (trip_q.second_half) word_o = merge_bytes(first_half_i, word_o, target_q.bytes);
      data_report_o = '{
          step: data_step,
          entry: bit_idx_t'(trip_q.entry),
          blocker: unhindered ? bit_idx_t'(cache_i.mshr) : bit_idx_t'(search_i.store)
      };
      cache_missed_o = cache_i.outcome != CacheHit &&
                       (!load_q.is_prefetch || cache_i.outcome == CacheMissNoRoom);
    end
  end

  // ---- Align.

  typedef struct packed {
    logic [2:0] offset;
    size_t      size;
    logic       zero_extends;
    logic       is_fp;
  } format_t;

  xlen_t   word_q;
  format_t format_q;

  always_ff @(posedge clk_i) begin
    result_o <= '0;
    if (rst_ni && finishes) begin
      result_o <= '{valid: 1'b1, fflags: '0, rob: load_q.rob, dest: load_q.dest};
      word_q   <= word_o;
      format_q <= '{trip_q.offset, load_q.size, load_q.zero_extends, load_q.is_fp};
    end
  end

  // A single-precision value is NaN-boxed.
  function automatic xlen_t aligned();
    xlen_t value = rotate_bytes(word_q, -format_q.offset);
    logic [5:0] top = 6'((7'd8 << format_q.size) - 7'd1);
    xlen_t above = ~64'd1 << top;
    logic fill = format_q.is_fp | (!format_q.zero_extends & value[top]);
    return (value & ~above) | (above & {64{fill}});
  endfunction

  always_comb begin
    value_o = '0;
    if (result_o.valid) value_o = aligned();
  end

  assign busy_o = attempt_i.valid || trip_q.valid || result_o.valid;
endmodule
