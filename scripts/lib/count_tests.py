"""Counts the CMocka and pytest cases in CTest's JUnit files, and names those that did not pass."""
import re
import sys
from collections import Counter
from xml.etree import ElementTree

PYTEST_OUTCOMES = {"passed": "passed", "failed": "failed", "error": "failed", "skipped": "skipped"}
CMOCKA_OUTCOMES = {"PASSED": "passed", "FAILED": "failed", "SKIPPED": "skipped"}


def count_cases(output: str, status: str) -> Counter[str]:
    """The outcomes in one CTest test. One that crashed or printed no totals counts once."""
    counts: Counter[str] = Counter()
    for totals in re.findall(r"^\d+ \w+.* in [\d.]+s", output, re.MULTILINE)[-1:]:
        for number, outcome in re.findall(rf"(\d+) ({'|'.join(PYTEST_OUTCOMES)})", totals):
            counts[PYTEST_OUTCOMES[outcome]] += int(number)
    for outcome, number in re.findall(r"^\[ +(\w+) +\] (?:\S+: )?(\d+) test", output, re.MULTILINE):
        counts[CMOCKA_OUTCOMES[outcome]] += int(number)
    if status == "run":
        return counts or Counter(passed=1)
    if status == "skipped":
        return counts or Counter(skipped=1)
    return counts | Counter(failed=1)


def main() -> int:
    total: Counter[str] = Counter()
    for path in sys.argv[1:]:
        for test in ElementTree.parse(path).iter("testcase"):
            output = test.findtext("system-out", "")
            skipped = any(mark.attrib["message"].startswith("SKIP_")
                          for mark in test.iter("skipped"))
            counts = count_cases(output, "skipped" if skipped else test.attrib["status"])
            total += counts
            for line in re.findall(r"^(?:SKIPPED|FAILED|ERROR) .*", output, re.MULTILINE):
                print(line)
            for outcome in counts.keys() - {"passed"}:
                print(f"{test.attrib['name']}: {counts[outcome]} {outcome}")
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
    return 1 if total["failed"] or not total else 0


if __name__ == "__main__":
    sys.exit(main())
