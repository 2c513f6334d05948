"""The workloads check themselves. Here they do so under qemu, at their usual sizes and others."""
import itertools
import re

import pytest

from harness import ROOT, need, run, workload

SOURCES = ROOT / "workloads"
SIZED = sorted(path.stem for folder in ("suite", "parallel")
               for path in (SOURCES / folder).glob("*.c"))
VARIANTS = ["md-finite", "md-fast", "fdtd-omp", "resident", "false-sharing-padded"]


@pytest.mark.parametrize("name", ["demo", "fdtd", *SIZED, *VARIANTS])
def test_passes_its_own_check(qemu, name):
    assert qemu(workload(name)).stdout.startswith("ok: ")


@pytest.mark.parametrize("name", SIZED)
def test_names_its_range_and_passes_at_the_low_end(qemu, name):
    refusal = qemu(workload(name), "many", status=2).stderr
    least = int(re.search(r"from (\d+) to", refusal)[1])
    assert qemu(workload(name), least).stdout.startswith("ok: ")
    qemu(workload(name), least - 1, status=2)


@pytest.mark.parametrize("cells, pad, fuse", itertools.product((4, 9, 31), (0, 1), (0, 1)))
def test_the_cavity_rings_however_it_is_laid_out(qemu, cells, pad, fuse):
    assert qemu(workload("fdtd"), cells, 5, pad, fuse).stdout.startswith("ok: ")


@pytest.mark.parametrize("source, right, wrong", [
    ("fdtd.c", "c.ex[at + 1] - ex", "c.ex[at + 1] - ey"),
    ("fdtd.c", "c.hz[at] -= courant", "c.hz[at] -= 1.01 * courant"),
    ("suite/lbm.c", "4.5 * along", "4.4 * along"),
    ("suite/md.c", "48 * r6 - 24", "48 * r6 - 20"),
])
def test_a_wrong_equation_fails_the_check(qemu, guest_text, source, right, wrong):
    code = (SOURCES / source).read_text()
    assert right in code
    program = guest_text(code.replace(right, wrong), "-I", SOURCES, "-lm")
    assert qemu(program, status=1).stdout.startswith("FAILED: ")


@pytest.mark.parametrize("name, flushes, calls", [
    ("md", True, True), ("md-finite", False, True), ("md-fast", False, False)])
def test_relaxed_flags_remove_the_guard_around_the_root(name, flushes, calls):
    code = run(need("riscv64-linux-gnu-objdump"), "--disassemble=interact", workload(name)).stdout
    assert "fsqrt.d" in code
    assert ("fsflags" in code, "sqrt>" in code) == (flushes, calls)
