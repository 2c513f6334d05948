/* Hands a lone core's records to a sink that may lag, in batches.
 *
 * A cycle of the model sweeps the host's instruction cache, so the sink is quicker at many records
 * in a row than at one between cycles. A second host thread can take the batches, too. The sink
 * gets the same records in the same order either way, and the one at its horizon without delay. */
#ifndef TEASIM_SIM_MACHINE_RELAY_H
#define TEASIM_SIM_MACHINE_RELAY_H

#include "tea/sink.h"

struct relay;

struct relay *relay_create(bool may_use_thread);
void relay_destroy(struct relay *relay); /* accepts NULL */

/* As the sink's own functions, for core 0. */
void relay_record(struct relay *relay, struct sink *sink, const struct trace_record *record);
uint64_t relay_horizon(struct relay *relay, struct sink *sink);

/* Returns once the sink has had every record. Any other use of the sink must wait for this. */
void relay_flush(struct relay *relay);

#endif
