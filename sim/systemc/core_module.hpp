// The RTL core with its TEA unit, as a SystemC module that runs one program and writes its profile.
#ifndef TEASIM_SIM_SYSTEMC_CORE_MODULE_HPP
#define TEASIM_SIM_SYSTEMC_CORE_MODULE_HPP

#include "profiler/profiler.h"
#include "sim/systemc/memory_port.hpp"

#include <optional>

namespace teasim {

struct core_config {
    std::vector<std::string> arguments;   // the program, Linux or bare metal, then its arguments
    std::vector<std::string> environment; // NAME=VALUE
    std::string sysroot;                  // empty for the cross toolchain's
    std::string profile = "profile.tea";  // empty for none
    // The preset, settings, periods, checking and limits. The module sets the programs and the
    // backing.
    profiler_options options = profiler_default_options();
};

// Failures, such as a program that cannot be loaded, are SC_REPORT_ERRORs of the type "teasim".
// A crash of the program, and a system call that is not served, are warnings of that type.
class core_module : public sc_core::sc_module {
  public:
    // Lines of 64 bytes, and accesses of 1 to 8 bytes in the device window but for the CLINT's.
    // Memory behind it must start as zeros, and must serve transport_dbg.
    tlm::tlm_initiator_socket<> socket;

    core_module(const sc_core::sc_module_name &name, core_config config);
    ~core_module() override;

    // Gives the profile its LLC and DRAM counters, which otherwise read 0.
    void read_counters_from(std::function<void(uint64_t counters[SINK_COUNTERS])> reader) {
        port_.read_counters = std::move(reader);
    }

    // Notified once the run is over and the profile is written. After sc_stop() an unfinished run
    // gets a profile too, marked incomplete.
    const sc_core::sc_event &finished() const {
        return finished_;
    }

    // From then on, the status that `teasim run` would exit with.
    std::optional<int> exit_status() const {
        return exit_status_;
    }

  private:
    SC_HAS_PROCESS(core_module);

    void start();
    void run();
    void warn_of_trouble() const;
    void finish();
    void end_of_simulation() override;

    core_config config_;
    std::vector<const char *> arguments_, environment_;
    guest_options program_{};
    cycle_clock clock_;
    memory_port port_;
    backing backing_;
    profiler *profiler_ = nullptr;
    std::optional<int> exit_status_;
    sc_core::sc_event response_, finished_;
};

} // namespace teasim

#endif
