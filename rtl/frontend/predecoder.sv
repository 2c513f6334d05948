// Predecoder: finds the true shape of a fetched block, as far as its first parcels_i parcels show
// it. Combinational.
module predecoder
  import preset_pkg::*;
  import riscv_pkg::*;
  import rvc_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
(
  input  logic          valid_i,
  input  window_t       window_i,
  input  parcel_count_t parcels_i,
  output shape_t        shape_o
);
  typedef logic [BlockParcels-1:0] parcel_set_t;

  // Is the instruction that begins with this parcel a branch or a jump?
  function automatic logic transfers(logic [15:0] parcel);
    case (parcel[1:0])
      2'b01:   return parcel[15:13] >= 3'd5;
      2'b10:   return (parcel & 16'he07f) == 16'h8002 && parcel[11:7] != '0;
      default: return parcel[6:0] inside {OpBranch, OpJal, OpJalr};
    endcase
  endfunction

  function automatic logic is_link(logic [4:0] register);
    return register == 5'd1 || register == 5'd5;
  endfunction

  // A reserved encoding may be taken for a branch here. It traps, so that does no harm.
  function automatic exit_t exit_of(insn_t insn, parcel_idx_t first);
    parcel_count_t length = parcels_in(insn.opcode[1:0] != 2'b11);
    exit_t exit = '{kind: ExitBranch, parcels: parcel_count_t'(first) + length, offset: '0};
    if (insn.opcode[1:0] != 2'b11) insn = rvc_expand(insn[15:0]);
    if (insn.opcode == OpJalr) begin
      exit.kind = is_link(insn.rd) ? ExitIndirectCall :
                  is_link(insn.rs1) ? ExitReturn : ExitIndirectJump;
    end else if (insn.opcode == OpJal) begin
      exit.kind   = is_link(insn.rd) ? ExitCall : ExitJump;
      exit.offset = offset_t'(imm_j(insn[31:12])) - offset_t'({length, 1'b0});
    end else begin
      exit.offset = offset_t'(imm_b(insn.funct7, insn.rd)) - offset_t'({length, 1'b0});
    end
    return exit;
  endfunction

  function automatic exit_t exit_at(parcel_idx_t first);
    return exit_of({window_i[parcel_idx_t'(first+1'b1)], window_i[first]}, first);
  endfunction

  parcel_set_t exits;  // The parcels at which whole branches and jumps begin.
  parcel_count_t whole, after;  // Where the last whole instruction ends, and where the next does.
  exit_t exit;

  always_comb begin
    shape_o = '0;
    {exits, whole, after} = '0;
    exit = '{kind: ExitBranch, default: '0};
    if (valid_i) begin
      for (int unsigned i = 0; i < BlockParcels; i++) begin
        if (whole == parcel_count_t'(i)) begin
          after = parcel_count_t'(i) + parcels_in(window_i[i][1:0] != 2'b11);
          if (after <= parcels_i) begin
            whole = after;
            if (transfers(window_i[i])) exits[i] = 1'b1;
          end
        end
      end
      for (int unsigned i = 0; i < BlockExits; i++) begin
        if (exit.kind == ExitBranch) begin
          exit = '{kind: ExitPlain, parcels: whole, offset: '0};
          if (exits != '0) exit = exit_at(parcel_idx_t'(lowest_index(bits_t'(exits))));
          shape_o[i] = exit;
          exits &= exits - parcel_set_t'(1);
        end
      end
    end
  end
endmodule
