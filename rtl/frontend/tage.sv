// TAGE: predicts a value, a direction or a target, from an address and a history.
//
// Table 0 is indexed by address alone. Each later one adds a longer history and a tag, and the
// longest that matches provides the prediction.
//
// Lookup:   combinational.
// Training: at commit, with the history that the lookup saw. It looks the tables up again, so
//           nothing need be kept for it while the branch is in flight.
// Reset:    none for the tables, since any contents are a legal guess.
module tage
  import riscv_pkg::*;
  import frontend_pkg::*;
#(
  parameter int unsigned ValueW = 1,
  parameter int unsigned Entries = 1024,
  parameter int unsigned Tables = 2,
  parameter logic [Tables-1:0][7:0] HistoryLengths = '0
) (
  input  logic              clk_i,
  input  logic              rst_ni,
  input  logic              lookup_i,
  input  logic [31:1]       pc_i,
  input  history_t          history_i,
  output logic [ValueW-1:0] value_o,
  input  logic              train_i,
  input  logic [31:1]       train_pc_i,
  input  history_t          train_history_i,
  input  logic [ValueW-1:0] train_value_i,
  input  logic              mispredicted_i
);
  localparam int unsigned IdxW = $clog2(Entries);
  localparam int unsigned TagW = 11;
  typedef logic [ValueW-1:0] value_t;
  typedef logic [$clog2(Tables)-1:0] table_t;

  typedef struct packed {
    logic [TagW-1:0] tag;
    table_t          number;
    logic [IdxW-1:0] row;
  } key_t;

  typedef struct packed {
    logic [TagW-1:0] tag;
    logic            useful;
    logic [1:0]      confidence;
    value_t          value;
  } entry_t;

  typedef logic [$bits(table_t)+IdxW-1:0] address_t;

  typedef struct packed {
    address_t provider;
    address_t alternate;  // The provider if the longest match were not there.
  } match_t;

  entry_t entries_q[2**$bits(address_t)];
  logic [3:0] trust_q;  // Do unproven providers beat their alternates?

  function automatic key_t key_of(table_t number, logic [31:1] pc, history_t history);
    history_t recent = history & ~(~64'd0 << HistoryLengths[number]);
    logic [31:0] folded = recent[31:0] ^ 32'(recent >> 29) ^ 32'(recent >> 58);
    logic [31:0] for_row = folded ^ 32'(pc), for_tag = (folded << 2) ^ folded ^ (32'(pc) >> 1);
    return '{
      tag: TagW'(for_tag ^ (for_tag >> (TagW - 1)) ^ (for_tag >> (2 * TagW - 1))),
      number: number,
      row: IdxW'(for_row ^ (for_row >> IdxW) ^ (for_row >> 2 * IdxW))
    };
  endfunction

  function automatic match_t search(logic [31:1] pc, history_t history);
    address_t provider = address_t'(key_of('0, pc, history)), alternate = provider;
    for (int unsigned number = 1; number < Tables; number++) begin
      key_t key = key_of(table_t'(number), pc, history);
      if (entries_q[address_t'(key)].tag == key.tag) begin
        alternate = provider;
        provider  = address_t'(key);
      end
    end
    return '{provider: provider, alternate: alternate};
  endfunction

  function automatic logic is_unproven(address_t address);
    return entries_q[address].confidence == '0 && !entries_q[address].useful;
  endfunction

  function automatic value_t predict(match_t match);
    logic distrusted = is_unproven(match.provider) && !trust_q[3];
    return entries_q[distrusted ? match.alternate : match.provider].value;
  endfunction

  always_comb begin
    value_o = '0;
    if (lookup_i) value_o = predict(search(pc_i, history_i));
  end

  // ---- Training.

  function automatic entry_t trained(entry_t entry, logic right, logic alternate_right);
    entry_t next = entry;
    if (right != alternate_right) next.useful = right;
    if (right) next.confidence += 2'(entry.confidence != '1);
    else if (entry.confidence != '0) next.confidence -= 2'd1;
    else next.value = train_value_i;
    return next;
  endfunction

  // The shortest table above the provider's with an entry to spare; failing that, the next one.
  function automatic key_t victim_above(table_t provider);
    key_t victim = key_of(provider + table_t'(1), train_pc_i, train_history_i);
    for (int unsigned number = Tables - 1; number > 0; number--) begin
      key_t key = key_of(table_t'(number), train_pc_i, train_history_i);
      if (table_t'(number) > provider && !entries_q[address_t'(key)].useful) victim = key;
    end
    return victim;
  endfunction

  match_t match;
  table_t provider_table;
  key_t victim;
  logic right, alternate_right, allocate;

  always_comb begin
    match = '0;
    victim = '0;
    provider_table = '0;
    {right, alternate_right, allocate} = '0;
    if (train_i) begin
      match = search(train_pc_i, train_history_i);
      provider_table = table_t'(match.provider >> IdxW);
      right = entries_q[match.provider].value == train_value_i;
      alternate_right = entries_q[match.alternate].value == train_value_i;
      allocate = mispredicted_i && !right && provider_table != table_t'(Tables - 1);
      if (allocate) victim = victim_above(provider_table);
    end
  end

  always_ff @(posedge clk_i) begin
    if (train_i) begin
      entries_q[match.provider] <= trained(entries_q[match.provider], right, alternate_right);
      if (allocate) begin
        // A useful entry survives once.
        if (entries_q[address_t'(victim)].useful) entries_q[address_t'(victim)].useful <= 1'b0;
        else entries_q[address_t'(victim)] <= '{tag: victim.tag, value: train_value_i, default: '0};
      end
      if (right != alternate_right && is_unproven(match.provider)) begin
        if (right) trust_q <= trust_q + 4'(trust_q != '1);
        else trust_q <= trust_q - 4'(trust_q != '0);
      end
    end
    if (!rst_ni) trust_q <= 4'd8;
  end
endmodule
