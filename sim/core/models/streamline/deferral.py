"""Computes wires in the cycle that reads them, and not at the end of the one before.

Verilator clocks the registers, and then works out every wire for the next edge and stores it. A
wire that nothing looks at in between can wait for that edge, and need never be stored.
"""
from .steps import Step, dependences, users_of_locals


def defer_wires(steps: list[Step], wires: set[str], between_cycles: Step) -> list[Step]:
    """Moves steps from the end of one call to the start of the next. `wires` are the members that
    combinational logic drives. The first call runs these steps once more than Verilator would,
    which can change only the first value of a register without a reset."""
    before = dependences([*steps, between_cycles])
    users = users_of_locals(steps)  # A local does not outlive a call, so its users stay together.
    waiting = [step for step in steps
               if not all(place.is_local or place.name in wires for place in step.writes)]
    waiting += before[between_cycles]
    staying = set()
    while waiting:
        step = waiting.pop()
        if step not in staying:
            staying.add(step)
            waiting += before[step]
            waiting += [user for name in step.locals() for user in users.pop(name, ())]
    return sorted(steps, key=lambda step: step in staying)
