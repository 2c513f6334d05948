// The core's cycles on SystemC's time line, from time 0.
#ifndef TEASIM_SIM_SYSTEMC_CYCLE_CLOCK_HPP
#define TEASIM_SIM_SYSTEMC_CYCLE_CLOCK_HPP

#include <algorithm>
#include <cstdint>
#include <systemc>

namespace teasim {

// The core steps in the middle of each cycle, and its requests leave as a cycle starts. So a
// response at a cycle's start counts for that cycle, whichever process the kernel runs first.
class cycle_clock {
  public:
    // The period is rounded to the kernel's resolution.
    explicit cycle_clock(uint64_t frequency)
        : period_(sc_core::sc_time(1.0 / static_cast<double>(frequency), sc_core::SC_SEC).value()) {
        if (period_ < 2)
            SC_REPORT_ERROR("teasim", "the time resolution is too coarse for the core");
    }

    uint64_t cycle_after(const sc_core::sc_time &delay) const {
        return (now() + delay.value()) / period_;
    }

    // The first cycle whose step lies after the present time.
    uint64_t coming_cycle() const {
        return (now() + period_ - period_ / 2) / period_;
    }

    // Each is zero for a time that has come.
    sc_core::sc_time until_start(uint64_t cycle) const {
        return until(cycle, 0);
    }

    sc_core::sc_time until_step(uint64_t cycle) const {
        return until(cycle, period_ / 2);
    }

  private:
    static uint64_t now() {
        return sc_core::sc_time_stamp().value();
    }

    sc_core::sc_time until(uint64_t cycle, uint64_t offset) const {
        if (cycle >= UINT64_MAX / period_)
            SC_REPORT_ERROR("teasim", "the program waits for longer than SystemC can count");
        return sc_core::sc_time::from_value(std::max(cycle * period_ + offset, now()) - now());
    }

    uint64_t period_; // in units of the resolution
};

} // namespace teasim

#endif
