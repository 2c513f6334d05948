"""The cycle as steps, which are its outermost statements, and the order that they must keep."""
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Optional

from .statements import Place, accesses, block_ends

IF = re.compile(r"if (.*) \{")


@dataclass(eq=False)
class Step:
    condition: Optional[str] = None  # Without one, `then` always runs.
    then: list[str] = field(default_factory=list)
    otherwise: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.reads, self.writes = accesses(self.statements())

    def statements(self) -> list[str]:
        if self.condition is None:
            return self.then
        second_arm = ["} else {", *self.otherwise] if self.otherwise else []
        return [f"if {self.condition} {{", *self.then, *second_arm, "}"]

    def locals(self) -> list[str]:
        return sorted({place.name for place in self.reads | self.writes if place.is_local})


Edges = dict[Step, set[Step]]


def steps_of(statements: list[str]) -> list[Step]:
    ends = block_ends(statements)
    steps = []
    first = 0
    while first < len(statements):
        last = middle = ends.get(first, first)
        while last in ends:
            last = ends[last]
        if test := IF.fullmatch(statements[first]):
            otherwise = statements[middle + 1:last]
            if statements[middle].startswith("} else if"):
                otherwise = [statements[middle].removeprefix("} else "), *otherwise, "}"]
            steps.append(Step(test[1], statements[first + 1:middle], otherwise))
        else:
            steps.append(Step(None, statements[first:last + 1]))
        first = last + 1
    return steps


def statements_in(steps: Iterable[Step]) -> list[str]:
    return [statement for step in steps for statement in step.statements()]


def users_of_locals(steps: list[Step]) -> dict[str, set[Step]]:
    users = defaultdict(set)
    for step in steps:
        for name in step.locals():
            users[name].add(step)
    return users


class Users:
    """The steps that use each place. Those that a later write stands for are left out."""

    def __init__(self) -> None:
        self.steps: dict[str, dict[Place, list[Step]]] = defaultdict(lambda: defaultdict(list))

    def of(self, place: Place) -> set[Step]:
        return {step for other, steps in self.steps[place.name].items() if other.overlaps(place)
                for step in steps}


def dependences(steps: list[Step]) -> Edges:
    """For each step, earlier ones that it must follow: they share a place, which one writes."""
    before: Edges = {}
    readers, writers = Users(), Users()
    for step in steps:
        before[step] = set().union(*map(writers.of, step.reads | step.writes),
                                   *map(readers.of, step.writes))
        for place in step.writes:
            readers.steps[place.name][place] = []
            writers.steps[place.name][place] = [step]
        for place in step.reads:
            readers.steps[place.name][place].append(step)
    return before


class Graph:
    """`position` is always an order in which the steps may run."""

    def __init__(self, steps: list[Step]) -> None:
        self.position = {step: position for position, step in enumerate(steps)}
        self.before = dependences(steps)
        self.after: Edges = {step: set() for step in steps}
        for step in steps:
            for earlier in self.before[step]:
                self.after[earlier].add(step)

    def in_order(self, steps: Iterable[Step]) -> list[Step]:
        return sorted(steps, key=self.position.__getitem__)

    def steps(self) -> list[Step]:
        return self.in_order(self.position)

    def reached(self, start: Step, edges: Edges, within: range) -> set[Step]:
        found, waiting = set(), [start]
        while waiting:
            for step in edges[waiting.pop()]:
                if step not in found and self.position[step] in within:
                    found.add(step)
                    waiting.append(step)
        return found

    def join(self, first: Step, second: Step) -> bool:
        """Unless some step must run between the two, makes `second` stand for both. The caller
        then gives it the statements of `first`."""
        between = range(self.position[first] + 1, self.position[second])
        later = self.reached(first, self.after, between)
        if not later.isdisjoint(self.before[second]):
            return False
        earlier = self.reached(second, self.before, between)
        moved = [*self.in_order(earlier), first, second, *self.in_order(later)]
        self.position.update(zip(moved, sorted(self.position[step] for step in moved)))
        del self.position[first]
        for edges, reverse in (self.before, self.after), (self.after, self.before):
            for neighbour in edges.pop(first):
                reverse[neighbour].remove(first)
                if neighbour is not second:
                    reverse[neighbour].add(second)
                    edges[second].add(neighbour)
        second.reads |= first.reads
        second.writes |= first.writes
        return True
