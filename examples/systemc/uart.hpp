// The transmitting half of a 16550, on stdout. It is a blocking target, as most peripherals are.
#ifndef TEASIM_EXAMPLES_SYSTEMC_UART_HPP
#define TEASIM_EXAMPLES_SYSTEMC_UART_HPP

#include <iostream>
#include <tlm_utils/simple_target_socket.h>

class uart : public sc_core::sc_module {
  public:
    static constexpr uint64_t size = 8;
    tlm_utils::simple_target_socket<uart> socket;

    explicit uart(const sc_core::sc_module_name &name) : sc_module(name) {
        socket.register_b_transport(this, &uart::transport);
    }

  private:
    enum { transmit = 0, line_status = 5, transmitter_empty = 0x60 };

    void transport(tlm::tlm_generic_payload &payload, sc_core::sc_time &delay) {
        if (payload.get_data_length() != 1)
            return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
        const uint64_t offset = payload.get_address() % size;
        uint8_t &data = *payload.get_data_ptr();
        if (payload.is_read()) data = offset == line_status ? transmitter_empty : 0;
        if (payload.is_write() && offset == transmit) std::cout << data << std::flush;
        delay += sc_core::sc_time(20, sc_core::SC_NS);
        payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
};

#endif
