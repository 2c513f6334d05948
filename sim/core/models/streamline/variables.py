"""Spares the stores to variables that no later cycle reads."""
import re

from .array_writes import NOTE
from .statements import ASSIGNMENT, NAME, SELF, Place, places_in, renamed

NEEDLESS_ZEROING = re.compile(rf"\n    (?:{NOTE.pattern} = 0;|VL_ZERO_W\(\d+, {NOTE.pattern}\);)")
DECLARATION = re.compile(r"^ +((?:[CSIQ]Data|V)[^;\n]*) (\w+);", re.MULTILINE)
TEMPORARY = re.compile(rf"{SELF}(?:__V(?:func|task)_\w+|\w+__Vlvbound_\w+)")

Types = dict[str, str]  # By a variable's name.


def drop_needless_zeroing(code: str) -> str:
    """In every cycle Verilator zeroes the index and the value of each array write that might be
    made. It reads them only after it has set them."""
    return NEEDLESS_ZEROING.sub("", code)


def declared_in(code: str) -> Types:
    return {name: declared_type for declared_type, name in DECLARATION.findall(code)}


def dimensions_of(declared_type: str) -> list[int]:
    words = re.findall(r"VlWide<(\d+)>", declared_type)
    return [int(size) for size in [*reversed(re.findall(r", (\d+)>", declared_type)), *words]]


def is_set(place: Place, dimensions: list[int], blocks: list[set[Place]]) -> bool:
    if any(place in assigned for assigned in blocks):
        return True
    return len(place.indices) < len(dimensions) and all(
        is_set(Place(place.name, (*place.indices, f"{i}U" if i < 10 else f"{i:#x}U")), dimensions,
               blocks) for i in range(dimensions[len(place.indices)]))


def set_before_use(statements: list[str], types: Types) -> set[str]:
    """The variables among those of which each read follows a write in its own block, or in one
    around that. A `goto` only ever leaves blocks."""
    found = set(types)
    blocks: list[set[Place]] = [set()]
    for statement in statements:
        if statement.startswith("}"):
            blocks.pop()
        places = list(places_in(statement))
        target = places.pop(0) if ASSIGNMENT.match(statement) else None
        for place in places:
            if place.name in found and not is_set(place, dimensions_of(types[place.name]), blocks):
                found.remove(place.name)
        if target and places_in(statement.partition("= ")[0]) == (target,):  # No index varies.
            blocks[-1].add(target)
        if statement.endswith("{"):
            blocks.append(set())
    return found


class Variables:
    """Turns members of the model into locals, which a compiler can keep in registers."""

    def __init__(self, header: str, start_of_cycle: str) -> None:
        self.members = {SELF + name: declared for name, declared in declared_in(header).items()}
        self.locals = declared_in(start_of_cycle)
        self.zeroed = set(NAME.findall(DECLARATION.sub("", start_of_cycle)))

    def localize(self, statements: list[str], members: set[str]) -> list[str]:
        names = {member: member.removeprefix(SELF) for member in members}
        self.locals |= {names[member]: self.members.pop(member) for member in members}
        self.zeroed.update(names.values())
        return renamed(statements, names)

    def localize_temporaries(self, statements: list[str]) -> list[str]:
        """The variables of inlined RTL functions, and of writes whose index is checked."""
        return self.localize(statements, set(filter(TEMPORARY.fullmatch, self.members)))

    def localize_wires(self, statements: list[str], used_elsewhere: set[Place]) -> list[str]:
        """Members whose values no later call reads, and no other code."""
        return self.localize(statements, set_before_use(statements, self.members)
                             - {place.name for place in used_elsewhere})

    def needing_zeros(self, statements: list[str]) -> set[str]:
        return (self.zeroed & self.locals.keys()) - set_before_use(statements, self.locals)
