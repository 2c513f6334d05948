"""The jobs that have passed, one a line, so that a soak can be stopped at any moment."""
import re
from collections import defaultdict
from pathlib import Path


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.passed: dict[str, dict[int, int]] = defaultdict(dict)  # Amounts, by campaign and seed.
        text = path.read_text(errors="replace") if path.exists() else ""
        # The full stop marks a line that was written whole.
        for campaign, seed, amount in re.findall(r"^(\S+) (\d+) (\d+)\.$", text, re.MULTILINE):
            self.passed[campaign][int(seed)] = int(amount)

    def total(self, campaign: str) -> int:
        return sum(self.passed[campaign].values())

    def record(self, campaign: str, seed: int, amount: int) -> None:
        self.passed[campaign][seed] = amount
        with self._path.open("a") as file:
            file.write(f"\n{campaign} {seed} {amount}.")
