"""The HTML page in headless Chromium; and every view of awkward text and of a large profile."""
import contextlib
import csv
import io
import json
import os
import re
import resource
import shutil
import sqlite3
from xml.etree import ElementTree

import pytest

import harness
from views_support import (CSS, by_function, callgrind_annotate, click, flamegraph, open_page,
                           pprof_top, texts, whole)


@pytest.fixture(scope="module")
def mixed(module_teasim, guest):
    profile = module_teasim.profile(*harness.FREE_KERNEL, guest("views/mixed.c"))
    module_teasim("html", profile)
    return profile


@pytest.fixture
def page(browser, mixed):
    open_page(browser, mixed.with_suffix(".html"))
    yield browser
    assert browser.get_log("browser") == []


def test_it_shows_the_reports_figures(teasim, page, mixed):
    report = teasim.json("report", mixed)
    assert whole(texts(page, "#totals dd")[0]) == report["cycles"]
    hottest = report["rows"][0]
    cells = texts(page, "#instructions tbody tr:first-child td")
    assert cells[0].startswith(hottest["text"]) and cells[2] == f"{hottest['share']:.1%}"
    assert texts(page, "#diagnosis a") == [each["place"] for each in report["diagnosis"]
                                           if "function" in each] != []
    assert page.find_elements(CSS, "#timeline svg path")


def test_a_long_name_leaves_room_for_its_line(page):
    assert page.execute_script("""
        const place = document.querySelector("#instructions .roomy .place");
        place.firstChild.textContent = "a_long_name".repeat(9);
        return /[.]c:[0-9]+$/.test(place.textContent) && place.scrollWidth <= place.clientWidth""")


def test_sorting_and_searching(teasim, page, mixed):
    names = list(by_function(teasim.json("report", mixed, "--by", "function")))
    assert texts(page, "#functions td.code a")[:3] == names[:3]
    click(page, "#functions th button", "Total")
    assert texts(page, "#functions td.code a")[0] == "_start"
    click(page, "#functions th button", "Function")
    assert texts(page, "#functions td.code a")[0] == min(names, key=str.lower)
    click(page, "#functions th button", "Function")
    assert texts(page, "#functions td.code a")[0] == max(names, key=str.lower)
    page.find_element(CSS, "#functions input").send_keys("DESCE")
    assert texts(page, "#functions td.code a") == ["descend"]
    page.find_element(CSS, "#instructions input").send_keys("divide divu")
    assert [text.split()[0] for text in texts(page, "#instructions tbody a")] == ["divu"]


@pytest.mark.parametrize("name", ["chase", "divide"])
def test_clicking_through_to_source(page, name):
    click(page, "#functions td.code a", name)
    assert texts(page, "#source-name") == [name]
    assert f"/* the {name} */" in texts(page, "#source-lines .chosen")[0]
    assert texts(page, "#source-code .chosen")
    assert 0 <= page.execute_script("return source.getBoundingClientRect().top") < 100


def test_it_opens_on_the_users_source_and_its_time_axis_is_true(teasim, browser, guest_text):
    profile = teasim.profile(guest_text("int main(void) {}", static=False))
    assert teasim.json("report", profile)["rows"][0]["file"] is None
    teasim("html", profile)
    open_page(browser, profile.with_suffix(".html"), width=400)
    assert texts(browser, "#source-name") == ["main"]
    middle, axis = browser.execute_script("""
        const centre = ({ left, right }) => (left + right) / 2;
        const label = document.createRange();
        label.selectNodeContents(document.querySelector(".ticks span:nth-child(3)"));
        const track = document.querySelector("#timeline svg");
        return [label, track].map((each) => centre(each.getBoundingClientRect()))""")
    assert middle == pytest.approx(axis, abs=1)


def test_the_flame_graph_zooms(page):
    assert "chase" in texts(page, "#frames button")
    click(page, "#frames button", "descend")
    assert "chase" not in texts(page, "#frames button")
    assert texts(page, "#frame-caption a")[0] == "descend"


