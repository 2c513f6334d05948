"""The body of scripts/bench.

Times are CPU seconds, so other work on the machine matters less. Only host threads are judged by
the wall clock, and need an idle machine.
"""
import os
import shlex
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from .study import TEASIM, WORKLOADS, Cell, Study, view, workload

SPEED = {"interpreter": 400, "lz": 20, "matmul": 32, "lbm": 8, "hashjoin": 10000}
USUAL = {"PASSES": 1, "ITERATIONS": 200_000, "DATA_KIB": 8192, "CODE_KIB": 64,
         "RESERVED_KIB": 65536}
SCALED = {"run length": "PASSES", "data touched": "DATA_KIB", "code run": "CODE_KIB",
          "memory reserved": "RESERVED_KIB"}
CORE_ROUNDS = 9
COMPILER = "riscv64-linux-gnu-gcc"


@dataclass
class Measurement:
    seconds: float
    wall_seconds: float
    peak_mb: float
    cycles: int
    instructions: int


def measure(study: Study, *arguments: object, rounds: int = 1) -> Measurement:
    """The quickest of some rounds of `teasim run ARGUMENTS`."""
    profile, peak = study.folder / "profile.tea", study.folder / "peak"
    # GNU time reports the peak, since a direct child's would start from this process's own.
    command = ["time", "-f", "%M", "-o", peak, TEASIM, "run", "-q", "-o", profile, *arguments]
    seconds, wall_seconds = [], []
    for _ in range(rounds):
        start = time.monotonic()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        if process.returncode != 0:
            raise SystemExit(f"bench: teasim run {shlex.join(map(str, arguments))} failed")
        wall_seconds.append(time.monotonic() - start)
        seconds.append(usage.ru_utime + usage.ru_stime)
    report = view("report", profile, "--top=1")
    return Measurement(min(seconds), min(wall_seconds), int(peak.read_text()) * 1024 / 1e6,
                       report["cycles"], report["instructions"])


def tabulate_speed(study: Study) -> None:
    rows: list[list[Cell]] = []
    for name, size in SPEED.items():
        run = measure(study, WORKLOADS / name, size, rounds=3)
        rows.append([f"{name} {size}", run.cycles, run.instructions / run.cycles,
                     run.cycles / run.seconds, run.instructions / run.seconds, run.peak_mb])
    study.table("speed", {"workload": "", "cycles": ",", "IPC": ".2f", "cycles/s": ",.0f",
                          "instructions/s": ",.0f", "peak MB": ".0f"}, rows)


def instructions_a_second(study: Study, options: list[str], command: str) -> float:
    run = measure(study, *options, *shlex.split(command))
    instructions = run.instructions
    if "--with" in options:
        instructions += view("report", study.folder / "profile.tea", "--top=1",
                             "--co-runner=1")["instructions"]
    return instructions / run.wall_seconds


def tabulate_cores(study: Study) -> None:
    """A workload alone, and beside a copy of itself. A host's own speed wanders by more than these
    machines differ, so they take turns, and each is compared with one core within its round."""
    command = workload("interpreter", 200)
    machines: dict[str, list[str]] = {
        "one core": [],
        "two cores, one idle": ["--cores=2"],
        "two busy cores, one host thread": ["--with", command, "--set=sim.threads=off"],
        "two busy cores, two host threads": ["--with", command],
    }
    rounds = [{label: instructions_a_second(study, options, command)
               for label, options in machines.items()} for _ in range(CORE_ROUNDS)]
    study.table("cores", {"machine": "", "instructions/s": ",.0f", "times one core": ".2f"},
                [[label, statistics.median(speeds[label] for speeds in rounds),
                  statistics.median(speeds[label] / speeds["one core"] for speeds in rounds)]
                 for label in machines])


def tabulate_start_up(study: Study) -> None:
    rows: list[list[Cell]] = []
    for linking, flag in ("static", "-static"), ("dynamic", "-pie"):
        program = study.folder / "empty"
        subprocess.run([COMPILER, "-O2", flag, "-xc", "-", "-o", str(program)], check=True,
                       input=b"int main(void) { return 0; }")
        run = measure(study, program, rounds=3)
        rows.append([linking, run.cycles, run.seconds, run.peak_mb])
    study.table("start-up", {"empty C program": "", "cycles": ",", "seconds": ".2f",
                             "peak MB": ".0f"}, rows)


def tabulate_scaling(study: Study) -> None:
    shapes = {"usual": USUAL} | {f"10 x {label}": USUAL | {key: 10 * USUAL[key]}
                                 for label, key in SCALED.items()}
    rows: list[list[Cell]] = []
    for label, shape in shapes.items():
        program = study.folder / "scale"
        subprocess.run([COMPILER, "-static", "-nostdlib", "-Wl,--no-relax", "-o", str(program),
                        *(f"-D{key}={value}" for key, value in shape.items()),
                        str(Path(__file__).with_name("scale.S"))], check=True)
        run = measure(study, program)
        touched = (shape["DATA_KIB"] + shape["CODE_KIB"]) * 1024 / 1e6
        rows.append([label, run.cycles, run.seconds, touched, run.peak_mb, run.peak_mb - touched])
    study.table("scaling", {"program": "", "cycles": ",", "seconds": ".2f", "guest MB": ".1f",
                            "peak MB": ".1f", "teasim's own MB": ".1f"}, rows)


if __name__ == "__main__":
    bench = Study("bench")
    tabulate_speed(bench)
    tabulate_cores(bench)
    tabulate_start_up(bench)
    tabulate_scaling(bench)
