// What the core and the host have written to lines that have transactions under way.
#ifndef TEASIM_SIM_SYSTEMC_RECENT_WRITES_HPP
#define TEASIM_SIM_SYSTEMC_RECENT_WRITES_HPP

#include "sim/core/core.h"

#include <array>
#include <bitset>
#include <map>

namespace teasim {

// A target may access its storage at any time between a request and the response, and in any
// order, while debug transport overtakes everything. The bytes kept here are the newest, so laying
// them over whatever is read makes that order invisible.
class recent_writes {
  public:
    // Writes to a line are kept from its first hold() to its last release().
    void hold(uint64_t line) {
        lines_[line].holders++;
    }

    void release(uint64_t line) {
        if (--lines_.at(line).holders == 0) lines_.erase(line);
    }

    void record(uint64_t address, const uint8_t *data, size_t size) {
        for_each_held_byte(address, size, [data](held_line &line, size_t byte, size_t offset) {
            line.data[byte] = data[offset];
            line.written.set(byte);
        });
    }

    void lay_over(uint64_t address, uint8_t *data, size_t size) {
        for_each_held_byte(address, size, [data](held_line &line, size_t byte, size_t offset) {
            if (line.written[byte]) data[offset] = line.data[byte];
        });
    }

  private:
    struct held_line {
        unsigned holders = 0;
        std::bitset<CORE_LINE_BYTES> written;
        std::array<uint8_t, CORE_LINE_BYTES> data{};
    };

    template <typename Visit> void for_each_held_byte(uint64_t address, size_t size, Visit visit) {
        const uint64_t end = address + size;
        for (auto held = lines_.lower_bound(address - address % CORE_LINE_BYTES);
             held != lines_.end() && held->first < end; ++held) {
            const uint64_t last = std::min<uint64_t>(end, held->first + CORE_LINE_BYTES);
            for (uint64_t at = std::max(address, held->first); at < last; at++)
                visit(held->second, at - held->first, at - address);
        }
    }

    std::map<uint64_t, held_line> lines_;
};

} // namespace teasim

#endif
