"""Windows, segments and calls on workers, each against a full run."""
import os
import signal
import subprocess

import pytest

import harness
import tables
from processes import session_of, wait_until
from profiles import paths_to, query

INPUT = "".join(f"{number * 7919:16}" for number in range(20))
SMALL = ["--set=sample.segment=20k", "--set=sample.lead_in=1000"]
MODES = {
    "sampled": ["--sampled", "--set=sample.period=20k", "--set=sample.window=1000",
                "--set=sample.lead_in=2000", "--set=sample.margin=5%"],
    "segments": ["--segments", *SMALL],
    "roi": ["--roi=digest", "--set=sample.segment=2k", "--set=sample.lead_in=500"],
}


@pytest.fixture(scope="module")
def reader(guest):
    return guest("machine/reader.c")


@pytest.fixture(scope="module")
def full(module_teasim, reader):
    return module_teasim.profile(reader, stdin=INPUT)


@pytest.fixture(scope="module")
def parallel(module_teasim, reader):
    """Each mode's profile, and what the program printed."""
    def run(mode):
        profile = module_teasim.folder / f"{mode}.tea"
        return profile, module_teasim("run", "-q", "-j3", "--check", "-o", profile, *MODES[mode],
                                      reader, stdin=INPUT).stdout
    return {mode: run(mode) for mode in MODES}


def executions(profile):
    return query(profile, """SELECT function, address, sum(count) FROM stacks
                             WHERE source = 'golden' GROUP BY 1, 2 HAVING sum(count) > 0""")


def calls(profile):
    return dict(query(profile, """SELECT name, sum(count) FROM calls
                                  JOIN functions ON functions.id = function GROUP BY name"""))


@pytest.mark.parametrize("mode", MODES)
def test_input_is_read_once_and_output_written_once(parallel, qemu, reader, mode):
    assert parallel[mode][1] == qemu(reader, stdin=INPUT).stdout


@pytest.mark.parametrize("mode", MODES)
def test_the_number_of_workers_changes_nothing(teasim, parallel, reader, mode):
    alone = teasim.profile("-j1", "--check", *MODES[mode], reader, stdin=INPUT)
    assert tables.contents(alone) == tables.contents(parallel[mode][0])


@pytest.mark.parametrize("mode", ["sampled", "segments"])
def test_counts_and_the_kernel_are_exact(parallel, full, mode):
    profile, _ = parallel[mode]
    assert executions(profile) == executions(full)
    assert calls(profile) == calls(full)
    assert tables.by_function(profile)["[kernel]"] == tables.by_function(full)["[kernel]"]
    assert paths_to(profile, "digest") == paths_to(full, "digest")


@pytest.mark.parametrize("mode, widest", [("sampled", 0.15), ("segments", 0.03)])
def test_the_true_cycles_lie_within_the_margin(teasim, parallel, full, mode, widest):
    report = teasim.json("report", parallel[mode][0])
    cycles = tables.total(full, "cycles")
    assert report["estimated"] and f"(--{mode})" in report["notes"][0]
    assert abs(report["cycles"] - cycles) <= report["cycles_margin"] < widest * cycles
    assert (report["measured_instructions"] == report["instructions"]) == (mode == "segments")


@pytest.mark.parametrize("mode", MODES)
def test_every_breakdown_sums_to_the_cycles(parallel, mode):
    profile, _ = parallel[mode]
    weight = tables.total(profile, "cycles") * tables.WEIGHT_OF_A_CYCLE
    for sql in ("sum(weight) FROM states", "sum(weight) FROM slice_parts",
                "sum(cycles) * 840 FROM slices"):
        assert tables.value(profile, f"SELECT {sql}") == pytest.approx(weight, rel=0.001)


def test_workers_measure_each_call_once(teasim, parallel, full):
    profile, _ = parallel["roi"]
    assert not teasim.json("report", profile)["estimated"]
    assert calls(profile)["digest"] == calls(full)["digest"]
    assert tables.by_function(profile, "count")["digest"] == tables.by_function(full,
                                                                                "count")["digest"]
    assert tables.by_function(profile)["digest"] == pytest.approx(
        tables.by_function(full)["digest"], rel=0.03)


def test_a_program_that_times_its_region_sees_the_cores(teasim, reader):
    def last_time(*options):
        return int(teasim("run", "-q", *options, reader, "clock", stdin=INPUT).stdout.split()[-1])

    assert last_time("--roi=divide", "--set=sample.segment=1k",
                     "--set=sample.lead_in=1000") == pytest.approx(last_time(), rel=0.1)


def test_a_segment_that_leaves_the_recorded_path_is_dropped(teasim, reader):
    report = teasim.json("report", teasim.profile(*MODES["segments"], reader, "churn", stdin=INPUT))
    assert any("had to be dropped" in note for note in report["notes"])
    assert report["cycles_margin"] > 0.05 * report["cycles"]


