"""The body of scripts/bench.

Times are CPU seconds, so other work on the machine matters less. Only host threads and workers are
judged by the wall clock, and need an idle machine.
"""
import argparse
import shlex
import shutil
import statistics
import subprocess
from collections.abc import Callable
from operator import attrgetter
from pathlib import Path

from . import long_runs
from .gem5 import STAND_INS, tabulate_gem5
from .study import ROOT, TEASIM, WORKLOADS, Cell, Study, view, workload
from .timing import measure, other_teasim

SUITE = sorted(path.stem for path in (ROOT / "workloads" / "suite").glob("*.c"))
SUITE_SLICE = ["--skip=1M", "--max-instructions=1500k"]
SPEED_ROUNDS = 2
USUAL = {"PASSES": 1, "ITERATIONS": 200_000, "DATA_KIB": 8192, "CODE_KIB": 64,
         "RESERVED_KIB": 65536}
SCALED = {"run length": "PASSES", "data touched": "DATA_KIB", "code run": "CODE_KIB",
          "memory reserved": "RESERVED_KIB"}
CORE_ROUNDS = 9
COMPILER = "riscv64-linux-gnu-gcc"


def tabulate_speed(study: Study, other: Path | None, table: str,
                   commands: dict[str, list[object]]) -> None:
    """The two builds take turns, since a host's own speed wanders."""
    rows: list[list[Cell]] = []
    ratios = []
    for name, arguments in commands.items():
        rounds = [[measure(study, *arguments, teasim=build) for build in (TEASIM, other) if build]
                  for _ in range(SPEED_ROUNDS)]
        run, *before = (min(runs, key=attrgetter("seconds")) for runs in zip(*rounds))
        rows.append([name, run.instructions / run.cycles, run.cycles / run.seconds,
                     run.instructions / run.seconds, run.peak_mb])
        for old in before:
            work = run.instructions / old.instructions
            ratios.append((work * old.seconds / run.seconds,
                           work * old.wall_seconds / run.wall_seconds))
            rows[-1] += ratios[-1]
    columns = {"workload": "", "IPC": ".2f", "cycles/s": ",.0f", "instructions/s": ",.0f",
               "peak MB": ".0f"}
    if other:
        columns |= {"times as fast": ".2f", "by the wall clock": ".2f"}
        rows.append(["geometric mean", None, None, None, None,
                     *map(statistics.geometric_mean, zip(*ratios))])
    study.table(table, columns, rows)


def tabulate_speeds(study: Study, other: Path | None) -> None:
    tabulate_speed(study, other, "speed", {name: [WORKLOADS / name] for name in STAND_INS})
    tabulate_speed(study, other, "suite-speed",
                   {name: [*SUITE_SLICE, WORKLOADS / name] for name in SUITE})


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


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench")
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--gem5", metavar="PATH", type=Path)
    parser.add_argument("--long", metavar="'WORKLOAD SIZE'", default=long_runs.FIVE_BILLION)
    parser.add_argument("tables", metavar="TABLE", nargs="*")
    options = parser.parse_intermixed_args()
    study = Study("bench")
    tables: dict[str, Callable[[], None]] = {
        "speed": lambda: tabulate_speeds(study, other),
        "gem5": lambda: tabulate_gem5(study, options.gem5),
        "emulator": lambda: long_runs.tabulate_emulator(study, other),
        "sampled": lambda: long_runs.tabulate_sampled(study, other, options.long),
        "segments": lambda: long_runs.tabulate_segments(study),
        "memory": lambda: long_runs.tabulate_memory(study),
        "cores": lambda: tabulate_cores(study),
        "start-up": lambda: tabulate_start_up(study),
        "scaling": lambda: tabulate_scaling(study),
    }
    for name in set(options.tables) - set(tables):
        parser.error(f"there is no table {name}; there are {', '.join(tables)}")
    if options.gem5 and not shutil.which(options.gem5):
        parser.error(f"--gem5: {options.gem5} is no program")
    other = other_teasim(options.against) if options.against else None
    for name in options.tables or tables:
        tables[name]()


if __name__ == "__main__":
    main()
