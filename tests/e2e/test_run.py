"""teasim run as a command: limits, statuses, signals, settings and what it refuses."""
import os
import pty
import re
import resource
import shutil
import signal
import subprocess

import pytest

import tables
from harness import HANG_SECONDS, ROOT, workload


@pytest.fixture(scope="module")
def chatter(guest):
    return guest("machine/chatter.c")


@pytest.fixture(scope="module")
def phases(guest):
    return guest("machine/phases.c")


def ending(profile):
    return tables.query(profile, "SELECT ending, status FROM run")[0]


def start(teasim, *arguments, **options):
    """A run in the background, once its program has printed a line."""
    process = subprocess.Popen([teasim.path, "run", *map(str, arguments)], cwd=teasim.folder,
                               **{"stdin": subprocess.PIPE, "stdout": subprocess.PIPE,
                                  "stderr": subprocess.PIPE, **options})
    assert process.stdout.readline() == b"ready\n"
    return process


def test_limits_are_exact_and_a_success(teasim, chatter):
    by_cycles = teasim.profile("--max-cycles", "30k", chatter)
    assert tables.total(by_cycles, "cycles") == 30000
    assert ending(by_cycles) == ("limit", 0)
    for limit in range(2000, 2004):
        profile = teasim.profile(f"--max-instructions={limit}", chatter)
        assert tables.total(profile, "instructions") == limit
    assert teasim.json("report", profile)["complete"] is False


def test_a_crash_names_its_place_and_keeps_the_profile(teasim, chatter):
    result = teasim("run", "-q", chatter, "crash", status=128 + signal.SIGSEGV)
    assert re.search(r"SIGSEGV.* at 0x[0-9a-f]+ \(main\+0x[0-9a-f]+, \S*chatter.c:11\)",
                     result.stderr)
    assert ending(teasim.folder / "profile.tea") == ("crashed", 139)


def test_a_sleep_is_jumped_over_and_the_status_is_the_programs(teasim, chatter):
    profile = teasim.profile(chatter, "sleep", status=7)
    assert tables.cycles_by_function(profile)["[idle]"] == pytest.approx(3600 * 3.2e9)


@pytest.mark.parametrize("number, mode, options", [
    (signal.SIGINT, "compute", []),
    (signal.SIGTERM, "read", []),
    (signal.SIGINT, "compute", ["--skip", "1T"]),
])
def test_a_signal_leaves_an_incomplete_profile(teasim, chatter, number, mode, options):
    with start(teasim, *options, chatter, mode) as process:
        process.send_signal(number)
        assert process.wait(HANG_SECONDS) == 128 + number
    assert ending(teasim.folder / "profile.tea") == ("interrupted", 128 + number)
    assert teasim.json("report", "profile.tea")["complete"] is False


def test_sigkill_leaves_the_older_profile_and_no_litter(teasim, chatter):
    older = teasim.profile("--max-cycles", 1000, chatter)
    before = older.read_bytes()
    with start(teasim, "-o", older, chatter) as process:
        process.kill()
    assert older.read_bytes() == before
    assert list(teasim.folder.iterdir()) == [older]


def test_a_failed_write_leaves_the_older_profile(teasim, chatter):
    older = teasim.profile("--max-cycles", 1000, chatter)
    before = older.read_bytes()
    result = teasim("run", "-o", older, "--max-cycles", "30k", chatter, status=125,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8192, 8192)))
    assert older.name in result.stderr
    assert older.read_bytes() == before
    assert list(teasim.folder.iterdir()) == [older]


def test_a_closed_pipe_ends_the_program(teasim, chatter):
    with start(teasim, "-q", chatter, "print") as process:
        process.stdout.close()
        assert process.wait(HANG_SECONDS) == 128 + signal.SIGPIPE
        assert process.stderr.read() == b""
    assert ending(teasim.folder / "profile.tea") == ("crashed", 141)