PHASES = r"""
#define LOOP(name, body) __attribute__((noipa, aligned(256))) void name(long left) { \
    long x = 1L << 60; \
    __asm__ volatile("1:" body "addi %0, %0, -1; bnez %0, 1b" : "+r"(left), "+r"(x)); }
LOOP(common, "") LOOP(rare, "or %1, %1, %0; fcvt.d.l ft0, %1; fsqrt.d ft0, ft0; fcvt.l.d %1, ft0;")
int main(int argc, char **argv) {
    common(argc > 1 ? 50000000 : 5000000);
    rare(15000);
    common(9999);
}
"""
AIMED = ["--sampled", "--set=sample.period=10k", "--set=sample.margin=2%",
         "--set=sample.window=300", "--set=sample.lead_in=800", "--set=sample.warm_up=2k"]


def test_a_rare_phase_gets_windows_and_a_long_run_few_more(teasim, guest_text):
    """The rare phase is a third of a period."""
    program = guest_text(PHASES)
    short, long = (teasim.profile(*AIMED, program, *more) for more in ([], ["long"]))
    truth = teasim.profile("--roi=rare", program)
    assert tables.by_function(short)["rare"] == pytest.approx(tables.by_function(truth)["rare"],
                                                              rel=0.03)
    windows = [tables.value(each, "SELECT stretches FROM run_estimate") for each in (short, long)]
    assert windows[0] < windows[1] < 1.6 * windows[0]


def test_the_seed_moves_the_windows(teasim, parallel, reader):
    other = teasim.profile(*MODES["sampled"], "--set=sample.seed=2", reader, stdin=INPUT)
    assert query(other, "SELECT * FROM windows") != query(parallel["sampled"][0],
                                                          "SELECT * FROM windows")


@pytest.mark.parametrize("workload, skip, length, counter", [
    ("bigcode", "3M", "10k", "page_walks"), ("interpreter", "3M", "10k", "branch_misses"),
    ("lz", "3M", "10k", "l1d_load_misses"), ("lbm", "6M", "1k", "l1d_load_misses"),
    ("cipher", "3M", "30k", "frontend_stalls")])
def test_the_emulator_warms_as_a_long_lead_in_would(teasim, workload, skip, length, counter):
    def count(lead_in, warm_up):
        return tables.total(teasim.profile(f"--skip={skip}", f"--max-instructions={length}",
                                           f"--set=sample.lead_in={lead_in}",
                                           f"--set=sample.warm_up={warm_up}",
                                           harness.workload(workload)), counter)

    truth, warm, cold = count("100k", 0), count(500, "100k"), count(500, 0)
    assert abs(warm - truth) < abs(cold - truth) / 3


def test_the_emulator_teaches_the_predictor_code_that_the_core_had_only_strayed_into(teasim):
    """lz's first phase leaves guesses about its second in the fast BTB."""
    whole, parts = (teasim.profile(*options, harness.workload("lz"), 16)
                    for options in ([], ["--segments", "--set=sample.segment=100k"]))
    assert tables.total(parts, "branch_misses") == pytest.approx(
        tables.total(whole, "branch_misses"), rel=0.01)


def test_windows_do_not_all_inherit_the_marks_that_the_first_period_left(teasim):
    """Each of cipher's thousands of loads violates memory order now and then."""
    whole, windows = (teasim.profile(*options, harness.workload("cipher"), 600)
                      for options in ([], ["--sampled"]))
    assert tables.total(windows, "cycles") == pytest.approx(tables.total(whole, "cycles"), rel=0.04)


@pytest.mark.parametrize("victim, stop", [("worker", signal.SIGKILL), ("all", signal.SIGINT),
                                          ("teasim", signal.SIGKILL)])
def test_a_stopped_run_leaves_no_process_behind(teasim, victim, stop):
    command = [teasim.path, "run", "-q", "--segments", "-j1", "--skip=1M",
               "--set=sample.segment=400k", harness.workload("interpreter")]
    with subprocess.Popen(command, cwd=teasim.folder, stderr=subprocess.PIPE, text=True,
                          start_new_session=True) as process:
        wait_until(lambda: len(session_of(process.pid)) == 4)  # with two snapshots and a worker
        if victim == "all":
            os.killpg(process.pid, stop)
        else:
            os.kill(process.pid if victim == "teasim" else grandchild_of(process.pid), stop)
        said = process.stderr.read()
    wait_until(lambda: not session_of(process.pid))
    if victim == "worker":
        assert process.returncode == 125 and "was lost: its process died of a signal" in said
        assert not (teasim.folder / "profile.tea").exists()
    elif victim == "all":
        assert process.returncode == 128 + stop
        assert not teasim.json("report", "profile.tea")["complete"]


def grandchild_of(pid):
    def parent_of(child):
        with open(f"/proc/{child}/stat") as stat:
            return int(stat.read().rpartition(")")[2].split()[1])

    return next(each for each in session_of(pid) if each != pid and parent_of(each) != pid)


@pytest.mark.parametrize("option", ["--sampled", "--roi=main", "--what-if=1", "--max-cycles=1k",
                                    "--region=main", "--set=sample.workers=off"])
def test_segments_refuse_what_workers_cannot_do(teasim, reader, option):
    said = teasim("run", "--segments", option, reader, status=125).stderr
    assert f"--segments cannot be used with {option.removeprefix('--set=').split('=')[0]}" in said
