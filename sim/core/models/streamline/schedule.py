"""Brings steps that belong together next to each other.

Verilator orders logic by its depth, so every unit's first level comes before any unit's second. A
condition is then tested again and again, and a value is spilled long before its use.
"""
from collections import defaultdict

from .statements import Place, accesses_of, any_overlap, places_in
from .steps import Graph, Step, users_of_locals


def merge_tests(graph: Graph) -> None:
    """Makes one `if` of those with the same condition."""
    testers: dict[str, list[Step]] = defaultdict(list)
    for step in graph.steps():
        if step.condition is None:
            continue
        tested, others = places_in(step.condition), testers[step.condition]
        for other in reversed(others):
            first, second = graph.in_order([other, step])
            if not any_overlap(tested, first.writes) and graph.join(first, second):
                second.then = first.then + second.then
                second.otherwise = first.otherwise + second.otherwise
                others.remove(other)
                step = second
                break
        others.append(step)


def is_read_in(statements: list[str], places: set[Place]) -> bool:
    return any_overlap(places, (read for each in statements for read in accesses_of(each)[0]))


def sink_into_arms(graph: Graph) -> None:
    """Moves a step into an arm of a later `if`, where only that arm needs what it computes."""
    users = users_of_locals(graph.steps())
    for step in reversed(graph.steps()):
        if not all(place.is_local for place in step.writes):
            continue
        takers = {user for place in step.writes for user in users[place.name]
                  if graph.position.get(user, -1) > graph.position[step]
                  and any_overlap([place], user.reads | user.writes)}
        if len(takers) != 1:
            continue
        taker = takers.pop()
        if taker.condition is None or any_overlap(step.writes, places_in(taker.condition)):
            continue
        arms = [arm for arm in (taker.then, taker.otherwise) if is_read_in(arm, step.writes)]
        if len(arms) == 1 and graph.join(step, taker):
            arms[0][:0] = step.statements()
            for name in step.locals():
                users[name].add(taker)


def join_by_temporaries(graph: Graph) -> None:
    """Makes one step of a call and its use, and of a register's next value and its update."""
    last_user: dict[str, Step] = {}
    joined_to: dict[Step, Step] = {}
    for step in graph.steps():
        temporaries = [name for name in step.locals() if name.startswith("__V")]
        for name in temporaries:
            other = last_user.get(name, step)
            while other in joined_to:
                other = joined_to[other]
            first, second = graph.in_order([other, step])
            if first is not second and graph.join(first, second):
                second.condition, second.then = None, first.statements() + second.statements()
                step = joined_to[first] = second
            last_user[name] = step


def depth_first(graph: Graph) -> list[Step]:
    """Working from the end, puts what a step reads just before it, if the other readers allow."""
    unplaced = {step: len(later) for step, later in graph.after.items()}
    ready = [step for step in graph.steps() if not unplaced[step]]
    backwards = []
    while ready:
        step = ready.pop()
        backwards.append(step)
        for earlier in sorted(graph.in_order(graph.before[step]),
                              key=lambda earlier: any_overlap(earlier.writes, step.reads)):
            unplaced[earlier] -= 1
            if not unplaced[earlier]:
                ready.append(earlier)
    return backwards[::-1]


def schedule(steps: list[Step]) -> list[Step]:
    graph = Graph(steps)
    merge_tests(graph)
    sink_into_arms(graph)
    join_by_temporaries(graph)
    return depth_first(graph)