def test_progress_shows_on_a_terminal(teasim, chatter):
    ours, theirs = pty.openpty()
    with start(teasim, chatter, stderr=theirs, env={**os.environ, "TERM": "xterm"}) as process:
        os.close(theirs)
        line = os.read(ours, 1000)
        process.kill()
    os.close(ours)
    assert re.search(rb"cycles, .* instructions", line)


@pytest.mark.parametrize("option", ["-o", "--wave", "--pipeview"])
def test_no_output_overwrites_the_program(teasim, chatter, option):
    shutil.copy(chatter, teasim.folder / "a.out")
    (teasim.folder / "link").symlink_to("a.out")
    for name in ("a.out", "link"):
        assert "would overwrite the program" in teasim("run", option, name, "./a.out",
                                                       status=125).stderr
    assert (teasim.folder / "a.out").read_bytes() == chatter.read_bytes()


@pytest.mark.parametrize("options, complaint", [
    (["-o", "no/such/folder.tea"], "no/such/folder.tea"),
    (["-o", "-"], "standard output is the program's"),
    (["--set", "llc.sise=1M"], "did you mean llc.size?"),
    (["--set", "core.rob=4096"], "can only lower it"),
    (["--config", "missing.ini"], "missing.ini: No such file"),
    (["--roi", "mian"], "main"),
    (["--region", "nothing_like_it"], "--region"),
    (["--roi", "main", "--sampled"], "cannot be used together"),
    (["--core", "huge"], "no core 'huge'"),
    (["--core", "huge"], "-DTEASIM_MODELS=all"),
    (["--core", "huge", "--wave", "w.fst"], "-DTEASIM_MODELS='all;huge+trace'"),
    (["--period", "0"], "--period"),
    (["--period", "1,000"], "commas separate periods"),
    (["--max-cycle", "5"], "did you mean --max-cycles?"),
    (["--max-cycles", "-5"], "not a count"),
    (["--check=yes"], "takes no value"),
    (["--cores", "9"], "at most 8"),
    (["--cores", "8", "--with", "x"], "the limit is 8"),
    (["--with", "'open"], "open quote"),
    (["--env", "NOVALUE"], "NAME=VALUE"),
    (["--window", "1:2"], "needs --pipeview or --wave"),
    (["--wave", "w.fst", "--window", "5:5"], "holds no cycle"),
])
def test_mistakes_are_refused_before_the_program_runs(teasim, chatter, options, complaint):
    result = teasim("run", *options, chatter, status=125)
    assert complaint in result.stderr
    assert result.stdout == ""
    assert not list(teasim.folder.iterdir())


def test_a_program_that_cannot_start_has_the_shells_statuses(teasim, chatter):
    (teasim.folder / "text").write_text("not a program\n")
    teasim("run", "./absent", status=127)
    teasim("run", "./text", status=126)
    teasim("run", "--with", "./absent", chatter, status=127)
    assert "missing the program" in teasim("run", status=125).stderr


def test_the_watchdog_shows_the_head_of_the_rob(teasim, phases):
    result = teasim("run", "--set", "sim.watchdog=400", "--set", "llc.latency=20", "--set",
                    "dram.latency=20", "--set", "dram.bandwidth=0.1GB/s", phases, 1, 1, status=125)
    assert re.search(r"the core hangs.*400 cycles.*read of 0x.*ROB.*at 0x\w+ \(", result.stderr,
                     re.DOTALL)
    assert not (teasim.folder / "profile.tea").exists()


def test_the_guests_memory_limit_is_named(teasim):
    result = teasim("run", "--set", "memory.limit=1MiB", workload("hog"), 1, status=125)
    assert "limit of 1" in result.stderr


@pytest.mark.parametrize("settings, latency", [
    ([], 14), (["--set=l2.latency=20"], 20), (["--set=l2.size=0"], 40),
    (["--set=l2.size=0", "--set=llc.latency=10ns"], 32),
    (["--set=l2.size=0", "--set=llc.size=4KiB", "--set=dram.row_size=0", "--set=prefetch.l2=off",
      "--set=core.frequency=2GHz"], 180)])
