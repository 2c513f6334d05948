"""Records the ports of the Verilated core, edge by edge, while it runs workloads."""
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from .yosys import ROOT

RECORDER = """\
module port_recorder (
  input logic clk_i,
  input logic [{input_bits}-1:0] inputs_i,
  input logic [{output_bits}-1:0] outputs_i
);
  int file;
  initial file = $fopen("ports.txt", "w");
  always @(posedge clk_i) begin
    $fdisplay(file, "%h %h", inputs_i, outputs_i);
    $fflush(file);
  end
endmodule

bind teasim_core port_recorder recorder (
  .clk_i, .inputs_i({{{inputs}}}), .outputs_i({{{outputs}}}));
"""
Ports = dict[str, list[int]]


def nets_of(ports: Ports) -> list[int]:
    """In the order of a recorded word's bits, lowest first."""
    return [net for nets in ports.values() for net in nets]


def build(folder: Path, preset: str, inputs: Ports, outputs: Ports) -> None:
    """Builds a teasim in `folder` whose core writes ports.txt, and the workloads."""
    recorder = folder / "port_recorder.sv"
    text = RECORDER.format(input_bits=len(nets_of(inputs)), inputs=", ".join(reversed(inputs)),
                           output_bits=len(nets_of(outputs)), outputs=", ".join(reversed(outputs)))
    if not recorder.exists() or recorder.read_text() != text:
        recorder.write_text(text)
    subprocess.run(["cmake", "-S", ROOT, "-B", folder, "-G", "Ninja", f"-DTEASIM_MODELS={preset}",
                    f"-DTEASIM_VERILATOR_FLAGS={recorder}", "-DTEASIM_MODEL_OPTIMIZATION=-O0"],
                   check=True, stdout=subprocess.DEVNULL)
    subprocess.run(["cmake", "--build", folder, "--target", "teasim", "workloads"],
                   check=True, stdout=sys.stderr)


def record(folder: Path, preset: str, name: str, options: Sequence[str]) -> list[tuple[int, ...]]:
    """The inputs and outputs at each clock edge of a workload's run, from reset on."""
    subprocess.run([folder / "teasim", "run", "-q", f"--core={preset}", "--set=sim.jump=off",
                    *options, folder / "workloads" / name],
                   cwd=folder, check=True, stdout=subprocess.DEVNULL)
    ports = folder / "ports.txt"
    with ports.open() as file:
        edges = [tuple(int(word, 16) for word in line.split()) for line in file]
    ports.unlink()
    return edges
