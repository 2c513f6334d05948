// Names the memory request, if any, that holds up the head of the ROB. Simulation only.
module stall_probe
  import preset_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;
(
  input  logic                  clk_i,
  input  logic                  rob_empty_i,
  input  unit_e                 head_unit_i,
  // What the oldest load sleeps on.
  input  logic                  awaits_line_i,
  input  mshr_idx_t             awaited_mshr_i,
  input  logic                  awaits_reply_i,
  input  logic                  awaits_store_i,
  input  logic                  awaits_tlb_i,
  // Stores.
  input  logic                  store_awaits_tlb_i,
  input  logic                  store_blocked_i,
  input  logic                  writer_waits_i,
  input  cache_answer_t         writer_answer_i,
  // Fetch.
  input  logic                  fetch_sleeps_i,
  input  logic                  fetch_missed_i,
  input  mshr_idx_t             fetch_mshr_i,
  // Requests under way.
  input  logic [NumMshrs-1:0]   data_misses_i,
  input  logic [NumMshrs-1:0]   code_misses_i,
  input  logic [NumDataWalks:0] walks_i,
  output logic [7:0]            tag_o                // All ones for none.
);
  mshr_idx_t writer_mshr_q, fetch_mshr_q;

  always_ff @(posedge clk_i) begin
    if (!writer_waits_i) writer_mshr_q <= writer_answer_i.mshr;
    if (fetch_missed_i) fetch_mshr_q <= fetch_mshr_i;
  end

  // The request in `preferred` if that is under way; else any that is.
  function automatic logic [7:0] one_of(source_e source, bits_t requests, mshr_idx_t preferred);
    tag_t tag = '{source, 4'(preferred)};
    if (requests == '0) return '1;
    if (!requests[bit_idx_t'(preferred)]) tag.index = 4'(lowest_index(requests));
    return 8'(tag);
  endfunction

  function automatic logic [7:0] blocking_tag();
    logic at_load = !rob_empty_i && in_load_queue(head_unit_i);
    logic at_store = !rob_empty_i && in_store_queue(head_unit_i);
    logic needs_writer = at_load ? awaits_store_i : rob_empty_i ? store_blocked_i : head_unit_i >= UnitAtomic;
    if (at_load && (awaits_line_i || awaits_reply_i)) begin
      return one_of(SourceData, bits_t'(data_misses_i), awaited_mshr_i);
    end
    if ((at_load && awaits_tlb_i) || (at_store && store_awaits_tlb_i)) begin
      return one_of(SourceWalker, bits_t'(walks_i) & ~64'd1, '0);
    end
    if (needs_writer && writer_waits_i) return one_of(SourceData, bits_t'(data_misses_i), writer_mshr_q);
    if (rob_empty_i && fetch_sleeps_i) begin
      if (walks_i[0]) return one_of(SourceWalker, bits_t'(walks_i), '0);
      return one_of(SourceCode, bits_t'(code_misses_i), fetch_mshr_q);
    end
    return '1;
  endfunction

  always_comb begin
    tag_o = '1;
    if ({data_misses_i, code_misses_i, walks_i} != '0) tag_o = blocking_tag();
  end

  logic unused_outcome;
  assign unused_outcome = ^writer_answer_i.outcome;
endmodule
