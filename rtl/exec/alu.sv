// Integer ALU: OP, OP-IMM, their word forms, and lui. Combinational.
module alu
  import riscv_pkg::*;
(
  input  logic  valid_i,
  input  insn_t insn_i,
  input  xlen_t a_i,
  input  xlen_t b_i,
  output xlen_t result_o
);
  function automatic xlen_t shift_right(xlen_t value, logic [5:0] amount, logic arithmetic);
    xlen_t sign = {64{arithmetic & value[63]}};
    return ((value ^ sign) >> amount) ^ sign;
  endfunction

  function automatic xlen_t compute();
    logic has_register = insn_i.opcode[5], word = insn_i.opcode[3], alternate = insn_i.funct7[5];
    xlen_t b = has_register ? b_i : imm_i(insn_i[31:20]);
    logic [5:0] amount = {b[5] & !word, b[4:0]};
    xlen_t shiftable = word ? {{32{alternate & a_i[31]}}, a_i[31:0]} : a_i;
    xlen_t result;
    if (insn_i.opcode == OpLui) return imm_u(insn_i[31:12]);
    case (insn_i.funct3)
      3'd0: result = has_register && alternate ? a_i - b : a_i + b;
      3'd1: result = a_i << amount;
      3'd2: result = xlen_t'(signed'(a_i) < signed'(b));
      3'd3: result = xlen_t'(a_i < b);
      3'd4: result = a_i ^ b;
      3'd5: result = shift_right(shiftable, amount, alternate);
      3'd6: result = a_i | b;
      3'd7: result = a_i & b;
    endcase
    return word ? extend_word(result[31:0]) : result;
  endfunction

  always_comb begin
    result_o = '0;
    if (valid_i) result_o = compute();
  end

  logic unused_rd;
  assign unused_rd = ^insn_i.rd;
endmodule