def test_a_load_sees_the_latency_that_is_set(teasim, settings, latency):
    loads = 2000
    profile = teasim.profile("--roi=follow", "--set=core.l1d_ways=1", *settings, workload("chase"),
                             5, loads)
    assert tables.total(profile, "cycles") / loads == pytest.approx(latency, abs=1.5)


def test_a_config_file_equals_set_and_set_wins(teasim, phases):
    (teasim.folder / "small.ini").write_bytes(
        b"\xef\xbb\xbf; small\r\n[LLC]\r\nSize = 64 KB # comment\r\n[core]\r\nrob = 8\r\n")
    by_file = teasim.profile("--set", "core.rob=16", "--config", "small.ini", phases, 2, 500)
    by_set = teasim.profile("--set=llc.size=64KiB", "--set", "core.rob=16", phases, 2, 500)
    assert tables.contents(by_file) == tables.contents(by_set)
    assert tables.total(by_set, "cycles") > tables.total(teasim.profile(phases, 2, 500), "cycles")


@pytest.mark.parametrize("name, arguments, options", [
    ("chase", [6, 500], ["--set", "llc.size=16KiB", "--jitter", "--region", "follow"]),
    ("stream", [32, 1], ["--set", "sim.chaos=5", "--check", "--period", "1,7"]),
    ("false-sharing", [100], ["--cores", 2]),
])
def test_jumping_changes_no_cell(teasim, name, arguments, options):
    jumping, stepping = (teasim.profile("--set", f"sim.jump={jump}", *options, workload(name),
                                        *arguments) for jump in ("on", "off"))
    assert tables.contents(jumping, but=["settings"]) == tables.contents(stepping, but=["settings"])


@pytest.mark.parametrize("name, size", [("lz", 2), ("hashjoin", 1000), ("md", 8)])
def test_batches_and_host_threads_change_no_row(teasim, name, size):
    """The checker must see each record at once, so under it there are no batches."""
    def rows(*options):
        profile = teasim.profile("--max-instructions=150k", *options, workload(name), size)
        return tables.contents(profile, but=["settings", "run"])

    assert rows() == rows("--set=sim.threads=off") == rows("--check")


@pytest.mark.parametrize("options", [["--skip=4M", "--max-instructions=20k"],
                                     ["--sampled", "--set=sample.period=500k"]])
def test_following_the_emulators_calls_on_a_thread_changes_no_row(teasim, options):
    threaded, alone = (teasim.profile(f"--set=sim.threads={threads}", *options, workload("words"))
                       for threads in ("on", "off"))
    assert (tables.contents(threaded, but=["settings", "run"]) ==
            tables.contents(alone, but=["settings", "run"]))


def test_chaos_changes_the_timing_and_its_seed_repeats_it(teasim, phases):
    cycles = [tables.total(teasim.profile("--check", "--set", f"sim.chaos={seed}", phases, 2, 500),
                           "cycles") for seed in (0, 1, 2, 1)]
    assert len(set(cycles)) == 3 and cycles[1] == cycles[3]


def test_every_command_has_help_with_an_example(teasim):
    commands = re.findall(r"^  ([a-z]+)  ", teasim("--help").stdout, re.MULTILINE)
    assert {"run", "cores"} <= set(commands)
    for command in commands:
        assert re.search(rf"Examples?:\n(.*\n)*  .*teasim {command}", teasim(command, "-h").stdout)
    assert "did you mean 'run'?" in teasim("rnu", status=2).stderr
    assert re.fullmatch(r"teasim \d+\.\d+\.\d+\n", teasim("--version").stdout)


def test_cores_lists_what_the_settings_page_does(teasim):
    listing = teasim.json("cores")
    assert {"name": "default", "rob": 128, "l1d_kib": 32}.items() <= next(
        row for row in listing["rows"] if row["name"] == "default").items()
    page = (ROOT / "docs" / "settings.md").read_text()
    for key, default in listing["settings"].items():
        assert f"| `{key}` | {default} |" in page
        assert re.search(rf"{key} +{default} ", teasim("cores").stdout)
