// The L1 instruction cache's data: one RAM for the even lines and one for the odd. So two
// neighbouring lines are read at once, and a window is cut from them wherever it starts.
//
// Ports:  each RAM reads one line a cycle, or writes one.
// Timing: the window is out in the cycle after its read. What lies in a line not read is junk.
module window_ram
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
  import mem_pkg::*;
(
  input  logic       clk_i,
  input  logic [1:0] reads_i,  // The line in which the window starts, and the next.
  input  slot_t      slots_i[2],
  input  logic [6:1] start_i,
  output window_t    window_o,
  input  logic       write_i,
  input  slot_t      write_slot_i,
  input  line_data_t line_i
);
  localparam int unsigned Rows = L1Sets / 2 * L1Ways;
  typedef logic [$clog2(Rows)-1:0] row_t;

  // A slot is a set's number and then a way's. The set's lowest bit chooses the RAM.
  function automatic logic bank_of(slot_t slot);
    return 1'(32'(slot) / L1Ways);
  endfunction

  function automatic row_t row_in_bank(slot_t slot);
    return row_t'(32'(slot) / (2 * L1Ways) * L1Ways + 32'(slot) % L1Ways);
  endfunction

  xlen_t [2*LineWords-1:0] ring;  // The even line's words, then the odd one's.

  for (genvar bank = 0; bank < 2; bank++) begin : g_banks
    logic second;  // This RAM has the second of the two lines.
    logic reads, writes;
    row_t read_row, write_row;

    always_comb begin
      {second, reads, writes, read_row, write_row} = '0;
      if (reads_i[0]) begin
        second = start_i[6] != 1'(bank);
        reads = reads_i[second];
        read_row = row_in_bank(slots_i[second]);
      end
      if (write_i) begin
        writes = bank_of(write_slot_i) == 1'(bank);
        write_row = row_in_bank(write_slot_i);
      end
    end

    ram #(
      .Width($bits(line_data_t)),
      .Depth(Rows)
    ) ram (
      .clk_i,
      .read_i      (reads),
      .read_row_i  (read_row),
      .read_data_o (ring[LineWords*bank+:LineWords]),
      .write_i     (writes),
      .write_row_i (write_row),
      .write_mask_i('1),
      .write_data_i(line_i)
    );
  end

  logic read_q;
  logic [6:1] start_q;

  always_ff @(posedge clk_i) begin
    read_q  <= reads_i[0];
    start_q <= start_i;
  end

  function automatic xlen_t window_word(logic [3:0] number);
    logic [3:0] low = start_q[6:3] + number, high = low + 4'd1;
    logic [5:0] shift = {start_q[2:1], 4'b0};
    return (ring[low] >> shift) | (ring[high] << 1 << ~shift);
  endfunction

  xlen_t word;

  always_comb begin
    word = '0;
    window_o = '{default: '0};
    if (read_q) begin
      for (int unsigned i = 0; i < BlockParcels; i++) begin
        if (i % 4 == 0) word = window_word(4'(i / 4));
        window_o[i] = word[16*(i%4)+:16];
      end
    end
  end
endmodule
