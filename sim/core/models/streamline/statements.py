"""The body of a generated function as a list of statements, where a block's ends count as two."""
import re
from collections.abc import Iterable
from typing import NamedTuple

SELF = "vlSelf->"
# A member of the model, or a local. Verilator puts two underscores in the name of every local.
NAME = re.compile(rf"(?<![\w.])(?!__Vlabel|__builtin|\w*__ConstPool)(?:{SELF}\w+|\w*__\w+)")
PLACE = re.compile(rf"({NAME.pattern})((?:\[(?:0x[0-9a-f]+|\d+)U\]|\.\w+)*)")
ASSIGNMENT = re.compile(rf"{NAME.pattern}(?:\[.*?\]|\.\w+)* ?= ")
SIDE_EFFECT = re.compile(r"\bVL_(?:F?WRITEF|STOP|FINISH|FATAL|RANDOM)|__Vdpi")
TEST = re.compile(r"(?:\} else )?(?:if|while) ")


class Place(NamedTuple):
    """A variable, with its leading indices and fields as far as they are constant."""
    name: str
    indices: tuple[str, ...] = ()

    @property
    def is_local(self) -> bool:
        return not self.name.startswith(SELF)

    def overlaps(self, other: "Place") -> bool:
        return self.name == other.name and all(a == b for a, b in zip(self.indices, other.indices))


THE_WORLD = Place(SELF)  # So that a `$display` keeps its cycle, and its turn among others.


def statements_of(body: str) -> list[str]:
    body = re.sub(r"^ *//.*\n|  //.*", "", body, flags=re.MULTILINE)
    return [line.strip() for line in re.sub(r"(?<![;{}])\n *", "", body).splitlines()]


def places_in(statement: str) -> list[Place]:
    """From left to right, so an assignment's target is the first."""
    return [Place(name, tuple(re.findall(r"\w+", indices)))
            for name, indices in PLACE.findall(statement)]


def renamed(statements: list[str], names: dict[str, str]) -> list[str]:
    return [NAME.sub(lambda use: names.get(use[0], use[0]), each) for each in statements]


def accesses(statements: Iterable[str]) -> tuple[set[Place], set[Place]]:
    """What they may read, and what they may write. A call may do both to all that it is given."""
    reads: set[Place] = set()
    writes: set[Place] = set()
    for statement in statements:
        places = places_in(statement)
        if ASSIGNMENT.match(statement):
            writes.add(places.pop(0))
        elif not TEST.match(statement):
            writes.update(places)
        reads.update(places)
        if SIDE_EFFECT.search(statement):
            writes.add(THE_WORLD)
    return reads, writes


def any_overlap(some: Iterable[Place], others: Iterable[Place]) -> bool:
    by_name: dict[str, list[Place]] = {}
    for place in some:
        by_name.setdefault(place.name, []).append(place)
    return any(place.overlaps(other) for other in others for place in by_name.get(other.name, ()))


def block_ends(statements: list[str]) -> dict[int, int]:
    """For each statement that opens a block, the one that closes it. `} else {` does both."""
    ends: dict[int, int] = {}
    open_blocks: list[int] = []
    for position, statement in enumerate(statements):
        if statement.startswith("}"):
            ends[open_blocks.pop()] = position
        if statement.endswith("{"):
            open_blocks.append(position)
    return ends
