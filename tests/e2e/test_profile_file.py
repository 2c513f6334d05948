"""The stored format-1 profile in every view: as it is, and with values changed at random."""
import contextlib
import random
import shutil
import sqlite3

import pytest

from harness import ROOT

STORED = ROOT / "tests" / "profile" / "format-1.tea"
VIEWS = [
    ["report"], ["report", "--by", "function", "--inclusive"], ["report", "--by", "line"],
    ["compare"], ["annotate"], ["stat"], ["fold"], ["diff", STORED], ["html", "-o", "out"],
    *(["export", "--format", name, "-o", "out"]
      for name in ("callgrind", "pprof", "folded", "trace")),
]
ODD_VALUES = {"INTEGER": [0, 1, 2, 511, 2**31 - 1, 2**32 - 1, 2**63 - 1], "TEXT": ["", "\x1b%n<("]}


def test_format_1_gives_every_view(teasim, tmp_path):
    # Its windows hold 20 turns of 14 instructions and 20 cycles, and stand for 100 turns.
    report = teasim.json("report", STORED)
    assert (report["cycles"], report["instructions"]) == (2000, 1400)
    assert report["rows"][0]["stack"] == {"ST-L1": 700}
    for view in VIEWS:
        (tmp_path / "out").write_bytes(b"")
        assert teasim(*view, STORED, text=False).stdout or (tmp_path / "out").read_bytes()


def change_at_random(profile, dice):
    with contextlib.closing(sqlite3.connect(profile)) as database, database:
        database.execute("PRAGMA synchronous = OFF")
        tables = database.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        for (table,) in dice.sample(tables, 2):
            columns = database.execute(f"PRAGMA table_info({table})").fetchall()
            _, column, kind, *_ = dice.choice(columns[1:dice.choice([6, None])])
            database.execute(f"UPDATE {table} SET {column} = ? WHERE id % ? = 0",
                             (dice.choice(ODD_VALUES[kind]), dice.choice([1, 3])))


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_crashes_a_view(teasim, tmp_path, seed):
    profile = shutil.copy(STORED, tmp_path / "edited.tea")
    change_at_random(profile, random.Random(seed))
    for view in VIEWS:
        result = teasim(*view, profile, status=None, text=False)
        assert result.returncode in (0, 2), (view, result.stderr)
        if "damaged" in result.stderr:
            break
