// The responses of a non-blocking TLM-2.0 target that serves many requests at once.
#ifndef TEASIM_SIM_SYSTEMC_RESPONSE_QUEUE_HPP
#define TEASIM_SIM_SYSTEMC_RESPONSE_QUEUE_HPP

#include <tlm>
#include <tlm_utils/peq_with_get.h>

namespace teasim {

// It keeps the base protocol's rule that a response begins only once the one before has ended.
class response_queue : public sc_core::sc_module {
  public:
    // `port` is the backward path: a target socket's get_base_port().
    response_queue(const sc_core::sc_module_name &name,
                   sc_core::sc_port_b<tlm::tlm_bw_transport_if<>> &port)
        : sc_module(name), port_(port), due_("due") {
        SC_METHOD(respond);
        sensitive << due_.get_event() << ended_;
    }

    // Each is for nb_transport_fw() to return: on BEGIN_REQ, and on END_RESP.

    tlm::tlm_sync_enum accept(tlm::tlm_generic_payload &payload, tlm::tlm_phase &phase,
                              const sc_core::sc_time &until_response) {
        due_.notify(payload, until_response);
        phase = tlm::END_REQ;
        return tlm::TLM_UPDATED;
    }

    tlm::tlm_sync_enum end(const sc_core::sc_time &delay) {
        free_from_ = sc_core::sc_time_stamp() + delay;
        ended_.notify(delay);
        return tlm::TLM_COMPLETED;
    }

  private:
    SC_HAS_PROCESS(response_queue);

    void respond() {
        while (sc_core::sc_time_stamp() >= free_from_) {
            tlm::tlm_generic_payload *payload = due_.get_next_transaction();
            if (!payload) return;
            tlm::tlm_phase phase = tlm::BEGIN_RESP;
            sc_core::sc_time delay;
            free_from_ = sc_core::sc_max_time();
            if (port_->nb_transport_bw(*payload, phase, delay) != tlm::TLM_ACCEPTED) end(delay);
        }
    }

    sc_core::sc_port_b<tlm::tlm_bw_transport_if<>> &port_;
    tlm_utils::peq_with_get<tlm::tlm_generic_payload> due_;
    sc_core::sc_time free_from_;
    sc_core::sc_event ended_;
};

} // namespace teasim

#endif
