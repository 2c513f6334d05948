"""Copies or zeroes a run of an array's elements at once, where Verilator does them one by one."""
import re
from itertools import groupby
from typing import Optional

SHORTEST_RUN = 4
ELEMENT = r"([\w.>-]+(?:\[.*\])?)\[(0x[0-9a-f]+|\d+)U\]"
COPY = re.compile(rf"{ELEMENT} = (?:0U|0ULL|{ELEMENT});")
COPY_RUN = """template <typename To, typename From>
inline void copy_run(To *to, const From *from, size_t count) {
    if (sizeof *to == sizeof *from) std::memcpy(to, from, count * sizeof *to);
    else for (size_t i = 0; i < count; i++) to[i] = from[i];
}"""


def run_of(position: int, statement: str) -> Optional[tuple[str, int, Optional[str], int]]:
    """Equal for the statements of one run: each array, with its index less the position."""
    copy = COPY.fullmatch(statement)
    if not copy or copy[1].partition("[")[0] in statement.partition(" = ")[2]:
        return None
    target, to_index, source, from_index = copy.groups()
    return (target, int(to_index, 0) - position,
            source, int(from_index, 0) - position if source else 0)


def with_runs(statements: list[str]) -> list[str]:
    result = []
    for run, members in groupby(enumerate(statements), key=lambda each: run_of(*each)):
        group = [statement for _, statement in members]
        target, _, source = group[0].removesuffix(";").partition(" = ")
        if run is None or len(group) < SHORTEST_RUN:
            result += group
        elif run[2] is None:
            result.append(f"std::memset(&{target}, 0, {len(group)} * sizeof {target});")
        else:
            result.append(f"copy_run(&{target}, &{source}, {len(group)});")
    return result
