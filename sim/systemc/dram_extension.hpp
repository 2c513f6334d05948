// An ignorable TLM-2.0 extension: tells the core that a line came from DRAM.
#ifndef TEASIM_SIM_SYSTEMC_DRAM_EXTENSION_HPP
#define TEASIM_SIM_SYSTEMC_DRAM_EXTENSION_HPP

#include <tlm>

namespace teasim {

// The core attaches one to each read of a line. A target that sets `from_dram` before it responds
// gives the loads that waited ST-LLC beside ST-L1.
struct dram_extension : tlm::tlm_extension<dram_extension> {
    bool from_dram = false;

    tlm_extension_base *clone() const override {
        return new dram_extension(*this);
    }

    void copy_from(const tlm_extension_base &other) override {
        from_dram = static_cast<const dram_extension &>(other).from_dram;
    }
};

} // namespace teasim

#endif
