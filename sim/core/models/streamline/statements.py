"""The body of a generated function as a list of statements, where a block's ends count as two."""
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

SELF = "vlSelf->"
# A member of the model, or else a local, whose name always has a double underscore.
NAME = re.compile(rf"(?<![\w.])(?!__Vlabel|__builtin|\w*__ConstPool)(?:{SELF}\w+|\w*__\w+)")
PLACE = re.compile(rf"({NAME.pattern})((?:\[(?:0x[0-9a-f]+|\d+)U\]|\.\w+)*)")
ASSIGNMENT = re.compile(rf"{NAME.pattern}(?:\[.*?\]|\.\w+)* ?= ")
ARITHMETIC = ("ADD|ASSIGN(?:BIT|SEL)?|CLOG2|CONCAT|COUNTONES|(?:MOD)?DIVS?|EXTENDS?|[GL]TE?S?|"
              "MULS?|NEGATE|N?EQ|NOT|ONEHOT0?|(?:RED)?(?:AND|X?OR)|SEL|SHIFT(?:L|RS?)|SUB|ZERO")
# What could reach beyond the places that it names: any other call, and any other object.
UNKNOWN = re.compile(rf"\b(?!VL_(?:{ARITHMETIC})_|VL_(?:UN)?LIKELY)\w+\(|vlSymsp|\"")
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


def statements_of(body: str) -> list[str]:
    body = re.sub(r"^ *//.*\n|  //.*", "", body, flags=re.MULTILINE)
    return [line.strip() for line in re.sub(r"(?<![;{}])\n *", "", body).splitlines()]


@cache
def places_in(statement: str) -> tuple[Place, ...]:
    """From left to right, so an assignment's target is the first."""
    return tuple(Place(name, tuple(re.findall(r"\w+", indices)))
                 for name, indices in PLACE.findall(statement))


def renamed(statements: list[str], names: dict[str, str]) -> list[str]:
    return [NAME.sub(lambda use: names.get(use[0], use[0]), each) for each in statements]


@cache
def accesses_of(statement: str) -> tuple[tuple[Place, ...], tuple[Place, ...]]:
    """What it may read, and what it may write. A call may do both to all that it is given."""
    places = places_in(statement)
    if ASSIGNMENT.match(statement):
        return places[1:], places[:1]
    return places, () if TEST.match(statement) else places


def accesses(statements: list[str]) -> tuple[set[Place], set[Place]]:
    each = list(map(accesses_of, statements))
    return ({place for reads, _ in each for place in reads},
            {place for _, writes in each for place in writes})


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
