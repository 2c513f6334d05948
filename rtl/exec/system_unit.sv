// System unit: CSR instructions, fences on fetch and translation, mret, and all that the decoder
// already knew would trap. It sees only the head of the ROB, so nothing here is speculative.
//
// Timing: the result and the CSR write are combinational. The verdict holds from the next cycle
//         until the flush that it asks for.
module system_unit
  import riscv_pkg::*;
  import core_pkg::*;
  import control_pkg::*;
(
  input  logic       clk_i,
  input  logic       rst_ni,
  input  logic       valid_i,
  input  unit_e      unit_i,
  input  insn_t      insn_i,
  input  xlen_t      a_i,
  input  xlen_t      pc_i,
  input  logic       machine_i,
  input  logic       csr_exists_i,
  input  xlen_t      csr_value_i,
  output logic       csr_write_o,
  output xlen_t      csr_value_o,
  output logic       return_o,
  input  logic       flush_i,
  output verdict_e   verdict_o,
  output exception_t fault_o
);
  logic [11:0] csr;
  logic accesses_csr, writes_csr;
  assign csr = insn_i[31:20];
  assign accesses_csr = unit_i == UnitSystem && insn_i.opcode == OpSystem && insn_i.funct3 != '0;
  assign writes_csr = insn_i.funct3[1:0] == 2'b01 || insn_i.rs1 != '0;

  function automatic logic csr_is_allowed();
    return csr_exists_i && (machine_i || csr[9:8] == '0) && !(writes_csr && csr[11:10] == '1);
  endfunction

  function automatic exception_t fault();
    fetch_fault_t fetch = fetch_fault_t'(insn_i);
    if (unit_i == UnitFetchFault) begin
      return '{
          valid: fetch.page || fetch.access,
          cause: fetch.page ? ExcFetchPage : ExcFetchAccess,
          value: pc_i + 64'({fetch.second_parcel, 1'b0})
      };
    end
    if (unit_i == UnitIllegal || (accesses_csr && !csr_is_allowed())) begin
      return '{1'b1, ExcIllegal, xlen_t'(insn_i)};
    end
    if (insn_i == InsnEbreak) return '{1'b1, ExcBreakpoint, pc_i};
    return '{insn_i == InsnEcall, machine_i ? ExcMachineCall : ExcUserCall, '0};
  endfunction

  function automatic verdict_e verdict();
    if (accesses_csr) begin
      if (!writes_csr) return VerdictNone;
      if (csr == CsrSatp) return VerdictFlushTlbs;
      if (csr inside {CsrFflags, CsrFrm, CsrFcsr, CsrMstatus, CsrMie}) return VerdictFlush;
      return VerdictNone;
    end
    if (insn_i.opcode == OpMiscMem) return VerdictFlushCode;
    if (insn_i == InsnMret) return VerdictReturn;
    return insn_i == InsnWfi ? VerdictNone : VerdictFlushTlbs;
  endfunction

  function automatic xlen_t new_csr_value();
    xlen_t operand = insn_i.funct3[2] ? xlen_t'(insn_i.rs1) : a_i;
    if (!insn_i.funct3[1]) return operand;
    return insn_i.funct3[0] ? csr_value_i & ~operand : csr_value_i | operand;
  endfunction

  exception_t fault_d;
  verdict_e   verdict_d;

  always_comb begin
    fault_d = '0;
    verdict_d = VerdictNone;
    csr_write_o = 1'b0;
    csr_value_o = '0;
    if (valid_i) begin
      fault_d = fault();
      verdict_d = fault_d.valid ? VerdictTrap : verdict();
      csr_write_o = accesses_csr && writes_csr && !fault_d.valid;
      csr_value_o = new_csr_value();
    end
  end

  assign return_o = verdict_d == VerdictReturn;

  always_ff @(posedge clk_i) begin
    if (valid_i) fault_o <= fault_d;
    if (!rst_ni || flush_i) verdict_o <= VerdictNone;
    else if (valid_i) verdict_o <= verdict_d;
  end

`ifndef SYNTHESIS
  one_at_a_time : assert property (@(posedge clk_i) rst_ni && valid_i |-> verdict_o == VerdictNone);
`endif
endmodule
