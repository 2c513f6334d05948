#include "sim/uncore/port.h"

#include <string.h>

void port_init(struct port *port) {
    port->probes = g_array_new(false, false, sizeof(struct probe));
}

void port_clear(struct port *port) {
    g_array_unref(port->probes);
}

struct transaction *port_open_transaction(struct port *port, const struct core_request *request) {
    struct transaction *transaction = &port->transactions[request->tag];
    *transaction = (struct transaction){.request = *request, .due = UINT64_MAX};
    port->active[port->active_count++] = transaction;
    return transaction;
}

void port_close_transaction(struct port *port, struct transaction *transaction) {
    unsigned index = 0;
    while (port->active[index] != transaction) index++;
    port->active[index] = port->active[--port->active_count];
    transaction->request.valid = false;
}

struct transaction *port_next_transaction(const struct port *port) {
    struct transaction *next = NULL;
    for (unsigned i = 0; i < port->active_count; i++) {
        struct transaction *other = port->active[i];
        if (!next || other->due < next->due || (other->due == next->due && other->age < next->age))
            next = other;
    }
    return next;
}

struct probe *port_next_probe(const struct port *port, bool recall_only) {
    struct probe *next = NULL;
    if (port->sent_count == PORT_PROBES_SENT) return NULL;
    for (unsigned i = 0; i < port->probes->len; i++) {
        struct probe *other = &g_array_index(port->probes, struct probe, i);
        if (recall_only && other->transaction) continue;
        if (!next || other->due < next->due) next = other;
    }
    return next;
}

const struct core_message *port_send_probe(struct port *port, struct probe *probe) {
    port->message.kind = probe->invalidate ? CORE_PROBE_INVALIDATE : CORE_PROBE_SHARE;
    port->message.address = probe->address;
    port->sent[port->sent_count++] = *probe;
    g_array_remove_index(port->probes, probe - &g_array_index(port->probes, struct probe, 0));
    return &port->message;
}

bool port_answer_probe(struct port *port, uint64_t address, struct probe *probe) {
    if (port->sent_count == 0 || port->sent[0].address != address) return false;
    *probe = port->sent[0];
    memmove(port->sent, port->sent + 1, --port->sent_count * sizeof *port->sent);
    return true;
}