@pytest.mark.parametrize("scheme, paper", [("light", "255, 255, 255"), ("dark", "22, 25, 29")])
def test_a_phone_needs_no_sideways_scrolling(browser, mixed, scheme, paper):
    open_page(browser, mixed.with_suffix(".html"), width=400, scheme=scheme)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 400
    assert paper in browser.find_element(CSS, "body").value_of_css_property("background-color")


def test_it_names_the_contended_line_and_both_instructions(teasim, browser):
    shared = teasim.profile("--cores", "2", harness.workload("false-sharing"), "10000")
    teasim("html", shared, "-o", "page.html")
    open_page(browser, teasim.folder / "page.html")
    assert "counters" in texts(browser, "#conflicts h3")[0]
    fighters = {place.split(",")[0] for place in texts(browser, "#conflicts a")[:2]}
    assert fighters == {"count_sent", "count_received"}
    assert any("lost to other cores" in text for text in texts(browser, "#diagnosis h3"))
    difference = teasim.json("diff", shared, shared)
    assert difference["old_contention_cycles"] == teasim.json("stat", shared)["contention_cycles"]


def test_it_plots_a_region_if_there_is_one(teasim, guest, page):
    assert not page.find_element(CSS, "#fold").is_displayed()
    folded = teasim.profile("--region", "step", guest("profile/phases.c"), "100")
    teasim("html", folded, "-o", "page.html")
    open_page(page, teasim.folder / "page.html", width=400)
    assert page.find_element(CSS, "#fold svg").is_displayed()
    assert page.execute_script("return document.documentElement.scrollWidth") <= 400


AWKWARD = "=1+1,\"q\";</script><img src=x onerror=alert(1)>\033[2J"
SHOWN = AWKWARD.replace("\033", "\\x1b")


@pytest.fixture(scope="module")
def awkward(module_teasim):
    """A profile whose program, symbol, path and Latin-1, CRLF source are all awkward, and gone."""
    folder = module_teasim.folder / "gone"
    source = folder / f"{AWKWARD}.c"
    source.parent.mkdir(parents=True)
    source.write_bytes(("__attribute__((noipa)) long hot(long n) {\r\n"
                        f"\tfor (long i = 3; i < 3000; i++) n = ~n / i; /* café {AWKWARD} */\r\n"
                        "\treturn n;\r\n}\r\n"
                        "int main(void) { return hot(7) == 7; }\r\n").encode("latin-1"))
    program = folder / AWKWARD.replace("/", "")
    compiler = harness.need("riscv64-linux-gnu-gcc")
    harness.run(compiler, "-O2", "-g", "-static", *harness.QUICK_START, source, "-o", program)
    harness.run("riscv64-linux-gnu-objcopy", "--redefine-sym", "hot=" + "X" * len(AWKWARD), program)
    program.write_bytes(program.read_bytes().replace(b"X" * len(AWKWARD), AWKWARD.encode()))
    closing = module_teasim("run", *harness.FREE_KERNEL, "-o", "awkward.tea", program,
                            AWKWARD).stderr
    assert "\033" not in closing
    shutil.rmtree(folder)
    return module_teasim.folder / "awkward.tea"


@pytest.mark.parametrize("view", [["report"], ["report", "--by=line"], ["report", "--by=function"],
                                  ["report", "--by=thread"], ["compare"], ["annotate"], ["stat"],
                                  ["diff", "awkward.tea"]], ids=" ".join)
def test_awkward_text_stays_text_in_tables(module_teasim, awkward, view):
    for format in ("text", "csv", "json"):
        output = module_teasim(*view, awkward, "--format", format, text=False).stdout.decode()
        assert not re.search("[\0-\10\13-\37\177-\237]", output)
        if format == "json":
            json.loads(output)
        if format == "csv":
            header, *records = csv.reader(io.StringIO(output))
            assert all(len(record) == len(header) for record in records)
            assert not any(cell.startswith("=") for record in records for cell in record)


