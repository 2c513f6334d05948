/* Simulates a gate-level netlist without delays, and counts what switches. simulation.py loads it.
 *
 * A net's value is a byte whose eight bits are eight independent runs, its lanes. */
#include <stddef.h>
#include <stdint.h>

enum { LANES = 8 };

enum gate_kind { NOT, AND, OR, XOR, MUX, WIRE, READ };

struct gate {
    uint32_t kind, output;
    uint32_t a, b, select; /* for READ, `a` is an index into `ports` */
};

struct flip_flop {
    uint32_t output, data, enable;
};

struct port {
    uint32_t cells; /* where the memory starts in `cells` */
    uint32_t words, width, first_address, address_bits;
    uint32_t nets; /* where its address, data and enable nets start in `port_nets` */
};

struct circuit {
    const struct gate *gates; /* each after those that it depends on */
    const struct flip_flop *flip_flops;
    const struct port *ports; /* the write ports first */
    const uint32_t *port_nets;
    uint8_t *values, *cells, *next;
    uint32_t *toggles;  /* of each net */
    uint32_t *clocks;   /* of each flip-flop: the cycles in which it was enabled */
    uint32_t *accesses; /* by place in `port_nets`: of a data net, how often its bit was accessed */
    uint32_t *last_addresses; /* of each port and lane */
    size_t gate_count, flip_flop_count, write_port_count;
};

static unsigned count_lanes(unsigned lanes) {
    lanes -= lanes >> 1 & 0x55;
    lanes = (lanes & 0x33) + (lanes >> 2 & 0x33);
    return (lanes + (lanes >> 4)) & 0xf;
}

static void drive(const struct circuit *circuit, uint32_t net, uint8_t value) {
    uint8_t changed = circuit->values[net] ^ value;
    if (!changed) return;
    circuit->toggles[net] += count_lanes(changed);
    circuit->values[net] = value;
}

static uint32_t word_of(const struct circuit *circuit, const struct port *port, unsigned lane) {
    uint32_t address = 0;
    for (uint32_t bit = 0; bit < port->address_bits && bit < 32; bit++)
        address |= (circuit->values[circuit->port_nets[port->nets + bit]] >> lane & 1U) << bit;
    return address - port->first_address;
}

/* A read port has no enable, so it counts as accessed whenever its address changes. */
static void read_port(const struct circuit *circuit, size_t index) {
    const struct port *port = &circuit->ports[index];
    const uint8_t *rows[LANES];
    unsigned accesses = 0;
    for (unsigned lane = 0; lane < LANES; lane++) {
        uint32_t word = word_of(circuit, port, lane);
        size_t row = word < port->words ? word : port->words; /* a spare row, of zeros */
        rows[lane] = &circuit->cells[port->cells + row * port->width];
        accesses += word != circuit->last_addresses[index * LANES + lane];
        circuit->last_addresses[index * LANES + lane] = word;
    }
    for (uint32_t bit = 0; bit < port->width; bit++) {
        uint32_t place = port->nets + port->address_bits + bit;
        uint8_t value = 0;
        for (unsigned lane = 0; lane < LANES; lane++) value |= rows[lane][bit] & 1U << lane;
        drive(circuit, circuit->port_nets[place], value);
        circuit->accesses[place] += accesses;
    }
}

static void write_port(const struct circuit *circuit, const struct port *port) {
    const uint32_t *data = &circuit->port_nets[port->nets + port->address_bits];
    const uint32_t *enable = data + port->width;
    unsigned writing = 0;
    for (uint32_t bit = 0; bit < port->width; bit++) writing |= circuit->values[enable[bit]];
    for (unsigned lane = 0; writing >> lane; lane++) {
        size_t word = word_of(circuit, port, lane);
        if (!(writing >> lane & 1) || word >= port->words) continue;
        uint8_t *row = &circuit->cells[port->cells + word * port->width];
        for (uint32_t bit = 0; bit < port->width; bit++) {
            unsigned mask = circuit->values[enable[bit]] & 1U << lane;
            row[bit] ^= (row[bit] ^ circuit->values[data[bit]]) & mask;
            circuit->accesses[port->nets + port->address_bits + bit] += mask != 0;
        }
    }
}

/* Evaluates the logic, after the caller has set the inputs in `values`. */
void circuit_settle(const struct circuit *circuit) {
    const uint8_t *values = circuit->values;
    for (size_t i = 0; i < circuit->gate_count; i++) {
        const struct gate *gate = &circuit->gates[i];
        if (gate->kind == READ) {
            read_port(circuit, gate->a);
            continue;
        }
        unsigned a = values[gate->a], b = values[gate->b], result;
        switch (gate->kind) {
        case NOT: result = ~a; break;
        case AND: result = a & b; break;
        case OR: result = a | b; break;
        case XOR: result = a ^ b; break;
        case MUX: result = a ^ ((a ^ b) & values[gate->select]); break;
        default: result = a; break;
        }
        drive(circuit, gate->output, (uint8_t)result);
    }
}

void circuit_clock(const struct circuit *circuit) {
    const uint8_t *values = circuit->values;
    for (size_t i = 0; i < circuit->write_port_count; i++) write_port(circuit, &circuit->ports[i]);
    for (size_t i = 0; i < circuit->flip_flop_count; i++) {
        const struct flip_flop *flop = &circuit->flip_flops[i];
        uint8_t held = values[flop->output];
        circuit->next[i] = held ^ ((held ^ values[flop->data]) & values[flop->enable]);
        circuit->clocks[i] += count_lanes(values[flop->enable]);
    }
    for (size_t i = 0; i < circuit->flip_flop_count; i++)
        drive(circuit, circuit->flip_flops[i].output, circuit->next[i]);
}
