"""The call tracker, on the core and on the emulator: call paths, --roi, --region and ilp."""
import collections
import csv

import pytest

import tables
from harness import FREE_KERNEL, compile_go
from profiles import calls_by_path, paths_to, query

BARE_METAL = ["-mcmodel=medany", "-nostdlib", "-ffreestanding", "-Wl,--no-relax,-Ttext=0x80000000"]


def unsure_cycles(profile):
    return tables.value(profile, "SELECT unsure_cycles FROM run_details")


def ilp_instructions(teasim, *arguments):
    """By function."""
    teasim("ilp", "-q", "--format=csv", "-o", "ilp.csv", *arguments)
    rows = csv.DictReader((teasim.folder / "ilp.csv").read_text().splitlines())
    return {row["function"]: int(row["instructions"]) for row in rows}


# How random_calls.cpp spells its functions. The last two must never be left on a path.
LETTERS = {**{f"f{n}": str(n) for n in range(8)},
           **{name: name[0] for name in ["main", "root", "guard", "catcher", "alternate", "handler",
                                         "yield_to", "probe"]}}


def probed_paths(profile):
    counts = collections.Counter()
    for callers, count in calls_by_path(profile, "probe").items():
        counts["".join(LETTERS.get(name, "") for name in callers)] += count
    return counts


@pytest.mark.parametrize("seed", range(4))
def test_random_calls_agree_with_the_programs_own_record(teasim, qemu, guest, seed):
    command = [guest("calls/random_calls.cpp", static=False), seed, 1000, seed % 2]
    record = qemu(*command).stdout.split()
    whole = teasim.profile(*command)
    assert len(set(record)) > 100 and probed_paths(whole) == collections.Counter(record)
    assert unsure_cycles(whole) == 0

    function, beneath = f"f{seed}", [path for path in record if str(seed) in path]
    part = teasim.profile("--roi", function, "--set=sample.lead_in=100", *command)
    assert probed_paths(part) == collections.Counter(beneath)
    ideal = ilp_instructions(teasim, "--roi", function, *command)
    assert ideal["probe"] == tables.by_function(part, "count")["probe"]


def test_paths_are_known_after_the_emulator_has_run_at_random(teasim, qemu, guest):
    command = [guest("calls/random_calls.cpp", static=False), 9, 40000, 0]
    record = qemu(*command).stdout.split()
    length = sum(ilp_instructions(teasim, *command).values())
    found = probed_paths(teasim.profile("--skip", length - 150000, *command))
    assert found.total() > 50 and found == collections.Counter(record[-found.total():])


WAYS = ["coroutine-above", "coroutine-below", "signal-above", "signal-below", "escape-above"]


@pytest.mark.parametrize("way", WAYS)
def test_five_times_the_work_fails_the_gate_whatever_stack_it_visits(teasim, guest, way):
    program = guest("calls/excursion.c")
    for run, diff in (["--roi=solve"], []), ([], ["--function=solve"]):
        old, new = (teasim.profile(*FREE_KERNEL, *run, program, work, way)
                    for work in (4000, 20000))
        teasim("diff", "--fail-above=300", *diff, old, new, status=1)
        teasim("diff", "--fail-above=400", *diff, old, new)
        assert calls_by_path(new, "work").total() == 4 and unsure_cycles(new) == 0
        assert {path[-2] for path in paths_to(new, "work")} == {"solve"}
        assert not any("solve" in path for path in paths_to(new, "bystand"))


GENERATOR = """
    #include <stdlib.h>
    #include <ucontext.h>
    static ucontext_t home, away;
    static char stack[1 << 14];
    static volatile long rounds;
    static void generate(void) { while (rounds) rounds--; }
    __attribute__((noipa)) int solve(void) { return swapcontext(&home, &away) + 1; }
    int main(int count, char **words) {
        rounds = atol(words[1]);
        getcontext(&away);
        away.uc_stack = (stack_t){stack, 0, sizeof stack};
        away.uc_link = &home;
        makecontext(&away, generate, 0);
        return solve() != 1;
    }
"""


@pytest.mark.parametrize("run, diff", [(["--roi=solve"], []), ([], ["--function=solve"])],
                         ids=["roi", "function"])
def test_a_pass_owns_up_to_work_that_a_coroutine_did(teasim, guest_text, run, diff):
    old, new = (teasim.profile(*run, guest_text(GENERATOR), rounds) for rounds in (1000, 5000))
    assert "coroutines" in teasim("diff", "--fail-above=50", *diff, old, new).stderr


