"""The default core's front end has no cliff at a branch, a line or a page."""
import itertools

import pytest

from harness import FLAT_MEMORY, workload


@pytest.fixture(scope="module")
def cycles(module_teasim, guest):
    output = module_teasim("run", "-q", "--check", guest("core/front_end.c")).stdout
    return {name: float(value) for name, value in map(str.split, output.splitlines())}


def exactly(value):
    return pytest.approx(value, abs=0.02)


@pytest.mark.parametrize("offset", [0, 34, 54, 56, 62, 4086, 4088, 4094])
def test_a_loop_runs_at_full_width_wherever_it_lies(cycles, offset):
    assert cycles[f"four_at_{offset}"] == exactly(1)
    assert cycles[f"eight_at_{offset}"] == exactly(2)


def test_untaken_branches_cost_what_other_work_does(cycles):
    assert cycles["no_branches"] == exactly(48 / 4)
    assert cycles["half_branches"] == exactly(48 / 4)


def test_three_branches_resolve_in_a_cycle(cycles):
    assert cycles["all_branches"] == exactly(48 / 3)


def test_a_block_takes_a_cycle_from_the_fast_btb_and_two_from_the_large(cycles):
    # This loop's start and end cancel only to within a few cycles, by where it is linked.
    assert cycles["few_jumps"] == pytest.approx(16, abs=0.05)
    assert cycles["many_jumps"] == exactly(2 * 256)


def window(teasim, guest, *settings):
    options = [FLAT_MEMORY, *(f"--set={setting}" for setting in settings)]
    return int(teasim("run", "-q", "--check", *options, guest("core/window.c")).stdout)


def test_more_misses_overlap_up_to_the_whole_rob(teasim, guest):
    """A miss is 29 or 30 instructions from the next, so these sizes hold 2, 3, 4 and 5."""
    times = [window(teasim, guest, f"core.rob={size}") for size in (38, 68, 98, 128)]
    assert all(smaller > 1.15 * larger for smaller, larger in itertools.pairwise(times))


def test_a_small_fetch_target_queue_keeps_misses_apart(teasim, guest):
    """There are six blocks from one miss to the next."""
    assert window(teasim, guest, "core.ftq=10") > 2 * window(teasim, guest)


@pytest.mark.parametrize("width", [1, 2, 3])
def test_a_lower_width_limits_dispatch_and_the_slots_counted(teasim, guest_text, width):
    program = guest_text("""
        int main(void) {
            for (int i = 0; i < 5000; i++) __asm__ volatile(".rept 58; li t0, 1; .endr" ::: "t0");
        }""")
    stat = teasim.json("stat", teasim.profile("--set", f"core.width={width}", "--roi", "main",
                                              program))
    assert stat["instructions"] / stat["cycles"] == pytest.approx(width, rel=0.02)
    assert stat["topdown"]["retiring"] > 0.97


# Each loop waits for DRAM in nearly every cycle, with one structure holding back what follows.
FILLERS = {"issue-queue-full": "add t1, t0, t0", "branch-tags-full": "beq t0, sp, 2f",
           "ftq-full": "j 1f; nop; 1:"}


@pytest.mark.parametrize("counter", FILLERS)
def test_a_counter_names_the_structure_that_is_full(teasim, guest_text, counter):
    program = guest_text(f"""
        static char lines[200][4096 + 64];
        int main(void) {{
            for (int i = 0; i < 200; i++)
                __asm__ volatile("lb t0, %0; .rept 100; {FILLERS[counter]}; .endr; 2:"
                                 : : "m"(lines[i * 77 % 200][0]) : "t0", "t1");
        }}""")
    profile = teasim.profile(FLAT_MEMORY, "--roi", "main", program)
    counters = teasim.json("stat", profile)["counters"]
    assert counters[counter] > counters["cycles"] / 3
    assert all(counters[other] < counters["cycles"] / 100
               for other in ["rob-full", *FILLERS] if other != counter)


@pytest.mark.parametrize("setting, full", [("core.l1i_mshrs", True), ("core.mshrs", False)])
def test_the_instruction_cache_has_its_own_mshrs(teasim, setting, full):
    """Every line of dr-l1 misses, and it has no data."""
    profile = teasim.profile("--set", f"{setting}=1", workload("dr-l1"))
    counters = teasim.json("stat", profile)["counters"]
    assert (counters["l1i-mshrs-full"] > counters["cycles"] / 3) == full
    assert counters["l1d-mshrs-full"] < counters["cycles"] / 100


def test_one_data_mshr_is_full_while_misses_queue(teasim, guest):
    """Each of 400 misses holds it for most of DRAM's 150 cycles."""
    profile = teasim.profile(FLAT_MEMORY, "--set", "core.mshrs=1", guest("core/window.c"))
    counters = teasim.json("stat", profile)["counters"]
    assert 400 * 120 < counters["l1d-mshrs-full"] < counters["cycles"]
