// Routes one initiator's transactions by address, in no time: a range to one target, and all else
// to another. That keeps the base protocol for an initiator that ends each response at once.
#ifndef TEASIM_EXAMPLES_SYSTEMC_BUS_HPP
#define TEASIM_EXAMPLES_SYSTEMC_BUS_HPP

#include <tlm_utils/passthrough_target_socket.h>
#include <tlm_utils/simple_initiator_socket.h>

class bus : public sc_core::sc_module {
  public:
    tlm_utils::passthrough_target_socket<bus> from_core;
    tlm_utils::simple_initiator_socket<bus> to_device, to_memory;

    bus(const sc_core::sc_module_name &name, uint64_t device_base, uint64_t device_size)
        : sc_module(name), base_(device_base), size_(device_size) {
        from_core.register_nb_transport_fw(this, &bus::forward);
        from_core.register_transport_dbg(this, &bus::debug);
        to_device.register_nb_transport_bw(this, &bus::backward);
        to_memory.register_nb_transport_bw(this, &bus::backward);
    }

  private:
    tlm_utils::simple_initiator_socket<bus> &route(const tlm::tlm_generic_payload &payload) {
        return payload.get_address() - base_ < size_ ? to_device : to_memory;
    }

    tlm::tlm_sync_enum forward(tlm::tlm_generic_payload &payload, tlm::tlm_phase &phase,
                               sc_core::sc_time &delay) {
        return route(payload)->nb_transport_fw(payload, phase, delay);
    }

    tlm::tlm_sync_enum backward(tlm::tlm_generic_payload &payload, tlm::tlm_phase &phase,
                                sc_core::sc_time &delay) {
        return from_core->nb_transport_bw(payload, phase, delay);
    }

    unsigned debug(tlm::tlm_generic_payload &payload) {
        return route(payload)->transport_dbg(payload);
    }

    uint64_t base_, size_;
};

#endif
