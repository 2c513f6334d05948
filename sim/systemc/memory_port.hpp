// The machine's backing as a TLM-2.0 initiator, by the base protocol's non-blocking phases.
#ifndef TEASIM_SIM_SYSTEMC_MEMORY_PORT_HPP
#define TEASIM_SIM_SYSTEMC_MEMORY_PORT_HPP

#include "sim/systemc/cycle_clock.hpp"
#include "sim/systemc/recent_writes.hpp"
#include "sim/uncore/backing.h"

#include <deque>
#include <functional>
#include <memory>
#include <tlm>
#include <tlm_utils/peq_with_cb_and_phase.h>

namespace teasim {

// Requests leave in order, each after END_REQ of the one before. Any number may await responses,
// which it always ends at once.
class memory_port : public sc_core::sc_module,
                    private tlm::tlm_bw_transport_if<>,
                    private tlm::tlm_mm_interface {
  public:
    using socket_type = tlm::tlm_initiator_socket<>;

    // Called when a request's response has arrived.
    std::function<void(unsigned tag, service)> complete;
    // For the backing's function of that name. It may be empty.
    std::function<void(uint64_t counters[SINK_COUNTERS])> read_counters;

    memory_port(const sc_core::sc_module_name &name, socket_type &socket, const cycle_clock &clock);
    ~memory_port() override;

    // For one core.
    backing as_backing();

    // Refuses to go on if the host has accessed memory that no target serves.
    void check_host_accesses() const;

    // From now on the host reads only its own copy of memory: the targets may be gone.
    void detach() {
        detached_ = true;
    }

  private:
    SC_HAS_PROCESS(memory_port);
    struct transaction;

    transaction *enqueue(tlm::tlm_command command, uint64_t address, unsigned size, uint64_t cycle);
    void request(const core_request &request, uint64_t cycle);
    void deliver(const core_request &request, uint8_t *data);
    void write_back(uint64_t address, const uint8_t *data, uint64_t cycle);
    void host_read(memory *copy, uint64_t address, size_t size);
    void host_write(uint64_t address, const uint8_t *data, size_t size);
    void debug_access(tlm::tlm_command command, uint64_t address, uint8_t *data, size_t size);

    void send_requests();
    void on_phase(tlm::tlm_generic_payload &payload, const tlm::tlm_phase &phase);
    void on_response(transaction &done);

    tlm::tlm_sync_enum nb_transport_bw(tlm::tlm_generic_payload &payload, tlm::tlm_phase &phase,
                                       sc_core::sc_time &delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64, sc_dt::uint64) override {}
    void free(tlm::tlm_generic_payload *payload) override;

    socket_type &socket_;
    cycle_clock clock_;
    std::vector<std::unique_ptr<transaction>> pool_;
    std::vector<transaction *> unused_;
    std::deque<transaction *> unsent_;
    transaction *requesting_ = nullptr; // from its BEGIN_REQ until its END_REQ
    std::array<transaction *, CORE_TAGS> by_tag_{};
    recent_writes recent_;
    std::string host_failure_;
    bool detached_ = false;
    sc_core::sc_event may_send_;
    tlm_utils::peq_with_cb_and_phase<memory_port> phases_;
};

} // namespace teasim

#endif
