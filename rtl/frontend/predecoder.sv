// Predecoder: finds the true shape of a fetched block. Combinational.
module predecoder
  import riscv_pkg::*;
  import rvc_pkg::*;
  import core_pkg::*;
  import frontend_pkg::*;
(
  input  logic         valid_i,
  input  window_t      window_i,
  input  line_parcel_t first_i,
  output shape_t       shape_o
);
  // These two need only the bits of an instruction's first parcel.
  function automatic logic compressed_transfers(logic [15:0] parcel);
    logic jump_or_branch = parcel[1:0] == 2'b01 && parcel[15:13] >= 3'd5;
    logic register_jump = (parcel & 16'he07f) == 16'h8002 && parcel[11:7] != '0;
    return jump_or_branch || register_jump;
  endfunction

  function automatic logic transfers(logic [6:0] opcode);
    return opcode == OpBranch || opcode == OpJal || opcode == OpJalr;
  endfunction

  function automatic logic is_link(logic [4:0] register);
    return register == 5'd1 || register == 5'd5;
  endfunction

  // A reserved encoding may be taken for a branch here. It traps, so that does no harm.
  function automatic shape_t shape_ending_in(parcel_idx_t parcel, parcel_count_t parcels);
    logic [1:0] low = parcel[3:2], high = low + 2'd1;
    insn_t insn = 32'(parcels_from(window_i[low], window_i[high], parcel[1:0]));
    shape_t shape = '{ending: EndsBranch, parcels: parcels, target: '0};
    if (insn.opcode[1:0] != 2'b11) insn = rvc_expand(insn[15:0]);
    if (insn.opcode == OpJalr) begin
      shape.ending = is_link(insn.rd) ? EndsIndirectCall :
                     is_link(insn.rs1) ? EndsReturn : EndsIndirectJump;
    end else if (insn.opcode == OpJal) begin
      shape.ending = is_link(insn.rd) ? EndsCall : EndsJump;
      shape.target = 22'(parcel_address(imm_j(insn[31:12]), parcel));
    end else begin
      shape.target = 22'(parcel_address(imm_b(insn.funct7, insn.rd), parcel));
    end
    return shape;
  endfunction

  function automatic shape_t scan();
    parcel_count_t limit = window_parcels(first_i), parcels = '0;
    parcel_idx_t last = '0;
    logic ends = 1'b0;
    for (int unsigned i = 0; i < BlockParcels; i++) begin
      if (parcels == parcel_count_t'(i)) begin
        logic [15:0] parcel = window_i[i/4][16*(i%4)+:16];
        if (parcels >= limit) break;
        last = parcel_idx_t'(i);
        if (parcel[1:0] != 2'b11) begin
          parcels = parcel_count_t'(i + 1);
          ends = compressed_transfers(parcel);
        end else if (i == 0 || parcel_count_t'(i + 1) != limit) begin
          parcels = parcel_count_t'(i + 2);
          ends = transfers(parcel[6:0]);
        end
        if (ends) break;
      end
    end
    if (ends) return shape_ending_in(last, parcels);
    return '{ending: EndsPlain, parcels: parcels, target: '0};
  endfunction

  always_comb begin
    shape_o = '0;
    if (valid_i) shape_o = scan();
  end
endmodule
