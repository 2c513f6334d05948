// Instruction fetch: the I-TLB and the L1 I-cache. Reads one block's window a cycle.
//
// Handshake: start_i holds while valid_i, until done_o or restart_i. After a miss the unit sleeps
//            until a line or a translation arrives, then tries again.
// Restart:   forgets the block. Its misses go on, and a later fetch may join them.
// Coherence: none; flush_i empties the cache. Memory supplies lines as they stand on delivery.
module instruction_fetch
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
  import mem_pkg::*;
  import control_pkg::*;
(
  input  logic         clk_i,
  input  logic         rst_ni,
  input  logic [3:0]   ways_i,
  input  logic [7:0]   mshrs_i,
  input  logic         valid_i,
  input  xlen_t        start_i,
  input  logic         restart_i,
  input  logic         flush_i,
  output logic         done_o,
  output window_t      window_o,
  output fetch_fault_t fault_o,
  // Translation.
  input  logic         translate_i,
  input  logic         flush_tlb_i,
  input  logic         forget_faults_i,
  output tlb_miss_t    tlb_miss_o,
  input  tlb_fill_t    tlb_fill_i,
  input  logic         walk_finished_i,
  // Memory.
  output request_t     request_o,
  input  logic         request_taken_i,
  input  reply_t       reply_i,
  input  line_data_t   reply_data_i,
  output logic         cache_missed_o,
  output logic         reads_o,
  output logic         line_requested_o,
  output logic         busy_o
);
  xlen_t words_q[L1Sets*L1Ways*LineWords];
  logic asleep_q;
  logic straddles_q;  // The block is one instruction, whose first parcel ended the last line.
  logic [15:0] first_parcel_q;

  // A fill has the cache to itself.
  logic attempt;
  assign attempt = valid_i && !asleep_q && !reply_i.valid;

  access_e access[1];
  xlen_t address[1];
  translation_t translation[1];
  assign access[0]  = attempt ? AccessFetch : AccessNone;
  assign address[0] = start_i + xlen_t'({straddles_q, 1'b0});

  tlb #(
    .Ports(1)
  ) itlb (
    .clk_i,
    .rst_ni,
    .enable_i     (translate_i),
    .access_i     (access),
    .address_i    (address),
    .translation_o(translation),
    .miss_o       (tlb_miss_o),
    .fill_i       (tlb_fill_i),
    .flush_i      (flush_tlb_i),
    .forget_faults_i
  );

  logic translated, faults;
  assign translated = attempt && translation[0].outcome == TlbHit;
  assign fault_o = '{
      page: translation[0].outcome == TlbPageFault,
      access: translation[0].outcome == TlbAccessFault,
      second_parcel: straddles_q
  };
  assign faults = attempt && (fault_o.page || fault_o.access);

  logic hit, unused_victim_valid, unused_room;
  line_t line[1], reply_line, unused_victim_line;
  slot_t slot[1], fill_slot;
  mshr_idx_t unused_mshr;
  assign line[0] = reply_i.valid ? reply_line : line_of(translation[0].word);

  cache_tags #(
    .Ports(1)
  ) tags (
    .clk_i,
    .rst_ni,
    .ways_i,
    .lookup_i      (translated || reply_i.valid),
    .line_i        (line),
    .hit_o         (hit),
    .slot_o        (slot),
    .fill_i        (reply_i.valid),
    .fill_slot_o   (fill_slot),
    .victim_valid_o(unused_victim_valid),
    .victim_line_o (unused_victim_line),
    .invalidate_i  (1'b0),
    .flush_i
  );

  assign cache_missed_o = translated && !hit;

  miss_table #(
    .Source(SourceCode)
  ) misses (
    .clk_i,
    .rst_ni,
    .size_i      (mshrs_i),
    .miss_i      (cache_missed_o),
    .line_i      (line_of(translation[0].word)),
    .kind_i      (ReadCode),
    .tracked_o   (unused_room),
    .allocates_o (line_requested_o),
    .mshr_o      (unused_mshr),
    .request_o,
    .request_taken_i,
    .reply_i,
    .reply_line_o(reply_line)
  );

  // Parcels past the line's end are junk, and no block includes them.
  function automatic xlen_t window_word(logic [2:0] number);
    logic [2:0] low = address[0][5:3] + number, high = low + 3'd1;
    return parcels_from(words_q[{slot[0], low}], words_q[{slot[0], high}], address[0][2:1]);
  endfunction

  logic reads, finds_straddler;
  assign reads = translated && hit;

  always_comb begin
    window_o = '{default: '0};
    finds_straddler = 1'b0;
    if (reads) begin
      for (int unsigned i = 0; i < WindowWords; i++) window_o[i] = window_word(3'(i));
      if (straddles_q) window_o[0][31:0] = {window_o[0][15:0], first_parcel_q};
      finds_straddler = address[0][5:1] == '1 && window_o[0][1:0] == 2'b11;
    end
  end

  assign done_o = faults || (reads && !finds_straddler);
  assign reads_o = reads;
  assign busy_o = attempt || request_o.valid;

  always_ff @(posedge clk_i) begin
    if (reply_i.valid) begin
      for (int unsigned i = 0; i < LineWords; i++) words_q[{fill_slot, 3'(i)}] <= reply_data_i[i];
    end
    if (finds_straddler) first_parcel_q <= window_o[0][15:0];
    if (!rst_ni || restart_i) begin
      asleep_q <= 1'b0;
      straddles_q <= 1'b0;
    end else begin
      asleep_q <= attempt ? !reads && !faults : asleep_q && !reply_i.valid && !walk_finished_i;
      straddles_q <= finds_straddler || (straddles_q && !done_o);
    end
  end
endmodule
