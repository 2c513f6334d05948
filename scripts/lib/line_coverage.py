"""Sums up the counts that scripts/coverage leaves in a build folder."""
import json
import sys
from collections import Counter
from linecache import getline
from pathlib import Path

GOALS = {"RTL": 0.95, "C": 0.90}
NOT_THE_PRODUCT = ("build", "examples/", "tests/", "workloads/")
Lines = dict[tuple[str, int], bool]  # Whether each file's line ran.


def numbers_in(spans: str) -> list[int]:
    """Of a list such as 3-5,8."""
    ends = [span.split("-") for span in spans.split(",") if span]
    return [number for each in ends for number in range(int(each[0]), int(each[-1]) + 1)]


def rtl_lines(folder: Path, root: Path) -> Lines:
    """A line ran if each of Verilator's blocks on it did, in some instance of some core.

    Verilator 5.006 counts a branch at its end, which one that returns never reaches. Those are
    left out."""
    points: Counter[str] = Counter()
    for path in folder.iterdir():
        for line in path.read_text().splitlines()[1:]:
            point, _, count = line.removeprefix("C '").rpartition("' ")
            points[point] += int(count)
    blocks: Counter[tuple[str, ...]] = Counter()
    for point, total in points.items():
        fields = dict(field.split("\2") for field in point.split("\1")[1:])
        blocks[fields["f"], fields.get("S", ""), fields["l"], fields["n"], fields["o"]] += total
    lines: Lines = {}
    for (file, spans, *_, kind), total in blocks.items():
        numbers = numbers_in(spans)
        if kind != "block" and any("return" in getline(str(root / file), n) for n in numbers):
            continue
        for number in numbers:
            lines[file, number] = lines.get((file, number), True) and total > 0
    return lines


def c_lines(report: Path) -> Lines:
    return {(file["file"], line["line_number"]): line["count"] > 0
            for file in json.loads(report.read_text())["files"]
            if not file["file"].startswith(NOT_THE_PRODUCT)
            for line in file["lines"] if not line.get("gcovr/noncode")}


def print_row(name: str, ran: list[bool]) -> float:
    share = sum(ran) / max(len(ran), 1)
    print(f"{name:<20}{sum(ran):>8,} of {len(ran):>6,} lines{share:>8.1%}")
    return share


def main() -> int:
    root, build = map(Path, sys.argv[1:])
    languages = {"RTL": rtl_lines(build / "rtl-counts", root),
                 "C": c_lines(build / "c-counts.json")}
    (build / "missed.txt").write_text("".join(
        f"{file}:{number}\n" for lines in languages.values()
        for (file, number), ran in sorted(lines.items()) if not ran))
    status = 0
    for language, lines in languages.items():
        folders: dict[Path, list[bool]] = {}
        for (file, _), ran in lines.items():
            folders.setdefault(Path(file).parent, []).append(ran)
        for folder, outcomes in sorted(folders.items()):
            print_row(f"  {folder}", outcomes)
        if print_row(language, list(lines.values())) < GOALS[language]:
            print(f"that is below {GOALS[language]:.0%}")
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