def test_awkward_text_is_whole_in_json_and_readable_in_text(teasim, awkward):
    row = teasim.json("report", awkward, "--by", "line")["rows"][0]
    assert row["function"] == AWKWARD and row["file"].endswith(f"{AWKWARD}.c")
    assert row["text"].endswith(f"/* café {AWKWARD} */")
    assert f"/* café {SHOWN} */\n" in teasim("annotate", awkward, env={"COLUMNS": "300"}).stdout


def test_awkward_text_stays_text_in_exports(teasim, awkward):
    for format in ("callgrind", "pprof", "folded", "trace"):
        teasim("export", awkward, "--format", format, "-o", format)
    assert SHOWN in "".join(callgrind_annotate(teasim.folder / "callgrind", "--show=Cycles"))
    assert SHOWN in pprof_top(teasim.folder / "pprof")
    picture = ElementTree.fromstring(flamegraph(teasim.folder / "folded").encode())
    assert "img src=x onerror" in "".join(picture.itertext())
    assert "\033" in json.loads((teasim.folder / "trace").read_text())["otherData"]["program"]


def test_awkward_text_stays_text_on_the_page(teasim, browser, awkward):
    teasim("html", awkward, "-o", "page.html")
    open_page(browser, teasim.folder / "page.html")
    assert browser.find_elements(CSS, "img") == []
    assert texts(browser, "#source-name") == [SHOWN]
    assert texts(browser, "#source-lines .chosen td")[-1].endswith(f"/* café {SHOWN} */")


def enlarge(profile, rows):
    """Adds `rows` golden rows, each an instruction of its own, 50 to a function."""
    with contextlib.closing(sqlite3.connect(profile)) as database, database:
        first = {table: database.execute(f"SELECT count(*) FROM {table}").fetchone()[0]
                 for table in ("functions", "instructions", "cells")}
        database.executescript(f"""
            CREATE TEMP TABLE series AS WITH RECURSIVE n(i) AS
                (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < {rows}) SELECT i FROM n;
            INSERT INTO functions SELECT {first["functions"]} + i / 50, 0, 'filler_' || i,
                'filler_' || i, 0x1000000 + 4 * i, 200, NULL FROM series WHERE i % 50 = 0;
            INSERT INTO instructions SELECT {first["instructions"]} + i,
                {first["functions"]} + i / 50, 0x1000000 + 4 * i, 19, 'addi a0, a0, ' || i % 2048,
                0 FROM series;
            UPDATE cells SET id = id + {rows + first["cells"]};
            INSERT INTO cells SELECT i, 0, 0, 0, 0, {first["instructions"]} + i, i % 8 * 64,
                840 * (1 + i % 997), 1, 0, 0, 0, 0 FROM series;
            UPDATE cells SET id = id - {first["cells"]} WHERE id >= {rows};
            UPDATE totals SET cycles = cycles + (SELECT sum(1 + i % 997) FROM series);""")


def test_a_large_profile(teasim, browser, mixed):
    """Run alone with `pytest -s`, it prints what it costs; LARGE_PROFILE_ROWS sets the size."""
    rows = int(os.environ.get("LARGE_PROFILE_ROWS", 100_000))
    profile = shutil.copy(mixed, teasim.folder / "large.tea")
    enlarge(profile, rows)
    for view in (["html"], ["report"], ["report", "--format=json"]):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        output = teasim(*view, profile).stdout
        print(*view, f"{sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before:.2f} CPU s")
    assert len(json.loads(output)["rows"]) == rows + len(teasim.json("report", mixed)["rows"])

    open_page(browser, teasim.folder / "large.html")
    browser.execute_cdp_cmd("Performance.enable", {})
    metrics = browser.execute_cdp_cmd("Performance.getMetrics", {})["metrics"]
    spent = next(each["value"] for each in metrics if each["name"] == "ProcessTime")
    print(f"page {spent:.2f} CPU s")
    assert browser.execute_script("return document.querySelectorAll('*').length") < 20_000
    browser.find_element(CSS, "#functions input").send_keys(f"filler_{rows - 50}")
    assert texts(browser, "#functions td.code a") == [f"filler_{rows - 50}"]
