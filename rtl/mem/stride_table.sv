// Stride table: finds the loads whose addresses advance by a fixed stride, and names the addresses
// that they will need next. Each entry follows one load instruction, and is called a stream.
//
// Learning:  a load that misses takes its entry, once that has lost all confidence. A stride that
//            repeats gains confidence, and one that does not loses it. So one mispredicted branch,
//            after which a loop goes over some addresses again, does not end a stream.
// Distance:  a stream runs 2 steps ahead of its load at first; a step is its stride, or a line if
//            that is more. The distance doubles, up to 16, when the load misses all the same, and
//            halves when the stride breaks.
// Handshake: wanted_o is valid only while ready_i, and must be taken then. Streams take turns.
module stride_table
  import preset_pkg::*;
  import bits_pkg::*;
  import core_pkg::*;
  import mem_pkg::*;
  import lsu_pkg::*;
(
  input  logic            clk_i,
  input  logic            rst_ni,
  input  logic            enable_i,  // While low, it learns and wants nothing.
  input  sighting_pipes_t sightings_i,
  output prefetch_t       wanted_o,
  input  logic            ready_i,
  input  stream_set_t     forget_i,
  output logic            busy_o
);
  localparam logic [1:0] Confident = 2'd2;
  localparam int unsigned CacheBytes = L1Sets * L1Ways * LineBytes;

  typedef logic [17:0] bytes_t;

  pc_hash_t owners_q[PrefetchStreams];
  stream_t streams_q[PrefetchStreams];
  vaddr_t frontiers_q[PrefetchStreams];  // The last address that each has asked for.
  stream_set_t valid_q, behind_q;  // A stream is behind until it has been found far enough ahead.
  stream_idx_t turn_q;

  function automatic bytes_t step_of(stride_t stride);
    bytes_t size = bytes_t'(unsigned'(stride < 0 ? -stride : stride));
    return size < bytes_t'(LineBytes) ? bytes_t'(LineBytes) : size;
  endfunction

  // ---- Learning.

  function automatic stream_idx_t row_for(pc_hash_t load);
    return stream_idx_t'(load ^ load >> $bits(stream_idx_t));
  endfunction

  // Steps of a large power of two meet in a few sets, where too many would evict each other.
  function automatic logic may_deepen(stream_t stream);
    logic unused_fields = ^stream;
    bytes_t reach = step_of(stream.stride) << 1 << stream.depth;
    return stream.depth != '1 && reach % bytes_t'(CacheBytes / 2) != '0;
  endfunction

  function automatic logic repeats(stream_t stream, vaddr_t address);
    logic unused_fields = ^stream;
    return address - stream.address == vaddr_t'(stream.stride);
  endfunction

  function automatic logic enters_line(stream_t stream, vaddr_t address);
    logic unused_fields = ^stream;
    return (stream.address ^ address) >= vaddr_t'(LineBytes);
  endfunction

  function automatic stream_t after(stream_t stream, vaddr_t address, logic missed);
    vaddr_t stride = address - stream.address;
    stream_t next = stream;
    next.address = address;
    if (stride == '0) return next;
    if (repeats(stream, address)) begin
      if (stream.confidence != '1) next.confidence++;
      if (missed && stream.confidence >= Confident && enters_line(stream, address)) begin
        if (may_deepen(stream)) next.depth++;
      end
    end else begin
      if (stream.depth != '0) next.depth--;
      if (stream.confidence != '0) next.confidence--;
      else next.stride = stride_t'(stride);  // One that does not fit will never repeat.
    end
    return next;
  endfunction

  // ---- Running ahead.

  stream_idx_t chosen;
  stream_t stream;
  vaddr_t lead, start;
  bytes_t step, reach;
  logic catches_up;

  always_comb begin
    {chosen, stream, lead, start, step, reach, catches_up, wanted_o} = '0;
    if (behind_q != '0 && ready_i) begin
      chosen = stream_idx_t'(ring_oldest(bits_t'(behind_q), bit_idx_t'(turn_q)));
      stream = streams_q[chosen];
      step = step_of(stream.stride);
      reach = step << 1 << stream.depth;
      start = frontiers_q[chosen];
      lead = stream.stride < 0 ? stream.address - start : start - stream.address;
      // The load has overtaken the frontier, or has gone somewhere else.
      if (lead > vaddr_t'(step) << 5) begin
        start = stream.address;
        lead  = '0;
      end
      catches_up = bytes_t'(lead) + step >= reach;
      wanted_o = '{
          valid: bytes_t'(lead) < reach,
          stream: chosen,
          address: stream.stride < 0 ? start - vaddr_t'(step) : start + vaddr_t'(step)
      };
    end
  end

  assign busy_o = behind_q != '0 && ready_i;

  always_ff @(posedge clk_i) begin
    valid_q <= valid_q & ~forget_i;
    if (busy_o) begin
      turn_q <= chosen + 1'b1;
      if (catches_up) behind_q[chosen] <= 1'b0;
      if (wanted_o.valid) frontiers_q[chosen] <= wanted_o.address;
    end

    for (int unsigned port = 0; port < NumLoadPorts; port++) begin
      if (sightings_i[port].valid && enable_i) begin : learn
        automatic sighting_t load = sightings_i[port];
        automatic logic unused_valid = load.valid;
        automatic stream_idx_t row = row_for(load.pc_hash);
        automatic stream_t old = streams_q[row];
        if (valid_q[row] && owners_q[row] == load.pc_hash) begin
          streams_q[row] <= after(old, load.address, load.missed);
          if (old.confidence >= Confident - 2'd1 && repeats(old, load.address)) begin
            if (enters_line(old, load.address)) behind_q[row] <= 1'b1;
          end
        end else if (load.missed && valid_q[row] && old.confidence != '0) begin
          streams_q[row].confidence <= old.confidence - 2'd1;
        end else if (load.missed) begin
          valid_q[row]   <= 1'b1;
          behind_q[row]  <= 1'b0;
          owners_q[row]  <= load.pc_hash;
          streams_q[row] <= '{address: load.address, default: '0};
          frontiers_q[row] <= load.address;
        end
      end
    end

    if (!rst_ni || !enable_i) behind_q <= '0;
    if (!rst_ni) {valid_q, turn_q} <= '0;
  end

  logic unused_fields;
  assign unused_fields = ^stream.confidence;

`ifndef SYNTHESIS
  wanted_needs_ready : assert property (@(posedge clk_i) rst_ni && wanted_o.valid |-> ready_i);
  rests_when_disabled : assert property (@(posedge clk_i) !enable_i |=> !wanted_o.valid);
`endif
endmodule
