"""What the tests of the views share: a profile, the exports' readers and a browser."""
import contextlib
import json
import os
import re
import shutil

import harness


def line_of(source, marker):
    """The number of the line of a guest's source that holds `marker`."""
    lines = (harness.GUESTS / source).read_text().splitlines()
    return next(number for number, text in enumerate(lines, 1) if marker in text)


def by_function(report):
    return {row["function"]: row for row in report["rows"]}


def whole(text):
    return int(text.replace(",", ""))


def callgrind_annotate(path, *options):
    """Each line's first event, by the name that follows it."""
    result = harness.run(harness.need("callgrind_annotate"), "--auto=no", "--threshold=100",
                         "--show-percs=no", *options, path, cwd=path.parent)
    assert result.stderr == ""
    lines = re.findall(r"^ *([\d,]+) +(\S.*)$", result.stdout, re.MULTILINE)
    return {name: whole(count) for count, name in lines}


def pprof_top(path, *options):
    """Each function's flat and cumulative values."""
    result = harness.run(harness.need("go"), "tool", "pprof", "-top", "-nodefraction=0",
                         "-nodecount=0", *options, path)
    assert result.stderr == ""
    lines = re.findall(r"^ *(\d+) +\S+% +\S+% +(\d+) +\S+% +(.*)$", result.stdout, re.MULTILINE)
    return {name: (int(flat), int(total)) for flat, total, name in lines}


def flamegraph(path):
    """The SVG that flamegraph.pl draws. Debian ships it with Devel::NYTProf."""
    script = shutil.which("flamegraph.pl", path="/usr/bin:/usr/share/perl5/Devel/NYTProf")
    result = harness.run(harness.need("perl"), script or harness.need("flamegraph.pl"), path)
    assert result.stderr == ""
    return result.stdout


@contextlib.contextmanager
def chromium(folder):
    """A headless browser that keeps its console and network logs."""
    try:
        from selenium import webdriver
        from selenium.webdriver.chrome.service import Service
    except ImportError:
        harness.missing("selenium")
    options = webdriver.ChromeOptions()
    options.binary_location = harness.need("chromium")
    for flag in ("headless", "disable-gpu", "disable-quic", "no-first-run", "disable-sync",
                 "disable-background-networking", "disable-component-update",
                 f"user-data-dir={folder}", *(["no-sandbox"] if os.geteuid() == 0 else [])):
        options.add_argument(f"--{flag}")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    browser = webdriver.Chrome(service=Service(harness.need("chromedriver")), options=options)
    try:
        yield browser
    finally:
        browser.quit()


def open_page(browser, path, width=1280, scheme="light"):
    """Loads a page, and checks that it asks for nothing else and logs nothing."""
    browser.get("about:blank")
    screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia",
                            {"features": [{"name": "prefers-color-scheme", "value": scheme}]})
    browser.get_log("performance")
    browser.get(path.as_uri())
    events = [json.loads(entry["message"])["message"] for entry in browser.get_log("performance")]
    requests = {event["params"]["request"]["url"] for event in events
                if event["method"] == "Network.requestWillBeSent"}
    assert {url for url in requests if not url.startswith("data:")} == {path.as_uri()}
    assert browser.get_log("browser") == []


def texts(browser, selector):
    return browser.execute_script(
        "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
        selector)
