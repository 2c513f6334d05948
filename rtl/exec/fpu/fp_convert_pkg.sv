// Conversions between the FPU's internal number and integers.
package fp_convert_pkg;
  import arithmetic_pkg::*;
  import fp_format_pkg::*;
  import fp_round_pkg::*;

  // As in the low bits of fcvt's rs2 field.
  typedef struct packed {
    logic is_long;
    logic is_unsigned;
  } fp_integer_type_t;

  function automatic fp_value_t fp_from_integer(logic [63:0] register, fp_integer_type_t from);
    logic [63:0] number = from.is_long ? register : extend_word(register[31:0], !from.is_unsigned);
    logic sign = !from.is_unsigned && number[63];
    return fp_normalize(sign, 14'sd63, negate_if(sign, number));
  endfunction

  // The largest magnitude that an integer of this type and sign can have.
  function automatic logic [63:0] fp_integer_limit(fp_integer_type_t to, logic sign);
    logic [63:0] ones = to.is_long ? '1 : 64'hffff_ffff;
    if (to.is_unsigned) return sign ? '0 : ones;
    return (ones >> 1) + 64'(sign);
  endfunction

  // Saturates what is out of range, and takes a NaN as positive.
  function automatic fp_result_t fp_to_integer(fp_value_t value, fp_integer_type_t to,
                                               fp_rounding_e mode);
    logic sign = value.sign && !fp_is_nan(value.kind);
    logic [63:0] limit = fp_integer_limit(to, sign), whole, dropped;
    fp_flags_t flags;

    if (value.exponent < 0) begin
      whole   = '0;
      dropped = shift_right_sticky(value.significand, -14'sd1 - value.exponent);
    end else begin
      whole   = value.significand >> ~value.exponent[5:0];
      dropped = value.significand << 1 << value.exponent[5:0];
    end
    whole += 64'(fp_rounds_away(mode, sign, whole[0], dropped));
    flags = dropped != '0 ? FpInexact : '0;

    if (value.exponent > 14'sd63 || whole > limit) begin
      whole = limit;
      flags = FpInvalid;
    end
    whole = negate_if(sign, whole);
    return '{flags: flags, bits: to.is_long ? whole : extend_word(whole[31:0], 1'b1)};
  endfunction
endpackage
