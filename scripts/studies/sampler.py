"""The hardware sampler, read by a guest's own interrupt handler: its accuracy and its cost."""
import math
import sqlite3
import struct
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from .study import Study, workload

PERIOD = 2003
PUBLISHED_PERIOD = 800_000
PUBLISHED_OVERHEAD = 0.011
KIB = 144

Cells = dict[tuple[int, int], float]  # by address and signature


@dataclass
class Agreement:
    samples: int
    error: float
    noise: float


def read_samples(path: Path) -> tuple[int, Cells]:
    """The number of samples in the handler's buffer, and their weights."""
    cells: Cells = defaultdict(float)
    samples = list(struct.iter_unpack("<Q4H4Q", path.read_bytes()))
    for status, *fields in samples:
        count, weight = status & 0xf, status >> 16 & 0xffff
        for signature, address in zip(fields[:count], fields[4:]):
            cells[address, signature] += weight / count
    return len(samples), cells


def read_golden(profile: Path) -> Cells:
    """Golden's cycles, without the handler's: it has always returned before the next sample."""
    query = """SELECT instructions.address, signature, sum(weight) / 840.0 FROM cells
               JOIN instructions ON instructions.id = instruction
               JOIN functions ON functions.id = function
               WHERE sampler = 0 AND name != 'sample_handler' GROUP BY 1, 2"""
    with closing(sqlite3.connect(profile)) as database:
        return {(row[0], row[1]): row[2] for row in database.execute(query)}


def total_cycles(profile: Path) -> int:
    with closing(sqlite3.connect(profile)) as database:
        return int(database.execute("SELECT sum(cycles) FROM totals").fetchone()[0])


def binomial_deviation(n: int, p: float) -> float:
    """E|X/n - p| for X binomial(n, p), by de Moivre's formula."""
    k = math.floor(n * p) + 1
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    return 2 * k / n * math.exp(ways + k * math.log(p) + (n - k + 1) * math.log1p(-p))


def agreement(profile: Path) -> Agreement:
    """Scores samples.bin against the profile beside it."""
    samples, sampled = read_samples(profile.with_name("samples.bin"))
    golden = read_golden(profile)
    cycles, weight = sum(golden.values()), sum(sampled.values())
    overlap = sum(min(golden[cell] / cycles, sampled.get(cell, 0) / weight) for cell in golden)
    noise = sum(binomial_deviation(samples, each / cycles) for each in golden.values() if each) / 2
    return Agreement(samples, 1 - overlap, noise)


def perform(study: Study) -> None:
    runs = study.profile("runs", {"on": workload("self-sampling", PERIOD, KIB),
                                  "off": workload("self-sampling", 0, KIB)})
    result = agreement(runs["on"])
    cost = (total_cycles(runs["on"]) - total_cycles(runs["off"])) / result.samples
    study.table("sampler",
                {"samples": ",", "error": ".2%", "noise": ".2%", "cycles a sample": ".0f",
                 f"overhead at 1 in {PUBLISHED_PERIOD:,}": ".4%", "published": ".1%"},
                [[result.samples, result.error, result.noise, cost, cost / PUBLISHED_PERIOD,
                  PUBLISHED_OVERHEAD]])