def test_a_roi_that_keeps_its_stack_has_no_bystanders(teasim, guest):
    profile = teasim.profile("--roi=solve", guest("calls/excursion.c"), 1000, "signal-above")
    assert teasim.json("report", profile)["notes"] == ["Only calls of solve were profiled."]


@pytest.mark.parametrize("way", WAYS)
def test_ilp_and_region_cover_the_same_calls(teasim, guest, way):
    command = [guest("calls/excursion.c"), 4000, way]
    profile = teasim.profile("--region=solve", *command)
    counts = ilp_instructions(teasim, "--roi=solve", *command)
    assert counts["work"] == tables.by_function(profile, "count")["work"]
    assert "bystand" not in counts
    instances, instructions = query(
        profile, "SELECT count(*), sum(instructions) FROM instances")[0]
    # Each crossing of the region's edge takes or leaves a whole cycle's commits.
    assert instances == 2 and instructions == pytest.approx(sum(counts.values()), abs=32)


@pytest.mark.parametrize("options", [[], ["--skip=30000"]], ids=str)
def test_an_rtos_tasks_keep_their_own_callers(teasim, guest, options):
    program = guest("calls/tasks.c", *BARE_METAL, compiler="riscv64-unknown-elf-gcc")
    profile = teasim.profile("--check", *options, program)
    assert paths_to(profile, "count") == [["first_task", "count"], ["second_task", "count"]]
    assert paths_to(profile, "rest") == [["idle_task", "rest"]]
    assert paths_to(profile, "idle_task") == [["idle_task"]]
    assert all(path[-2] == "on_timer" for path in paths_to(profile, "next_task"))


def test_roi_follows_one_task_through_preemption(teasim, guest):
    program = guest("calls/tasks.c", *BARE_METAL, compiler="riscv64-unknown-elf-gcc")
    whole = calls_by_path(teasim.profile(program), "count")
    part = calls_by_path(teasim.profile("--roi=second_task", program), "count")
    assert part[("second_task",)] == pytest.approx(whole[("second_task",)], rel=0.02)
    assert part[("first_task",)] == 0


@pytest.mark.parametrize("options", [["--cores=1"], ["--cores=2"], ["--roi=main.mix"]], ids=str)
def test_goroutines_keep_their_callers_as_their_stacks_move(teasim, options):
    program = compile_go("calls/workers.go")
    profile = teasim.profile(*options, program)
    main, serve = ("runtime.main", "main.main"), "main.(*relay).serve"
    wrapper = "gowrap" if b"main.main.gowrap1" in program.read_bytes() else "func"
    first, second = (f"main.main.{wrapper}1", serve), (f"main.main.{wrapper}2", serve)
    found = collections.Counter()
    for callers, count in calls_by_path(profile, "main.mix").items():
        found[tuple(dict.fromkeys(callers))] += count
    assert found == {main: 1, first: 3, second: 3,
                     **{(*callers, "main.dive"): 1 for callers in (main, first, second)}}
    assert unsure_cycles(profile) == 0


def test_a_suspended_cpp_coroutine_is_no_caller(teasim, guest):
    program = guest("calls/awaiting.cpp", "-std=c++20")
    profile = teasim.profile(program)
    for function, body, calls in ("in_inner", "inner(", 10), ("in_outer", "outer(", 5):
        [(callers, count)] = calls_by_path(profile, function).items()
        assert callers[-2] == "run" and callers[-1].startswith(body) and count == calls
    assert calls_by_path(teasim.profile("--roi=inner", program), "in_inner").total() == 10
    assert "in_outer" not in ilp_instructions(teasim, "--roi=inner", program)


LEAPING = """
    static _Alignas(16) char other_stack[4096];
    __attribute__((noipa)) void work(void) { for (volatile int i = 0; i < 1000; i++) {} }
    __asm__(".type host, @function; host: nop; middle: call work; li a0, 0; li a7, 93; ecall");
    __attribute__((noipa)) void leap(void) {
        __asm__ volatile("mv sp, %0; lla t1, middle; jr t1" : : "r"(other_stack + 4096));
    }
    int main(void) { leap(); return 1; }
"""


@pytest.mark.parametrize("options", [[], ["--roi=leap"]], ids=str)
def test_a_profile_says_where_the_callers_are_unknown(teasim, guest_text, options):
    profile = teasim.profile(*options, guest_text(LEAPING))
    [path] = paths_to(profile, "work")
    assert path[0] == "[unknown]"
    assert unsure_cycles(profile) >= tables.cycles_by_function(profile)["work"]
    assert "[unknown]" in teasim("report", profile).stdout
    teasim("diff", "--function=leap", "--fail-above=1", profile, profile, status=2)
