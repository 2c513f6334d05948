// A Verilator context that keeps a failed assertion's message, where Verilator's own would print
// it and abort.
#ifndef TEASIM_SIM_CORE_CONTEXT_HPP
#define TEASIM_SIM_CORE_CONTEXT_HPP

#include <string>
#include <verilated.h>

class Context final : public VerilatedContext {
  public:
    Context() {
        threads(1);
        fatalOnError(false);
    }

    // Where the models' messages go, on this thread, from now on.
    void make_current() {
        Verilated::threadContextp(this);
    }

    std::string first_message;
};

#endif
