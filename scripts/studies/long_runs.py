"""The speed and memory of the emulator, of --sampled and of --segments."""
import shlex
from pathlib import Path

from lib.accuracy import profile_error

from .study import TEASIM, WORKLOADS, Cell, Study
from .timing import measure, timed

EMULATED = {"words": 40, "heat": 40, "table": 100, "stackvm": 40, "kayles": 2000, "bigcode": 8000}
ILP_TABLE_SIZE = 30
FIVE_BILLION = "words 980"
SEGMENTED = "lz 100"
SHORT_AND_LONG = {"--sampled": ("words", 18), "--segments": ("words", 1)}


def tabulate_emulator(study: Study, other: Path | None) -> None:
    def speeds(teasim: Path, *command: object) -> list[float]:
        ways = [["emulate"], ["run", "--skip=1e12", "-o", str(study.folder / "empty.tea")]]
        return [instructions / timed(study, [teasim, *way, "-q", *command], rounds=2).seconds / 1e6
                for way in ways]

    rows: list[list[Cell]] = []
    for name, size in EMULATED.items():
        instructions = measure(study, "--sampled", "--set=sample.period=100M", WORKLOADS / name,
                               size).instructions
        rows.append([f"{name} {size}"])
        for teasim in filter(None, (TEASIM, other)):
            rows[-1] += speeds(teasim, WORKLOADS / name, size)
    columns = ["M instructions/s", "with --skip"] + ["before", "before, with --skip"] * bool(other)
    study.table("emulator", {"workload": ""} | dict.fromkeys(columns, ".0f"), rows)

    command = [WORKLOADS / "table", ILP_TABLE_SIZE]
    instructions = measure(study, "--sampled", *command).instructions
    ilp = ["ilp", "-o", "-", *command]
    study.table("ilp", {"teasim ilp on table": "", "M instructions/s": ".1f"},
                [[label, instructions / timed(study, [teasim, *ilp], 3).seconds / 1e6]
                 for label, teasim in (("now", TEASIM), ("before", other)) if teasim])


def tabulate_sampled(study: Study, other: Path | None, workload: str) -> None:
    name, *arguments = shlex.split(workload)
    runs = {"now, -j 2": measure(study, "--sampled", "-j2", WORKLOADS / name, *arguments)}
    if other:
        runs["before"] = measure(study, "--sampled", WORKLOADS / name, *arguments, teasim=other)
    slowest = list(runs.values())[-1].wall_seconds
    study.table("sampled", {workload: "", "instructions": ",.0f", "seconds": ".1f",
                            "CPU seconds": ".1f", "margin": ".2%", "times as fast": ".1f"},
                [[label, run.instructions, run.wall_seconds, run.seconds,
                  run.report["cycles_margin"] / run.cycles, slowest / run.wall_seconds]
                 for label, run in runs.items()])


def tabulate_segments(study: Study) -> None:
    name, size = SEGMENTED.split()
    profile, truth = study.folder / "profile.tea", study.folder / "full.tea"
    full = measure(study, WORKLOADS / name, size)
    profile.replace(truth)
    parts = measure(study, "--segments", "-j2", WORKLOADS / name, size)
    study.table("segments", {"workload": "", "full run, seconds": ".1f", "--segments -j 2": ".1f",
                             "times as fast": ".2f", "error in cycles": "+.3%",
                             "error by instruction": ".2%"},
                [[SEGMENTED, full.wall_seconds, parts.wall_seconds,
                  full.wall_seconds / parts.wall_seconds, parts.cycles / full.cycles - 1,
                  profile_error(TEASIM, profile, truth, "instruction")]])


def tabulate_memory(study: Study) -> None:
    rows: list[list[Cell]] = []
    for option, (name, size) in SHORT_AND_LONG.items():
        short, long = (measure(study, option, "-j2", WORKLOADS / name, times * size)
                       for times in (1, 10))
        rows.append([f"{option} {name} {size}", short.instructions, short.peak_mb, long.peak_mb,
                     long.peak_mb / short.peak_mb])
    study.table("memory", {"run": "", "instructions": ",.0f", "peak MB": ".1f",
                           "ten times as long": ".1f", "times the memory": ".2f"}, rows)
