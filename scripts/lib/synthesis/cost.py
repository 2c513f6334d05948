"""Prices a netlist and its activity. Area is in transistors; energy is in switchings of one
transistor's gate or drain, all taken as equal."""
from collections import Counter
from dataclasses import dataclass

from .netlist import GATES, ONE, Memory, Netlist, Port
from .simulation import Simulation

FLIP_FLOP_TRANSISTORS = 24
CLOCKED_TRANSISTORS = 8  # Of those; each switches twice in a cycle with the clock running.
INPUT_TRANSISTORS = 2
CELL_TRANSISTORS = 6
LONGEST_BIT_LINE = 128  # In cells. An access discharges a bit line and charges it again.


@dataclass
class Cost:
    gates: int = 0
    flip_flops: int = 0
    memory_bits: int = 0
    transistors: int = 0
    logic_energy: int = 0
    clock_energy: int = 0
    memory_energy: int = 0

    @property
    def energy(self) -> int:
        return self.logic_energy + self.clock_energy + self.memory_energy


def _fan_out(netlist: Netlist, nets: set[int]) -> Counter[int]:
    loads = Counter(net for gate in netlist.gates if gate.output in nets for net in gate.inputs)
    loads.update(net for flop in netlist.flip_flops if flop.output in nets for net in flop[1:])
    del loads[ONE]
    return loads


def _bits_read(port: Port, nets: set[int]) -> set[int]:
    return {bit for bit, net in enumerate(port.data) if net in nets}


def _columns(memory: Memory, nets: set[int]) -> set[int]:
    return {bit for port in memory.reads for bit in _bits_read(port, nets)}


def price(netlist: Netlist, nets: set[int], owned_elsewhere: set[int],
          activity: Simulation) -> Cost:
    """The cost of the cells that drive `nets`. Each pays for the load on its own inputs. Of a
    memory's column that is also read into `owned_elsewhere`, only the reads count."""
    cost = Cost()
    cost.logic_energy = sum(INPUT_TRANSISTORS * loads * activity.toggles[net]
                            for net, loads in _fan_out(netlist, nets).items())
    for gate in netlist.gates:
        if gate.output in nets and gate.kind in GATES:
            cost.gates += 1
            cost.transistors += GATES[gate.kind]
            cost.logic_energy += GATES[gate.kind] * activity.toggles[gate.output]
    for flop, clocks in zip(netlist.flip_flops, activity.clocks):
        if flop.output in nets:
            cost.flip_flops += 1
            cost.transistors += FLIP_FLOP_TRANSISTORS
            cost.logic_energy += FLIP_FLOP_TRANSISTORS * activity.toggles[flop.output]
            cost.clock_energy += 2 * CLOCKED_TRANSISTORS * clocks

    columns = {id(memory): _columns(memory, nets) - _columns(memory, owned_elsewhere)
               for memory in netlist.memories}
    cost.memory_bits = sum(memory.words * len(columns[id(memory)]) for memory in netlist.memories)
    cost.transistors += CELL_TRANSISTORS * cost.memory_bits
    for memory, port, accesses in activity.accesses():
        bits = columns[id(memory)] if port.enable else _bits_read(port, nets)
        energy = 2 * min(memory.words, LONGEST_BIT_LINE)
        cost.memory_energy += energy * sum(accesses[bit] for bit in bits)
    return cost
