/* How much of the host this process may use. */
#ifndef TEASIM_BASE_PROCESSORS_H
#define TEASIM_BASE_PROCESSORS_H

/* At least 1. Unlike g_get_num_processors(), it leaves out those that taskset, a container or a
 * batch system withholds. */
unsigned processors_usable(void);

#endif
