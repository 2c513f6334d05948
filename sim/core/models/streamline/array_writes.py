"""Makes a write to an array where the RTL makes it, if nothing can tell the difference.

For `array[i] <= x`, Verilator clears a flag as the cycle starts, notes the write where it happens,
and tests the flag once the array's readers have run. So every write port costs time in every
cycle, and a second branch to mispredict. Yet most arrays have no reader in between.
"""
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Optional

from .statements import Place, block_ends, places_in

SETS = re.compile(r"(__Vdlyvset__\w+) = 1U;")
TESTS = re.compile(r"if \((__Vdlyvset__\w+)\) \{")
NOTE = re.compile(r"__Vdlyv(?:val|lsb|dim\d+)__\w+")


class Cycle:
    """Its statements keep their positions. A write that moves joins the one that it follows."""

    def __init__(self, statements: list[str]) -> None:
        self.statements = list(statements)
        self.ends = block_ends(statements)
        self.enclosing: list[int] = []  # For each statement, the opening of its block, or -1.
        self.uses: dict[str, set[tuple[int, Place]]] = defaultdict(set)
        self.noted_at: dict[str, list[int]] = defaultdict(list)
        self.set_at: dict[str, list[int]] = defaultdict(list)
        open_blocks = [-1]
        for position, statement in enumerate(statements):
            if statement.startswith("}"):
                open_blocks.pop()
            self.enclosing.append(open_blocks[-1])
            if statement.endswith("{"):
                open_blocks.append(position)
            for place in places_in(statement):
                self.uses[place.name].add((position, place))
            if flag := SETS.fullmatch(statement):
                self.set_at[flag[1]].append(position)
            for note in NOTE.findall(statement):
                self.noted_at[note].append(position)

    def other_branches(self, position: int) -> Iterator[range]:
        """The later statements that cannot run in a cycle in which this one does."""
        while (position := self.enclosing[position]) != -1:
            first = last = self.ends[position]
            while last in self.ends:
                last = self.ends[last]
            yield range(first, last)

    def earliest(self, flag: str, writes: range) -> Optional[int]:
        """Where the writes' indices and values are all known, if that is reached just when the
        flag is set."""
        text = "\n".join(self.statements[writes.start:writes.stop])
        uses_other_locals = any(place.is_local for place in places_in(NOTE.sub("", text)))
        if len(self.set_at[flag]) != 1 or uses_other_locals:
            return None
        start = self.set_at[flag][0]
        end = max([start, *(position for note in NOTE.findall(text)
                            for position in self.noted_at[note] if position < writes.start)])
        stretch = "".join(self.statements[start:end])
        jumps_out = any(f"{label}:" not in stretch for label in re.findall(r"goto (\w+);", stretch))
        return end if self.enclosing[end] == self.enclosing[start] and not jumps_out else None

    def is_unseen(self, writes: range, after: int) -> bool:
        """Whether nothing between `after` and the writes uses a place that they use."""
        skipped = list(self.other_branches(after))
        places = {place for position in writes for place in places_in(self.statements[position])
                  if not place.is_local}
        return not any(after < position < writes.start and place.overlaps(other)
                       and not any(position in branch for branch in skipped)
                       for place in places for position, other in self.uses[place.name])

    def move(self, writes: range, after: int) -> None:
        for position in writes:
            for place in places_in(self.statements[position]):
                self.uses[place.name].discard((position, place))
                self.uses[place.name].add((after, place))
            self.statements[after] += "\n" + self.statements[position]
        for position in range(writes.start - 1, writes.stop + 1):
            self.statements[position] = ""


def make_writes_at_once(statements: list[str]) -> list[str]:
    """The flags and notes stay, for the compiler to drop."""
    cycle = Cycle(statements)
    for position, statement in enumerate(statements):
        test = TESTS.fullmatch(statement)
        if not test or statements[cycle.ends[position]] != "}":
            continue
        writes = range(position + 1, cycle.ends[position])
        after = cycle.earliest(test[1], writes)
        if after is not None and cycle.is_unseen(writes, after):
            cycle.move(writes, after)
    return "\n".join(filter(None, cycle.statements)).splitlines()
