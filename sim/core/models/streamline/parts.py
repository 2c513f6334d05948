"""Cuts the cycle into functions.

Beyond some size of function, GCC gives up colouring registers, and spills most values. Yet every
call costs, and so does every value that passes from one function to another.
"""
from collections import Counter

from .runs import COPY_RUN, with_runs
from .statements import NAME, accesses, renamed
from .steps import Step, statements_in, steps_of
from .variables import Types, set_before_use

PART_STATEMENTS = 2000
ARM_STATEMENTS = 600  # A longer arm is seldom taken, or else dwarfs the cost of a call.


class Parts:
    def __init__(self, steps: list[Step]) -> None:
        self.bodies: list[list[str]] = []
        self.written_in_arms: set[str] = set()
        stretches: list[list[str]] = [[]]
        for step in steps:
            if len(stretches[-1]) > PART_STATEMENTS:
                stretches.append([])
            stretches[-1] += self.without_long_arms(step.statements())
        self.calls = [self.call(stretch) for stretch in stretches]

    def call(self, statements: list[str]) -> str:
        self.bodies.append(statements)
        return f"part_{len(self.bodies)}(vlSelf, shared);"

    def without_long_arms(self, statements: list[str]) -> list[str]:
        steps = steps_of(statements)
        for step in steps:
            for arm in step.then, step.otherwise:
                if step.condition and len(arm) > ARM_STATEMENTS:
                    self.written_in_arms |= {place.name for place in accesses(arm)[1]}
                    arm[:] = [self.call(arm.copy())]
        return statements_in(steps)

    def definitions(self, model: str, types: Types, zeroed: set[str]) -> list[str]:
        """`types` has the locals. Those that carry a value between parts live in `Shared`."""
        used = [{name: types[name] for name in NAME.findall("\n".join(body)) if name in types}
                for body in self.bodies]
        carried = self.written_in_arms.union(*(names.keys() - set_before_use(body, names)
                                               for body, names in zip(self.bodies, used)))
        users = Counter(name for names in used for name in names)
        shared = {name: f"shared.{name}" for name in users if users[name] > 1 and name in carried}

        def declaration(name: str) -> str:
            return f"{types[name]} {name}{'{}' if name in zeroed else ''};"

        lines = ["struct Shared {", *map(declaration, sorted(shared, key=types.__getitem__)), "};"]
        for number, (body, names) in enumerate(zip(self.bodies, used), 1):
            lines += [f"[[gnu::noinline]] void part_{number}("
                      f"{model} *__restrict vlSelf, Shared &__restrict shared) {{",
                      *(declaration(name) for name in names if name not in shared),
                      *with_runs(renamed(body, shared)), "}"]
        return ["namespace {", COPY_RUN, *lines, "}"]
