// A direct-mapped cache for the walker: the L2 TLB, and the cache of last-level page tables.
//
// Lookup: combinational. A flush wins over a write.
module translation_cache #(
  parameter int unsigned Entries = 2,
  parameter int unsigned KeyW = 2,
  parameter int unsigned ValueW = 1
) (
  input  logic              clk_i,
  input  logic              flush_i,
  input  logic [KeyW-1:0]   key_i,
  output logic              hit_o,
  output logic [ValueW-1:0] value_o,
  input  logic              write_i,
  input  logic [KeyW-1:0]   write_key_i,
  input  logic [ValueW-1:0] write_value_i
);
  localparam int unsigned IdxW = $clog2(Entries);

  typedef struct packed {
    logic [KeyW-1:IdxW] tag;
    logic [ValueW-1:0]  value;
  } entry_t;

  entry_t entries_q[Entries];
  logic [Entries-1:0] valid_q;

  // Folding the tag in keeps arrays a power of two apart from meeting.
  function automatic logic [IdxW-1:0] row_of(logic [KeyW-1:0] key);
    return IdxW'(key ^ (key >> IdxW));
  endfunction

  logic [IdxW-1:0] row;
  assign row = row_of(key_i);
  assign hit_o = valid_q[row] && entries_q[row].tag == key_i[KeyW-1:IdxW];
  assign value_o = entries_q[row].value;

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      valid_q <= '0;
    end else if (write_i) begin
      valid_q[row_of(write_key_i)]   <= 1'b1;
      entries_q[row_of(write_key_i)] <= '{write_key_i[KeyW-1:IdxW], write_value_i};
    end
  end
endmodule
