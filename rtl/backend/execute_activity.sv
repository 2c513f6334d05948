// Tallies a cycle's issues and results for the counters. Combinational.
module execute_activity
  import core_pkg::*;
  import control_pkg::*;
(
  input  port_set_t         issued_i,
  input  uop_ports_t        uops_i,
  input  sources_ports_t    sources_i,
  input  result_ports_t     results_i,
  output execute_activity_t activity_o
);
  function automatic logic [5:0] reads_of(sources_t sources);
    return 6'(sources[0] != '0) + 6'(sources[1] != '0) + 6'(sources[2] != '0);
  endfunction

  logic [5:0] reads;
  logic [4:0] writes;
  logic fp_divide;

  // A store's reads are counted with its address.
  always_comb begin
    reads = '0;
    for (int unsigned port = 0; port < StoreDataPort; port++) begin
      if (issued_i[port]) reads += reads_of(sources_i[port]);
    end
    writes = '0;
    for (int unsigned port = 0; port < NumResultPorts; port++) begin
      if (results_i[port].valid) writes += 5'(results_i[port].dest != '0);
    end
  end

  assign fp_divide = issued_i[FpuPort] && uops_i[FpuPort].unit == UnitFpDivide;
  assign activity_o = '{
      issued: issued_i != '0,
      alu_ops: 4'($countones(issued_i[BranchPort:0])),
      multiply: issued_i[MultiplyPort] && uops_i[MultiplyPort].unit == UnitMultiply,
      divide: issued_i[MultiplyPort] && uops_i[MultiplyPort].unit == UnitDivide,
      fp_ops: 3'($countones(issued_i[LoadPort-1:FpuPort])) - 3'(fp_divide),
      fp_divide: fp_divide,
      register_reads: reads,
      register_writes: writes
  };
endmodule
