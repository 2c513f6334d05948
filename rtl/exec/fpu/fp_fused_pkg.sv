// The fused multiply-add, which also serves as adder and multiplier: a * b + c, unrounded.
package fp_fused_pkg;
  import arithmetic_pkg::*;
  import fp_format_pkg::*;

  // The exact value magnitude * 2^(exponent - 125), so the top bit is free for a carry or a sign.
  typedef struct packed {
    logic         sign;
    fp_exponent_t exponent;
    wide_t        magnitude;
  } fp_product_t;

  // The kind of a * b + c, where one of them is not finite. `opposed`: the terms' signs differ.
  function automatic fp_kind_e fp_fused_kind(fp_kind_e a, fp_kind_e b, fp_kind_e c,
                                             logic zero_factor, logic opposed);
    logic infinite_factor = a == FpInfinite || b == FpInfinite;
    if (a == FpSignalingNan || b == FpSignalingNan || c == FpSignalingNan) return FpSignalingNan;
    if (infinite_factor && zero_factor) return FpSignalingNan;
    if (a == FpQuietNan || b == FpQuietNan || c == FpQuietNan) return FpQuietNan;
    return infinite_factor && c == FpInfinite && opposed ? FpSignalingNan : FpInfinite;
  endfunction

  // Adds a finite addend. Both terms end in 21 zeros or more, so alignment loses bits only where
  // too few can cancel for the sticky bit to reach the result.
  function automatic fp_value_t fp_add(fp_product_t product, fp_value_t addend,
                                       logic cancels_to_minus_zero);
    logic unused_kind = ^addend.kind;
    logic addend_leads = addend.exponent > product.exponent;
    logic sign = addend_leads ? addend.sign : product.sign;
    fp_exponent_t exponent = addend_leads ? addend.exponent : product.exponent;
    logic [63:0] high, low;
    logic [5:0] zeros;
    wide_t lesser;

    if (addend_leads) begin
      high   = addend.significand >> 2;
      low    = '0;
      lesser = product.magnitude;
    end else begin
      high   = product.magnitude.high;
      low    = product.magnitude.low;
      lesser = '{high: addend.significand >> 2, low: '0};
    end
    lesser = shift_wide_right_sticky(
        lesser, exponent - (addend_leads ? product.exponent : addend.exponent));

    if (addend.sign == product.sign) begin
      low += lesser.low;
      high += lesser.high + 64'(low < lesser.low);
    end else begin
      high -= lesser.high + 64'(low < lesser.low);
      low -= lesser.low;
      if (high[63]) begin
        sign = !sign;
        high = ~high + 64'(low == '0);
        low  = -low;
      end else if ((high | low) == '0) begin
        sign = cancels_to_minus_zero;
      end
    end

    if (high == '0) begin
      high = low;
      low = '0;
      exponent = high == '0 ? FpZeroExponent : exponent - 14'sd64;
    end
    zeros = leading_zeros(high);
    return '{
            kind: FpFinite,
            sign: sign,
            exponent: exponent + 14'sd2 - 14'(zeros),
            significand: high << zeros | low >> 1 >> ~zeros | 64'(low << zeros != '0)
        };
  endfunction
endpackage
