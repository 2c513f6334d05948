"""Several cores: coherence, memory order and contention."""
import os
import re

import pytest

import tables
from harness import BUILD, FLAT_MEMORY, run, workload

CONTENTION = "queueing + eviction + coherence"


@pytest.fixture(scope="module")
def threads(guest):
    return guest("machine/threads.c", "-pthread")


@pytest.mark.parametrize("cores, count, seed", [(1, 2, 1), (2, 2, 0), (2, 3, 2), (4, 4, 3)])
def test_threads_pass_the_checker_under_chaos(teasim, threads, cores, count, seed):
    result = teasim("run", "--check", "--cores", cores, "--set", f"sim.chaos={seed}", threads,
                    count, 20)
    each = 20 * count
    assert result.stdout.split() == [str(n) for n in
                                     (2 * each, each, each, each, count - 1, *[20] * count)]


def test_tea_equals_golden_on_every_core_and_runs_repeat(teasim, threads):
    command = ["--period", 1, "--cores", 3, "--with", f"'{workload('stream')}' 4 1", threads, 4, 10]
    one_processor = {min(os.sched_getaffinity(0))}
    first = teasim.profile(*command)
    second = teasim.profile(*command, preexec_fn=lambda: os.sched_setaffinity(0, one_processor))
    cells = "SELECT core, thread, path, instruction, signature, weight FROM cells " \
            "WHERE sampler = ? AND weight > 0"
    golden = set(tables.query(first, cells, 0))
    assert golden == set(tables.query(first, cells, 1))
    assert {cell[0] for cell in golden} == {0, 1, 2, 3}
    assert len(set(tables.query(first, "SELECT sum(cycles) FROM totals GROUP BY core"))) == 1
    assert tables.contents(first) == tables.contents(second)


def test_results_do_not_depend_on_how_a_caller_divides_the_run(teasim, guest, tmp_path):
    program = guest("machine/calls.c", "-pthread")
    run(BUILD / "tests/library/sliced_run", 1, 4, tmp_path / "sliced.tea", program)
    whole = teasim.profile("--cores", 4, program)
    assert tables.contents(tmp_path / "sliced.tea") == tables.contents(whole)


def test_a_program_alone_has_no_contention_and_the_same_cycles(teasim):
    one, two = (teasim.profile("--cores", cores, workload("chase"), 6, 500) for cores in (1, 2))
    assert tables.value(two, f"SELECT sum({CONTENTION}) FROM cells") == 0
    assert tables.cycles_by_function(two)["follow"] == tables.cycles_by_function(one)["follow"]


@pytest.mark.parametrize("name, arguments", [("stream", [128, 1]), ("chase", [6, 300]),
                                             ("resident", [3, 1500])])
def test_contention_is_what_the_program_lost(teasim, name, arguments):
    machine = [FLAT_MEMORY, "--set", "llc.size=16KiB", "--set", "core.l1d_ways=1"]
    alone = teasim.profile(*machine, workload(name), *arguments)
    shared = teasim.profile(*machine, "--with", workload("hog"), workload(name), *arguments)
    solo = tables.total(alone, "cycles")
    lost = sum(tables.cycles_by_function(shared).values()) - solo
    assert lost > 0
    assert sum(tables.by_function(shared, CONTENTION).values()) == pytest.approx(
        lost, rel=0.2, abs=0.03 * solo)


def test_false_sharing_is_named_and_padding_removes_it(teasim):
    fights = """SELECT DISTINCT functions.name, substr(text, 1, 6) FROM conflicts
                JOIN instructions ON instructions.id = instruction
                JOIN functions ON functions.id = function
                WHERE conflicts.symbol LIKE 'counters%' AND misses > 10"""
    shared, padded = (teasim.profile("--cores", 2, workload(name), 10000)
                      for name in ("false-sharing", "false-sharing-padded"))
    assert set(tables.query(shared, fights)) == {("count_sent", "amoadd"),
                                                 ("count_received", "amoadd")}
    named_line = r"fight over the cache line at 0x\w+ \(counters"
    assert re.search(named_line, teasim("report", shared).stdout)
    assert not tables.query(padded, fights)
    assert not re.search(named_line, teasim("report", padded).stdout)


def test_a_co_runner_restarts_silently(teasim, guest):
    phases = guest("machine/phases.c")
    result = teasim("run", "--check", "--with", f"'{phases}' 1 1", phases, 16, 1000)
    assert len(result.stdout.splitlines()) == 1
    assert tables.value(teasim.folder / "profile.tea", """
        SELECT sum(count) FROM cells JOIN instructions ON instructions.id = instruction
        WHERE core = 1 AND text = 'ecall'""") > 30


def test_a_co_runner_that_fails_fails_the_run(teasim, guest):
    result = teasim("run", "--with", f"'{workload('hog')}' nonsense", guest("machine/chatter.c"),
                    status=125)
    assert "exited with status 2" in result.stderr
