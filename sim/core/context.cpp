#include "sim/core/context.hpp"

#include "sim/core/print.hpp"

#include <cstdarg>
#include <cstdio>

int keep_first_message(const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    const int length = std::vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    std::string &kept = static_cast<Context *>(Verilated::threadContextp())->first_message;
    if (kept.empty()) {
        kept = text;
        kept.erase(kept.find_last_not_of('\n') + 1);
    }
    return length;
}
