"""Runs a netlist on simulator.c, in eight lanes at once."""
import ctypes
import subprocess
from array import array
from collections.abc import Iterator, Sequence
from graphlib import TopologicalSorter
from pathlib import Path

from .netlist import GATES, ZERO, Memory, Netlist, Port

LANES = 8
KINDS = {kind: number for number, kind in enumerate([*GATES, "wire", "read"])}
_SPREAD = bytes.maketrans(b"01", b"\0\1")


def _zeros(typecode: str, count: int) -> "array[int]":
    return array(typecode, [0]) * max(count, 1)


def _interleave(words: Sequence[int], width: int) -> bytes:
    """A byte for each bit of the words, lowest first, that holds that bit of every lane."""
    planes = (f"{word:0{width}b}".encode().translate(_SPREAD) for word in words)
    merged = sum(int.from_bytes(plane, "big") << lane for lane, plane in enumerate(planes))
    return merged.to_bytes(width, "little")


class Simulation:
    """Every flip-flop and memory starts at 0, as in the Verilated core."""

    def __init__(self, netlist: Netlist, folder: Path) -> None:
        self._netlist = netlist
        self._ports = [(memory, port) for memory in netlist.memories for port in memory.writes]
        write_ports = len(self._ports)
        self._ports += [(memory, port) for memory in netlist.memories for port in memory.reads]
        self._values = _zeros("B", netlist.nets)
        self._values[1] = 2**LANES - 1
        gates = self._ordered_gates(write_ports)
        ports, self._port_nets, cells = self._lay_out_ports()
        self.toggles = _zeros("I", netlist.nets)
        self.clocks = _zeros("I", len(netlist.flip_flops))
        self._accesses = _zeros("I", len(self._port_nets))
        # The fields of `struct circuit`.
        self._arrays = [
            gates, array("I", [net for flop in netlist.flip_flops for net in flop]), ports,
            self._port_nets, self._values, _zeros("B", cells), _zeros("B", len(self.clocks)),
            self.toggles, self.clocks, self._accesses, _zeros("I", len(self._ports) * LANES)]
        fields = [each.buffer_info()[0] for each in self._arrays]
        fields += [len(gates) // 5, len(netlist.flip_flops), write_ports]
        self._circuit = (ctypes.c_size_t * len(fields))(*fields)
        library = folder / "simulator.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", Path(__file__).with_name("simulator.c"),
                        "-o", library], check=True)
        self._library = ctypes.CDLL(str(library))

    def _ordered_gates(self, first_read_port: int) -> "array[int]":
        """Level by level, and within a level by kind, which the host predicts well."""
        rows = [(KINDS[gate.kind], gate.output, *gate.inputs, ZERO, ZERO)[:5]
                for gate in self._netlist.gates]
        inputs: list[Sequence[int]] = [gate.inputs for gate in self._netlist.gates]
        drivers = {gate.output: index for index, gate in enumerate(self._netlist.gates)}
        for index, (_, port) in enumerate(self._ports[first_read_port:], first_read_port):
            drivers.update((net, len(rows)) for net in port.data)
            rows.append((KINDS["read"], ZERO, index, ZERO, ZERO))
            inputs.append(port.address)
        sorter = TopologicalSorter({index: [drivers[net] for net in nets if net in drivers]
                                    for index, nets in enumerate(inputs)})
        sorter.prepare()
        ordered = array("I")
        while level := sorter.get_ready():
            for row in sorted(rows[index] for index in level):
                ordered.extend(row)
            sorter.done(*level)
        return ordered

    def _lay_out_ports(self) -> tuple["array[int]", "array[int]", int]:
        starts, cells = {}, 0
        for memory in self._netlist.memories:
            starts[id(memory)] = cells
            cells += (memory.words + 1) * memory.width
        ports, nets = array("I"), array("I")
        for memory, port in self._ports:
            ports.extend([starts[id(memory)], memory.words, memory.width, memory.first_address,
                          len(port.address), len(nets)])
            nets.extend(port.address + port.data + port.enable)
        return ports, nets, cells

    def settle(self, nets: Sequence[int], words: Sequence[int]) -> None:
        """Drives the inputs `nets`, lowest bit first, with a word for each lane."""
        for net, value in zip(nets, _interleave(words, len(nets))):
            self._values[net] = value
        self._library.circuit_settle(self._circuit)

    def holds(self, nets: Sequence[int], words: Sequence[int]) -> bool:
        return bytes(self._values[net] for net in nets) == _interleave(words, len(nets))

    def clock(self) -> None:
        self._library.circuit_clock(self._circuit)

    def forget_activity(self) -> None:
        for counts in self.toggles, self.clocks, self._accesses:
            counts[:] = _zeros("I", len(counts))

    def accesses(self) -> Iterator[tuple[Memory, Port, Sequence[int]]]:
        """For each memory port, how often each of its bits was read or written."""
        place = 0
        for memory, port in self._ports:
            place += len(port.address)
            yield memory, port, self._accesses[place:place + memory.width]
            place += memory.width + len(port.enable)
