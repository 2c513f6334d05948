"""Measures --sampled, --roi and the contention estimate against full runs."""
import argparse
import json
import resource
import shlex
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass
class Run:
    """What one run of a workload gave."""

    seconds: float
    cycles: float
    margin: float
    instructions: int
    contention: float
    functions: dict[str, dict[str, float]]  # cycles by function and signature


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run(build: Path, workload: list[str], *options: str) -> Run:
    def teasim(*arguments: str | Path) -> bytes:
        return subprocess.check_output([build / "teasim", *arguments], stdin=subprocess.DEVNULL)

    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch) / "profile.tea"
        start = children_seconds()
        teasim("run", "-q", "-o", profile, *options, build / "workloads" / workload[0],
               *workload[1:])
        seconds = children_seconds() - start
        report: Any = json.loads(teasim("report", profile, "--by=function", "--format=json"))
        stat: Any = json.loads(teasim("stat", profile, "--format=json"))
    return Run(seconds, report["cycles"], report.get("cycles_margin") or 0, report["instructions"],
               stat["contention_cycles"], {row["function"]: row["stack"] for row in report["rows"]})


def function_error(estimate: Run, truth: Run) -> float:
    """As a sampler's error is defined, with the estimate scaled to the true cycles."""
    scale = truth.cycles / estimate.cycles
    shared = sum(min(cycles, scale * estimate.functions.get(name, {}).get(signature, 0))
                 for name, stack in truth.functions.items() for signature, cycles in stack.items())
    return 1 - shared / truth.cycles


def measure_sampled(build: Path, workload: list[str]) -> None:
    sampled, full = run(build, workload, "--sampled"), run(build, workload)
    print(f"{shlex.join(workload)}: {full.instructions:,} instructions in {full.seconds:.0f} s; "
          f"sampled is {full.seconds / sampled.seconds:.1f} times faster, "
          f"cycles {sampled.cycles / full.cycles - 1:+.1%} "
          f"(stated margin {sampled.margin / sampled.cycles:.1%}), "
          f"function error {function_error(sampled, full):.1%}", flush=True)


def measure_roi(build: Path, words: list[str]) -> None:
    *workload, function = words
    part, whole = (sum(result.functions[function].values())
                   for result in (run(build, workload, "--roi", function), run(build, workload)))
    print(f"{shlex.join(workload)}: {function} has {whole:,.0f} cycles in a full run, "
          f"and {part / whole - 1:+.2%} with --roi", flush=True)


def measure_contention(build: Path, workload: list[str]) -> None:
    alone = run(build, workload)
    for hogs in (1, 3):
        shared = run(build, workload,
                     *["--with", shlex.quote(str(build / "workloads" / "hog"))] * hogs)
        lost = shared.cycles - alone.cycles
        print(f"{shlex.join(workload)} beside {hogs}: {alone.cycles:,.0f} cycles alone, "
              f"{lost:,.0f} lost, {shared.contention:,.0f} estimated "
              f"({shared.contention / lost - 1:+.1%})", flush=True)


MEASUREMENTS = {
    "sampled": (measure_sampled, ["interpreter 19000", "matmul 112", "lz 930", "kayles 910"]),
    "roi": (measure_roi,
            ["hashjoin 20000 probe", "bfs 10000 search", "fft 10 reverse_bits", "lz 16 expand"]),
    "contention": (measure_contention, ["stream 3072 1", "chase 12 6000", "resident 9 20000"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/accuracy", description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("measurement", choices=MEASUREMENTS)
    parser.add_argument("workloads", nargs="*")
    arguments = parser.parse_args()
    measure, defaults = MEASUREMENTS[arguments.measurement]
    for workload in arguments.workloads or defaults:
        measure(arguments.build, shlex.split(workload))


if __name__ == "__main__":
    main()
