// Branch unit: branches, jumps and auipc, which are all that need their own address.
//
// Timing: the link value is combinational. A misprediction squashes in the next cycle, unless an
//         older instruction's squash has taken the branch by then.
module branch_unit
  import riscv_pkg::*;
  import core_pkg::*;
(
  input  logic    clk_i,
  input  logic    rst_ni,
  input  logic    valid_i,
  input  uop_t    uop_i,
  input  xlen_t   a_i,
  input  xlen_t   b_i,
  input  xlen_t   block_start_i,
  input  xlen_t   predicted_next_i,
  input  squash_t squash_i,
  output xlen_t   result_o,
  output squash_t mispredict_o,
  output xlen_t   target_o,
  output logic    taken_o
);
  function automatic logic condition_holds();
    logic less = uop_i.insn.funct3[1] ? a_i < b_i : signed'(a_i) < signed'(b_i);
    return (uop_i.insn.funct3[2] ? less : a_i == b_i) ^ uop_i.insn.funct3[0];
  endfunction

  xlen_t pc, next;
  logic taken, mispredicted;

  always_comb begin
    pc = parcel_address(block_start_i, uop_i.parcel);
    result_o = address_after(pc, uop_i.compressed);
    next = result_o;
    taken = 1'b1;
    mispredicted = 1'b0;
    if (valid_i && uop_i.unit == UnitBranch) begin
      if (uop_i.insn.opcode == OpJalr) begin
        next = (a_i + imm_i(uop_i.insn[31:20])) & ~64'd1;
      end else begin
        taken = condition_holds();
        if (taken) next = pc + imm_b(uop_i.insn.funct7, uop_i.insn.rd);
      end
      if (next != predicted_next_i) mispredicted = !is_squashed(squash_i, uop_i.rob);
    end else if (uop_i.unit == UnitAuipc) begin
      result_o = pc + imm_u(uop_i.insn[31:12]);
    end
  end

  always_ff @(posedge clk_i) begin
    mispredict_o <= '{
        valid: rst_ni && mispredicted,
        everything: 1'b0,
        branch: uop_i.rob,
        block: ftq_idx_t'(uop_i.entry)
    };
    target_o <= next;
    taken_o <= taken;
  end

  logic unused_fields;
  assign unused_fields = ^{uop_i.dest, uop_i.entry};
endmodule
