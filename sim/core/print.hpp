// Stands in for printf throughout Verilator's runtime, as VL_PRINTF.
#ifndef TEASIM_SIM_CORE_PRINT_HPP
#define TEASIM_SIM_CORE_PRINT_HPP

int keep_first_message(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
