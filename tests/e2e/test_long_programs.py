"""--skip, --roi and --sampled, each against a full run."""
import pytest

import tables
from profiles import paths_to

ARGUMENTS = (6, 10000)
# The first call finds cold what its lead-in did not touch: here, the stack's page and lines.
COLD_CYCLES = 1000


@pytest.fixture(scope="module")
def phases(guest):
    return guest("machine/phases.c")


@pytest.fixture(scope="module")
def full(module_teasim, phases):
    return module_teasim.profile(phases, *ARGUMENTS)


@pytest.mark.parametrize("skip", [5, 200001, 200002, 200003])
def test_skip_leaves_exactly_the_rest(teasim, phases, full, skip):
    profile = teasim.profile("--check", "--skip", skip, "--max-instructions", 10000, phases,
                             *ARGUMENTS)
    assert tables.total(profile, "instructions") == 10000
    if skip > 5:
        assert paths_to(profile, "stir") == paths_to(full, "stir")


def test_skip_and_the_rest_add_up(teasim, qemu, phases, full):
    everything = tables.total(full, "instructions")
    result = teasim("run", "--skip", everything - 5000, phases, *ARGUMENTS)
    assert result.stdout == qemu(phases, *ARGUMENTS).stdout
    assert tables.total(teasim.folder / "profile.tea", "instructions") == 5000


@pytest.mark.parametrize("function", ["chase", "descend"])
def test_roi_gives_a_functions_cycles(teasim, qemu, phases, full, function):
    result = teasim("run", "--check", "--roi", function, phases, *ARGUMENTS)
    assert result.stdout == qemu(phases, *ARGUMENTS).stdout
    profile = teasim.folder / "profile.tea"
    cycles, expected = tables.cycles_by_function(profile), tables.cycles_by_function(full)
    inside = {"chase", function}
    assert sum(cycles[name] for name in inside) == pytest.approx(
        sum(expected[name] for name in inside), abs=COLD_CYCLES)
    assert sum(cycles[name] for name in inside) > 0.99 * sum(cycles.values())
    assert tables.by_function(profile, "count")[function] == tables.by_function(full,
                                                                                "count")[function]
    assert paths_to(profile, "chase") == paths_to(full, "chase")


def test_roi_ends_at_a_longjmp(teasim, phases):
    profile = teasim.profile("--roi", "give_up", phases, *ARGUMENTS)
    assert 10 < tables.total(profile, "instructions") < 200


TABLE_READER = r"""
#include <unistd.h>
static volatile char table[256 * 64];
__attribute__((noipa)) static void walk(void) { for (int i = 0; i < 256; i++) table[i * 64]; }
__attribute__((noipa)) static void walk_again(void) { walk(); }
int main(void) { walk(); getppid(); walk_again(); }
"""


def test_roi_finds_the_l1d_warm_right_after_a_system_call(teasim, guest_text):
    program = guest_text(TABLE_READER)
    primed, cold = (teasim.profile("--check", "--roi=walk_again", *options, program)
                    for options in ([], ["--set=sample.lead_in=0"]))
    assert tables.total(cold, "l1d_load_misses") >= 256
    assert tables.total(primed, "l1d_load_misses") < 32


def test_roi_follows_each_thread(teasim, guest):
    threads = guest("machine/threads.c", "-pthread")
    profile = teasim.profile("--check", "--cores=2", "--roi=pthread_barrier_wait", threads, 3, 5)
    assert tables.value(profile, "SELECT count(DISTINCT thread) FROM cells WHERE count > 0") == 3
    assert tables.by_function(profile, "count").get("run_thread", 0) < 40


def test_sampling_estimates_the_whole_run(teasim, qemu, phases, full):
    result = teasim("run", "--check", "--sampled", "--set", "sample.period=8000", "--set",
                    "sample.window=500", "--set", "sample.lead_in=2000", phases, *ARGUMENTS)
    assert result.stdout == qemu(phases, *ARGUMENTS).stdout
    assert "estimate" in result.stderr
    report = teasim.json("report", "profile.tea")
    assert report["instructions"] == tables.total(full, "instructions")
    assert report["cycles"] == pytest.approx(tables.total(full, "cycles"), rel=0.2)
    assert tables.total(teasim.folder / "profile.tea", "instructions") < report["instructions"] / 10


@pytest.mark.parametrize("options, explanation", [
    (["--skip", "1G"], "within --skip"),
    (["--roi", "abort"], "never called"),
    (["--sampled"], "too few"),
    (["--sampled"], "so there is no estimate"),
])
def test_an_empty_profile_is_explained(teasim, phases, options, explanation):
    assert explanation in teasim("run", *options, phases, 1, 1).stderr
    teasim("report", "profile.tea")


REWRITER = r"""
#include <stdio.h>
#include <sys/mman.h>
int main(void) {
    unsigned *code = mmap(0, 4096, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANON, -1, 0);
    struct __attribute__((packed, aligned(64))) { char gap[60]; volatile long sum; } two_lines = {};
    code[1] = 0x00008067; /* ret */
    for (unsigned i = 0; i < 1000; i++) {
        code[0] = 0x00000513 | i << 20; /* li a0, i */
        __asm__ volatile("fence.i" ::: "memory");
        __asm__ volatile("sd %1, 60(%0)" :: "r"(&two_lines),
                         "r"(two_lines.sum + (((long (*)(void))code)() << 32)) : "memory");
        for (volatile int wait = 0; wait < 20; wait++) ((long (*)(void))code)();
    }
    printf("%ld\n", two_lines.sum >> 32);
}
"""


def test_the_caches_lose_what_the_emulator_writes(teasim, guest_text):
    result = teasim("run", "--check", "--sampled", "--set=sample.period=3000",
                    "--set=sample.window=100", "--set=sample.lead_in=200", guest_text(REWRITER))
    assert result.stdout == f"{sum(range(1000))}\n"
