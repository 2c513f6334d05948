// What the backdoor asks of its host. sim/core/backdoor.h gives each function's contract.
package backdoor_pkg;
  import preset_pkg::*;
  import mem_pkg::*;

  // In the order of base/cure.h, whose first is the lowest bit.
  typedef struct packed {
    logic latency;
    logic st_llc;
    logic st_tlb;
    logic st_l1;
    logic fl_mo;
    logic fl_mb;
    logic dr_tlb;
    logic dr_l1;
  } cures_t;

  typedef enum int {
    RightNone,
    RightFetch,
    RightRead,
    RightWrite
  } right_e;

  typedef enum int {
    LessonRun,
    LessonDataLine,
    LessonCodeLine,
    LessonDataPage,
    LessonCodePage,
    LessonLoad,
    LessonLoadCycles,
    LessonViolation
  } lesson_e;

  typedef longint unsigned u64_t;
  typedef logic [$clog2(Width)-1:0] lane_t;
  typedef logic [$clog2(core_pkg::NumIssuePorts)-1:0] port_t;

  import "DPI-C" function int backdoor_cures_at(chandle host, u64_t pc);
  import "DPI-C" function int backdoor_take_line(
    chandle host, u64_t address, int right, output bit [8*LineBytes-1:0] data);
  import "DPI-C" function void backdoor_give_line(
    chandle host, u64_t address, bit [8*LineBytes-1:0] data);
  import "DPI-C" function void backdoor_hurry(chandle host, u64_t address, bit at_once);
  import "DPI-C" function bit backdoor_read_word(chandle host, u64_t address, output u64_t word);
  import "DPI-C" function u64_t backdoor_compute(
    chandle host, int bits, int registers, u64_t a, u64_t b, u64_t c, int frm, output int fflags);
  import "DPI-C" function bit backdoor_foresee(
    chandle host, u64_t after, bit is_jump, output u64_t outcome);
  import "DPI-C" function u64_t backdoor_pass(chandle host, u64_t after, bit is_jump);
  import "DPI-C" function void backdoor_rewind(chandle host, u64_t passed);
  import "DPI-C" function int backdoor_find_store(chandle host, u64_t pc, int older);
  import "DPI-C" function int unsigned backdoor_read_code(chandle host, u64_t pc);
  import "DPI-C" function u64_t backdoor_read_csr(chandle host, int number, u64_t value);

  function automatic u64_t address_of(line_t line);
    return u64_t'({line, 6'b0});
  endfunction
endpackage
