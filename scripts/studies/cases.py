"""The paper's two case studies: prefetching in lbm, and relaxed floating point in md."""
import sqlite3
from collections.abc import Mapping
from contextlib import closing
from heapq import nlargest
from pathlib import Path

from . import plots
from .study import Cell, Json, Study, largest, place, view, workload

DISTANCES = [0, 1, 2, 4, 8]
PLANES = 48  # Each of the two grids is larger than the last-level cache.
ATOMS = 100
MD_BUILDS = {"md": "-O2", "md-finite": "-ffinite-math-only", "md-fast": "-ffast-math"}
ST_L1 = 1 << 6


def count_misses(profile: Path) -> dict[str, float]:
    """How often each instruction missed the L1 D-cache, by address."""
    query = """SELECT printf('0x%x', address), sum(count) FROM cells
               JOIN instructions ON instructions.id = instruction
               WHERE sampler = 0 AND signature & ? GROUP BY address"""
    with closing(sqlite3.connect(profile)) as database:
        return dict(database.execute(query, [ST_L1]))


def tabulate_blame(study: Study, name: str, profile: Path) -> None:
    """The instructions that each kind of profile puts first, and what the others make of them."""
    def shares(report: Json) -> dict[str, float]:
        return {row["address"]: row["cycles"] / report["cycles"] for row in report["rows"]}

    golden, tea, ibs = (view("report", profile, f"--source={source}")
                        for source in ("golden", "tea", "ibs"))
    rankings = [shares(golden), shares(tea), shares(ibs), count_misses(profile)]
    blamed = {address for ranking, top in zip(rankings, (3, 3, 2, 2))
              for address in nlargest(top, ranking, key=ranking.__getitem__)}
    study.table(name, {"instruction": "", "in": "", "mostly": "", "golden": ".1%", "TEA": ".1%",
                       "IBS": ".1%", "L1 misses": ","},
                [[place(row), f"`{row['function']}`", largest(row["stack"]),
                  *(ranking.get(row["address"], 0) for ranking in rankings)]
                 for row in golden["rows"] if row["address"] in blamed])


def compare_versions(study: Study, name: str, profiles: Mapping[str, Path], function: str,
                     varied: str) -> None:
    """Tabulates and plots one function's cycles in each version, the first being the original."""
    reports = [view("report", profile, "--by=function") for profile in profiles.values()]
    kernels = [next(row for row in report["rows"] if row["function"] == function)
               for report in reports]
    rows: list[list[Cell]] = []
    for label, report, kernel in zip(profiles, reports, kernels):
        events = {key: cycles for key, cycles in kernel["stack"].items() if key != "Base"}
        rows.append([label, report["cycles"], reports[0]["cycles"] / report["cycles"],
                     kernels[0]["cycles"] / kernel["cycles"], largest(events),
                     events[largest(events)] / kernel["cycles"]])
    study.table(name, {varied: "", "cycles": ",.0f", "speed-up": ".2f", f"of `{function}`": ".2f",
                       "its largest event": "", "share": ".1%"}, rows)

    figure, [axes] = plots.figure()
    plots.stacked_bars(axes, list(profiles), [kernel["stack"] for kernel in kernels])
    axes.yaxis.set_major_formatter(lambda cycles, _: f"{cycles / 1e6:g}M")
    axes.set(xlabel=varied, ylabel=f"cycles in {function}")
    study.plot(name, figure)


def perform(study: Study) -> None:
    lbm = study.profile("lbm", {str(ahead): workload("lbm", PLANES, ahead) for ahead in DISTANCES})
    tabulate_blame(study, "lbm-blame", lbm["0"])
    compare_versions(study, "lbm", lbm, "collide_and_stream", "cells prefetched ahead")

    md = study.profile("md", {name: workload(name, ATOMS) for name in MD_BUILDS})
    tabulate_blame(study, "md-blame", md["md"])
    compare_versions(study, "md", {MD_BUILDS[name]: md[name] for name in md},
                     "interact", "built with")
