"""Folding a region of three phases, whose true boundaries the guest measures for itself."""
import pytest

from harness import GUESTS
from profiles import query

SOURCE = (GUESTS / "profile" / "phases.c").read_text().splitlines()


def line_of(comment):
    return f"phases.c:{next(i for i, line in enumerate(SOURCE, 1) if comment in line)}"


@pytest.fixture(scope="module")
def program(guest):
    return guest("profile/phases.c")


@pytest.fixture(scope="module")
def length(module_teasim, program):
    """The cycles from one call of the region to the next, once it is warm."""
    def cycles(calls):
        profile = module_teasim.profile("--roi", "work", program, calls)
        return query(profile, "SELECT sum(cycles) FROM totals")[0][0]

    return round((cycles(140) - cycles(100)) / 40)


def test_one_sample_an_instance_finds_the_phases(teasim, program, length):
    output = teasim("run", "-q", "--region", "step", "--period", length, "--jitter", program, 500)
    boundaries = [float(word) for word in output.stdout.split()]
    result = teasim.json("fold", "profile.tea")
    [fold] = result["threads"]
    assert fold["instances"] + fold["outliers"] == 500
    assert fold["samples"] <= 510
    assert fold["curves"]["instructions"]["error"] < 0.02
    assert fold["curves"]["energy"]["error"] < 0.02

    phases = result["rows"]
    assert [phase["lines"].split(";")[0] for phase in phases] == [
        line_of("adding"), line_of("dividing"), line_of("multiplying")]
    assert [phase["to"] for phase in phases] == pytest.approx([*boundaries, 1], abs=0.02)
    assert phases[0]["ipc"] > 2 * phases[1]["ipc"] and phases[0]["watts"] > phases[1]["watts"]

    assert "/* dividing */" in teasim("fold", "profile.tea", env={"COLUMNS": "120"}).stdout
    teasim("html", "profile.tea", "-o", "page.html")
    assert "Instruction rate" in (teasim.folder / "page.html").read_text()


def test_threads_fold_separately(teasim, program):
    profile = teasim.profile("--region", "step", "--jitter", program, 150, 2)
    threads = teasim.json("fold", profile)["threads"]
    assert [fold["instances"] + fold["outliers"] for fold in threads] == [150, 150]
    assert threads[0]["cycles"] == pytest.approx(threads[1]["cycles"], rel=0.05)
    chosen = teasim.json("fold", profile, "--thread", threads[1]["thread"])["threads"]
    assert chosen == threads[1:]


def test_a_locked_period_is_named(teasim, guest_text):
    # Each turn of this loop takes the same time, which no predictor can change.
    program = guest_text("""
        .globl _start
    _start:
        li s0, 400
        fcvt.d.l fa0, s0
    1:  call step
        addi s0, s0, -1
        bnez s0, 1b
        li a0, 0
        li a7, 93
        ecall
        .type step, @function
    step:
        .rept 25
        fadd.d fa0, fa0, fa0
        .endr
        ret
    """, "-nostdlib", name="steady.S")
    locked = teasim.profile("--region", "step", "--period", 100, program)
    message = teasim("fold", locked, status=2).stderr
    assert "locked on to step" in message and "--jitter" in message
    teasim("fold", teasim.profile("--region", "step", "--period", 100, "--jitter", program))


@pytest.mark.parametrize("options, calls, complaint", [
    ([], 20, "--region FUNCTION"),
    (["--region", "step"], 0, "no call of step"),
    (["--region", "step"], 3, "too few instances"),
    (["--region", "step", "--period", "10000"], 20, "too few samples"),
])
def test_too_little_to_fold(teasim, program, options, calls, complaint):
    assert complaint in teasim("fold", teasim.profile(*options, program, calls), status=2).stderr
