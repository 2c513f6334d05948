"""Runs each campaign's seeds in order until its goal is met. scripts/soak starts this."""
import argparse
import itertools
import math
import os
import shutil
import sys
import time
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path

from .campaigns import CAMPAIGNS
from .job import Failure, Job
from .journal import Journal


def parse_target(text: str) -> tuple[str, int | None]:
    name, colon, seed = text.partition(":")
    if name not in CAMPAIGNS or (colon and not seed.isdecimal()):
        raise argparse.ArgumentTypeError(f"'{text}' is not CAMPAIGN[:SEED]; the campaigns are "
                                         + ", ".join(CAMPAIGNS))
    return name, int(seed) if colon else None


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/soak")
    parser.add_argument("targets", nargs="*", type=parse_target, metavar="CAMPAIGN[:SEED]")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    parser.add_argument("--scale", type=float, default=1, help="multiplies each campaign's goal")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no job after this")
    parser.add_argument("--restart", action="store_true", help="forget the jobs that have passed")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--out", type=Path, help="the journal's folder (default: build/soak)")
    options = parser.parse_args()
    if not (options.jobs > 0 and 0 < options.scale < math.inf):
        parser.error("--jobs and --scale must be positive")
    options.build = options.build.resolve()
    options.out = (options.out or options.build / "soak").resolve()
    return options


class Soak:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.deadline = time.monotonic() + 60 * options.minutes
        options.out.mkdir(parents=True, exist_ok=True)
        if options.restart:
            (options.out / "journal").unlink(missing_ok=True)
        self.journal = Journal(options.out / "journal")

    def new_job(self, name: str, seed: int) -> Job:
        folder = self.options.out / f"{name}-{seed}"
        folder.mkdir(exist_ok=True)
        return Job(self.options.build, folder, seed)

    def replay(self, name: str, seed: int) -> bool:
        job = self.new_job(name, seed)
        try:
            outcome = f"passed: {CAMPAIGNS[name].check(job):,} {CAMPAIGNS[name].unit}"
        except Failure as failure:
            outcome = f"failed: {failure}"
        print(*job.commands, f"{name}:{seed} {outcome}", sep="\n")
        return outcome.startswith("passed")

    def settle(self, name: str, job: Job, future: Future[int]) -> bool:
        try:
            self.journal.record(name, job.seed, future.result())
        except Failure as failure:
            print(f"{name}:{job.seed} failed: {failure}\nIts files are in {job.folder}. "
                  f"Replay it with: scripts/soak {name}:{job.seed}", flush=True)
            return False
        shutil.rmtree(job.folder)
        return True

    def pursue(self, name: str) -> bool:
        """Stops at the first failure, and returns whether there was none."""
        campaign, passed = CAMPAIGNS[name], self.journal.passed[name]
        goal = math.ceil(campaign.goal * self.options.scale)
        seeds = (seed for seed in itertools.count() if seed not in passed)
        running: dict[Future[int], Job] = {}
        clean = True
        with ThreadPoolExecutor(self.options.jobs) as pool:
            while True:
                while (clean and len(running) < self.options.jobs and
                       self.journal.total(name) < goal and time.monotonic() < self.deadline):
                    job = self.new_job(name, next(seeds))
                    running[pool.submit(campaign.check, job)] = job
                if not running:
                    break
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    clean &= self.settle(name, running.pop(future), future)
        print(f"{name}: {self.journal.total(name):,} of {goal:,} {campaign.unit} have passed, "
              f"in {len(passed):,} jobs", flush=True)
        return clean


def main() -> int:
    options = parse_arguments()
    soak = Soak(options)
    targets = options.targets or [(name, None) for name in CAMPAIGNS]
    try:
        clean = all(soak.pursue(name) if seed is None else soak.replay(name, seed)
                    for name, seed in targets)
    except KeyboardInterrupt:
        print("soak: interrupted; run it again to resume", file=sys.stderr)
        return 130
    return 0 if clean else 1


if __name__ == "__main__":
    sys.exit(main())
