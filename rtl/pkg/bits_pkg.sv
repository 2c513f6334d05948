// Word-wide operations on sets of up to 64 entries, held one bit an entry.
package bits_pkg;
  typedef logic [63:0] bits_t;
  typedef logic [5:0] bit_idx_t;

  function automatic bits_t bits_below(bit_idx_t index);
    return ~(~64'd0 << index);
  endfunction

  function automatic bits_t lowest_bit(bits_t set);
    return set & -set;
  endfunction

  // At most one bit may be set: the simulator's build counts trailing zeros here.
  function automatic bit_idx_t onehot_index(bits_t onehot);
    return {
      |(onehot & 64'hffff_ffff_0000_0000),
      |(onehot & 64'hffff_0000_ffff_0000),
      |(onehot & 64'hff00_ff00_ff00_ff00),
      |(onehot & 64'hf0f0_f0f0_f0f0_f0f0),
      |(onehot & 64'hcccc_cccc_cccc_cccc),
      |(onehot & 64'haaaa_aaaa_aaaa_aaaa)
    };
  endfunction

  function automatic bit_idx_t lowest_index(bits_t set);
    return onehot_index(lowest_bit(set));
  endfunction

  function automatic bit_idx_t highest_index(bits_t set);
    bits_t smeared = set;
    for (int unsigned step = 1; step < 64; step *= 2) smeared |= smeared >> step;
    return onehot_index(smeared ^ (smeared >> 1));
  endfunction

  // A ring's entries from `first` up to, but not including, `last`, which may be on the next lap.
  function automatic bits_t ring_range(bit_idx_t first, bit_idx_t last, logic next_lap);
    return bits_below(first) ^ bits_below(last) ^ {64{next_lap}};
  endfunction

  // The first member of `set` met going up a ring from `head`.
  function automatic bit_idx_t ring_oldest(bits_t set, bit_idx_t head);
    bits_t this_lap = set & ~bits_below(head);
    return lowest_index(this_lap != '0 ? this_lap : set);
  endfunction

  // The first member of `set` met going down a ring from just below `tail`.
  function automatic bit_idx_t ring_youngest(bits_t set, bit_idx_t tail);
    bits_t this_lap = set & bits_below(tail);
    return highest_index(this_lap != '0 ? this_lap : set);
  endfunction
endpackage
