"""Usage: python3 -m streamline FOLDER [--whole], which edits the files that Verilator wrote there.

The edits rely on the form of one version's output, and change nothing that a model computes. Most
need --whole, which promises that Verilator has not split the cycle's function. They are left out if
the cycle does more than compute, as with a `$display`, a queue or an interface.
"""
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from .array_writes import make_writes_at_once
from .deferral import defer_wires
from .idioms import with_idioms
from .parts import Parts
from .schedule import schedule
from .statements import SELF, UNKNOWN, Place, accesses, statements_of
from .steps import Step, statements_in, steps_of
from .variables import Variables, drop_needless_zeroing

RUNS_ONCE = re.compile(r"__Slow|__Syms|__Dpi")
LINES = r"(?: .*\n|\n)*"
CYCLE = re.compile(rf"^(?P<head>VL_INLINE_OPT void (?P<model>\w+)___nba_sequent__TOP__0\(.*)\n"
                   rf"(?P<start>{LINES}?)    // Body\n(?P<body>{LINES})\}}\n", re.MULTILINE)
SETTLING = re.compile(rf"^VL_ATTR_COLD void \w+___stl_sequent.*\{{\n({LINES})\}}\n", re.MULTILINE)
PORT = re.compile(r"VL_(IN|OUT)\w*\((\w+)")
ARRAY = re.compile(r"^ +(?=Vl(?:Wide|Unpacked)<)", re.MULTILINE)


def between_cycles(header: str, other_code: str) -> Step:
    """All that the harness and the model's other functions may do to its members."""
    step = Step(None, statements_of(other_code.replace("this->", SELF)))
    for direction, port in PORT.findall(header):
        (step.writes if direction == "IN" else step.reads).add(Place(SELF + port))
    for places in step.reads, step.writes:
        places -= {place for place in places if place.is_local}
    return step


def wires_in(texts: Iterable[str]) -> set[str]:
    """What combinational logic drives, which is all that settling the model writes."""
    return {place.name for text in texts for body in SETTLING.findall(text)
            for place in accesses(statements_of(body))[1]}


def streamlined(cycle: re.Match[str], header: str, outside: Step, wires: set[str]) -> str:
    variables = Variables(header, cycle["start"])
    body = make_writes_at_once(variables.localize_temporaries(statements_of(cycle["body"])))
    body = statements_in(defer_wires(steps_of(body), wires, outside))
    body = variables.localize_wires(body, outside.reads | outside.writes)
    # More writes can be made at once when their arrays' readers have moved out of the way.
    steps = [Step(None, list(map(with_idioms, make_writes_at_once(step.statements()))))
             for step in schedule(steps_of(body))]
    parts = Parts(steps)
    zeroed = variables.needing_zeros(statements_in(steps))
    return "\n".join([*parts.definitions(cycle["model"], variables.locals, zeroed),
                      cycle["head"], "Shared shared;", *parts.calls, "}", ""])


def main(folder: Path, is_whole: bool) -> None:
    texts = {path: path.read_text() for path in sorted(folder.glob("*.cpp"))}
    sources = {path: drop_needless_zeroing(text) for path, text in texts.items()
               if not RUNS_ONCE.search(path.name)}
    [header_path] = folder.glob("*___024root.h")
    header = header_path.read_text()
    for path, text in sources.items():
        cycle = CYCLE.search(text) if is_whole else None
        if cycle and (unknown := UNKNOWN.search(cycle["body"])):
            print(f"streamline: this core will be slower, since its cycle uses {unknown[0]}")
        elif cycle:
            before, after = text[:cycle.start()], text[cycle.end():]
            others = [before, after, *(other for each, other in sources.items() if each != path)]
            outside = between_cycles(header, "".join(others))
            text = before + streamlined(cycle, header, outside, wires_in(texts.values())) + after
        path.write_text(text)
    # Arrays are copied 16 bytes at a time, and a store across two pages takes dozens of cycles.
    header_path.write_text(ARRAY.sub(r"\g<0>alignas(16) ", header))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--whole" in sys.argv[2:])
