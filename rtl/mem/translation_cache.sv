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
  input  logic              lookup_i,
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

  entry_t found;
  assign value_o = found.value;

  always_comb begin
    found = '0;
    hit_o = 1'b0;
    if (lookup_i) begin
      found = entries_q[row_of(key_i)];
      hit_o = valid_q[row_of(key_i)] && found.tag == key_i[KeyW-1:IdxW];
    end
  end

  always_ff @(posedge clk_i) begin
    if (flush_i) begin
      valid_q <= '0;
    end else if (write_i) begin
      valid_q[row_of(write_key_i)]   <= 1'b1;
      entries_q[row_of(write_key_i)] <= '{write_key_i[KeyW-1:IdxW], write_value_i};
    end
  end
endmodule
