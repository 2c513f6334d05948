/* Declares the handler of each system call. */
#ifndef TEASIM_SIM_LINUX_CALLS_HANDLERS_H
#define TEASIM_SIM_LINUX_CALLS_HANDLERS_H

#include "sim/linux/process.h"

#define CALL(number, name, arguments) int64_t sys_##name(struct call *call);
#define SAME(number, name, arguments, handler) int64_t sys_##handler(struct call *call);
#define NONE(number, name)
#include "sim/linux/calls/calls.def"

enum call_number {
#define CALL(number, name, arguments) NR_##name = (number),
#define SAME(number, name, arguments, handler) NR_##name = (number),
#define NONE(number, name)
#include "sim/linux/calls/calls.def"
};

/* Tells those who wait for the calling thread, or for its robust mutexes, that it is gone. */
void futex_thread_exits(const struct call *call);

#endif
