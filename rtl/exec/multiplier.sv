// Integer multiplier: mul, mulh, mulhsu, mulhu and mulw.
//
// Timing: takes an operation in every cycle; its result is out in the next.
module multiplier
  import arithmetic_pkg::*;
(
  input  logic        clk_i,
  input  logic        valid_i,
  input  logic [31:0] insn_i,
  input  logic [63:0] a_i,
  input  logic [63:0] b_i,
  output logic [63:0] result_o
);
  typedef enum logic [1:0] {
    Low,
    HighSigned,
    HighSignedUnsigned,
    HighUnsigned
  } form_e;

  logic unused_insn;
  assign unused_insn = ^{insn_i[31:14], insn_i[11:4], insn_i[2:0]};

  // Read as unsigned, a negative factor is 2^64 too large, which adds the other to the high half.
  function automatic logic [63:0] multiply(form_e form, logic word, logic [63:0] a, logic [63:0] b);
    wide_t product = multiply_wide(a, b);
    if (form == Low) return word ? extend_word(product.low[31:0], 1'b1) : product.low;
    return product.high - (a[63] && form != HighUnsigned ? b : '0) -
        (b[63] && form == HighSigned ? a : '0);
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_i) result_o <= multiply(form_e'(insn_i[13:12]), insn_i[3], a_i, b_i);
  end
endmodule
