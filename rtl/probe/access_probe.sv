// For the checker: what each load, store and atomic in flight did to memory. Simulation only.
module access_probe
  import preset_pkg::*;
  import riscv_pkg::*;
  import core_pkg::*;
  import lsu_pkg::*;
(
  input  logic       clk_i,
  input  logic       enable_i,
  input  xlen_t      time_i,
  // Loads.
  input  attempt_t   load_attempts_i [NumLoadPorts],
  input  load_t      translating_i   [NumLoadPorts],
  input  xlen_t      load_addresses_i[NumLoadPorts],
  input  report_t    data_reports_i  [NumLoadPorts],
  input  rob_idx_t   accessing_i     [NumLoadPorts],
  // Stores.
  input  logic       store_attempt_i,
  input  store_t     store_i,
  input  xlen_t      store_address_i,
  input  logic       store_data_valid_i,
  input  rob_idx_t   store_data_row_i,
  input  xlen_t      store_data_i,
  // The atomic at the head.
  input  logic       atomic_performed_i,
  input  logic       atomic_writes_i,
  input  xlen_t      atomic_data_i,       // A word is in both halves.
  // Commit.
  input  rob_idx_t   rows_i          [Width],
  input  rob_entry_t commits_i       [Width],
  output xlen_t      addresses_o     [Width],
  output xlen_t      store_data_o    [Width],
  output xlen_t      read_times_o    [Width],
  output logic [3:0] store_sizes_o   [Width]
);
  xlen_t addresses_q[RobEntries], data_q[RobEntries], read_times_q[RobEntries];
  logic [3:0] sizes_q[RobEntries];

  always_ff @(posedge clk_i) begin
    if (enable_i) begin
      for (int unsigned port = 0; port < NumLoadPorts; port++) begin
        if (load_attempts_i[port].valid) addresses_q[translating_i[port].rob] <= load_addresses_i[port];
        if (data_reports_i[port].step != StepNone) read_times_q[accessing_i[port]] <= time_i;
      end
      if (store_attempt_i) begin
        addresses_q[store_i.rob] <= store_address_i;
        sizes_q[store_i.rob] <= 4'd1 << store_i.size;
      end
      if (store_data_valid_i) data_q[store_data_row_i] <= store_data_i;
      if (atomic_performed_i) begin
        data_q[rows_i[0]] <= atomic_data_i;
        read_times_q[rows_i[0]] <= time_i;
        if (!atomic_writes_i) sizes_q[rows_i[0]] <= '0;
      end
    end
  end

  // The outputs hold still while disabled, and so cost nothing.
  /* verilator lint_off NOLATCH */
  always_latch begin
    if (enable_i) begin
      for (int unsigned lane = 0; lane < Width; lane++) begin
        addresses_o[lane] = addresses_q[rows_i[lane]];
        store_data_o[lane] = data_q[rows_i[lane]];
        read_times_o[lane] = read_times_q[rows_i[lane]];
        store_sizes_o[lane] = commits_i[lane].unit inside {UnitStore, UnitAtomic} ? sizes_q[rows_i[lane]] : '0;
      end
    end
  end
  /* verilator lint_on NOLATCH */

  logic unused_fields;
  assign unused_fields = ^store_i;
endmodule
