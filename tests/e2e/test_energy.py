"""Energy, from the RTL's counters to the views."""
import pytest

from profiles import query

TURNS = 2000
KERNEL = f"""
    .globl _start
    .type _start, @function
_start:
    li t0, {TURNS}
    li a1, 3
1:  mul a2, a1, a1
    sd a2, -8(sp)
    addi t0, t0, -1
    bnez t0, 1b
    li a0, 0
    li a7, 93
    ecall
"""


@pytest.fixture(scope="module")
def kernel(module_teasim, guest_text):
    return module_teasim.profile(guest_text(KERNEL, "-nostdlib", name="kernel.S"))


def prices(teasim, **picojoules):
    """The options for a table in which all else is free."""
    keys = [line.split()[0] for line in teasim("energy-table").stdout.splitlines() if "=" in line]
    path = teasim.folder / "prices.ini"
    path.write_text("".join(f"{key} = {picojoules.get(key, 0)}\n" for key in keys))
    return "--energy-table", path


def test_a_kernel_priced_by_hand(teasim, kernel):
    table = prices(teasim, multiply=100, store=10, static=1)
    [(cycles, multiplies)] = query(kernel, "SELECT cycles, multiplies FROM totals")
    assert TURNS <= multiplies <= TURNS + 32  # at most a ROB's worth on the wrong path
    joules = teasim.json("stat", kernel, *table)["energy_joules"]
    assert joules * 1e12 == pytest.approx(100 * multiplies + 10 * TURNS + cycles, rel=1e-9)

    rows = {row["text"].split()[0]: row for row in teasim.json("report", kernel, *table)["rows"]}
    for name, price in (("mul", 100), ("sd", 10), ("addi", 0)):
        by_hand = (price * TURNS + rows[name]["cycles"]) * 1e-12
        assert rows[name]["energy_joules"] == pytest.approx(by_hand, abs=0, rel=1e-9)


@pytest.mark.parametrize("by", ["instruction", "line", "function", "thread"])
def test_rows_sum_to_the_run(teasim, guest, by):
    profile = teasim.profile(guest("profile/phases.c"), 20, 2)
    rows = teasim.json("report", profile, "--by", by)["rows"]
    assert sum(row["energy_joules"] for row in rows) == pytest.approx(
        teasim.json("stat", profile)["energy_joules"], abs=0, rel=1e-9)


def test_the_printed_table_reads_back(teasim, tmp_path):
    (tmp_path / "edited.ini").write_text(
        "\ufeff[PicoJoules]\r\nDRAM-read = 2.5e3 pJ ; DDR\r\nalu = '70'\r\n")
    edited = teasim("energy-table", "edited.ini").stdout
    assert "dram_read      = 2500 " in edited and "alu            = 70 " in edited
    (tmp_path / "again.ini").write_text(edited)
    assert teasim("energy-table", "again.ini").stdout == edited


@pytest.mark.parametrize("text, complaint", [
    ("dram_raed = 1", "the nearest is 'dram_read'"),
    ("alu = -1", "alu"),
    ("alu = 3 nJ", "alu"),
    ("alu = nan", "alu"),
    ("[joules]\nalu = 1", "[picojoules]"),
])
def test_a_bad_table_is_refused(teasim, tmp_path, kernel, text, complaint):
    (tmp_path / "bad.ini").write_text(text)
    message = teasim("stat", kernel, "--energy-table", "bad.ini", status=2).stderr
    assert "bad.ini" in message and complaint in message
