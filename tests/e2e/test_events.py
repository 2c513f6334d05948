"""Each event shows on the instruction that causes it, in the kernels of workloads/events."""
import re

import pytest

from harness import need, run, workload

EVENTS = ["DR-L1", "DR-TLB", "DR-SQ", "FL-MB", "FL-EX", "FL-MO", "ST-L1", "ST-TLB", "ST-LLC"]


def kernel_rows(teasim, name, source="golden"):
    """The report's rows for the kernel, and those of them that its source marks as culprits."""
    symbols = run(need("riscv64-linux-gnu-nm"), workload(name)).stdout
    marked = {int(address, 16) for address in re.findall(r"(\w+) t culprit_", symbols)}
    report = teasim.json("report", teasim.profile("--check", workload(name)), "--source", source)
    rows = [row for row in report["rows"] if row["function"] == "kernel"]
    return rows, [row for row in rows if int(row["address"], 16) in marked]


def cycles(rows, event=None):
    return sum(part for row in rows for signature, part in row["stack"].items()
               if event is None or event in signature.split("+"))


@pytest.mark.parametrize("source", ["golden", "tea"])
@pytest.mark.parametrize("event", EVENTS)
def test_the_event_is_on_its_culprit(teasim, event, source):
    rows, culprits = kernel_rows(teasim, event.lower(), source)
    assert cycles(culprits, event) > 0.95 * cycles(rows, event)
    assert cycles(culprits, event) > 0.25 * cycles(rows)


@pytest.mark.parametrize("name, signature", [
    ("st-l1", "ST-L1"), ("st-tlb", "ST-TLB"), ("st-llc", "ST-L1+ST-LLC"), ("dr-l1", "DR-L1"),
    ("dr-tlb", "DR-TLB")])
def test_a_miss_names_no_level_that_it_hit(teasim, name, signature):
    _, culprits = kernel_rows(teasim, name)
    assert sum(row["stack"].get(signature, 0) for row in culprits) > 0.5 * cycles(culprits)


def test_a_hidden_miss_costs_next_to_nothing(teasim):
    rows, [load] = kernel_rows(teasim, "hidden-miss")
    assert cycles([load], "ST-LLC") > 0.9 * load["cycles"]
    assert load["cycles"] < 0.03 * cycles(rows)


def test_the_demo_shows_what_its_comments_say(teasim):
    report = teasim.json("report", teasim.profile(workload("demo")), "--by", "function")
    row = {row["function"].removeprefix("sum_by_"): row for row in report["rows"]}
    assert row["rows"]["cycles"] < row["columns"]["cycles"] < row["chain"]["cycles"]
    for name, event in ("columns", "ST-TLB"), ("chain", "ST-L1"), ("parity", "FL-MB"):
        costs = {each: cycles([row[name]], each) for each in EVENTS}
        assert costs[event] > max(0.2 * row[name]["cycles"], 0.9 * max(costs.values()))
