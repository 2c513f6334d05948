"""Each remedy of the diagnosis, on a program before and after it."""
import re

import pytest

from harness import FREE_KERNEL, ROOT, compile_guest, compile_rva23, compile_text, workload

SMALL_CACHES = ["--set=l2.size=0", "--set=llc.size=256KiB"]
LEAST_GAIN = 0.15


def case(source, name, *options, before=(), after=(), roi=True):
    """`before` and `after` are flags for the compiler."""
    def commands():
        return [[*options, *(["--roi=work"] if roi else []),
                 compile_guest(f"remedies/{source}.c", *flags), name, side]
                for side, flags in (("before", before), ("after", after))]
    return name, commands


def vector_case(name):
    return name, lambda: [["--roi=work", compile_rva23("remedies/vectors.c"), name, side]
                          for side in ("before", "after")]


def empty(**options):
    return compile_text("int main(void) { return 0; }", **options)


def crowded():
    alone = ["--cores=2", *SMALL_CACHES, "--set=dram.bandwidth=2GB/s", "--roi=work",
             compile_guest("remedies/memory.c"), "shrink", "before"]
    return [f"--with={workload('hog')}", *alone], alone


CASES = dict([
    *(case("memory", name) for name in (
        "order-nodes", "swap-loops", "same-width", "align", "reuse-memory", "pool", "buffer")),
    *(case("memory", name, *SMALL_CACHES) for name in ("blocks", "shrink")),
    *(case("code", name) for name in (
        "less-code", "group-code", "inline", "branchless", "fixed-trips", "sort-by-kind",
        "constant-divisor", "reciprocal", "accumulators", "local-variable", "interleave",
        "call-less")),
    *(vector_case(name) for name in (
        "fill-vectors", "unit-stride", "table-in-register", "small-shuffles", "smaller-groups",
        "narrow-elements")),
    case("code", "optimize", before=["-O0"]),
    case("code", "fast-math", after=["-ffast-math"]),
    *(case("threads", name) for name in ("private-sums", "weaker-order")),
    case("threads", "balance", "--cores=2", roi=False),
    ("link-static", lambda: ([empty(static=False)], [empty()])),
    ("roi-main", lambda: ([empty()], ["--roi=main", empty()])),
    ("pad", lambda: [["--cores=2", *FREE_KERNEL, workload(name), 15000]
                     for name in ("false-sharing", "false-sharing-padded")]),
    ("run-apart", crowded),
])


def test_every_remedy_has_a_case_and_a_line_in_the_manual():
    table = (ROOT / "tea/diagnosis/remedies.def").read_text()
    names = set(re.findall(r'^REMEDY\(\w+, "(.*?)"', table, re.MULTILINE))
    assert names == set(CASES)
    manual = (ROOT / "docs/diagnosis.md").read_text()
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("remedy", CASES)
def test_it_is_advised_and_it_helps(teasim, remedy):
    outputs, reports = [], []
    for command in CASES[remedy]():
        outputs.append(teasim("run", "-q", "-o", "run.tea", *command).stdout)
        reports.append(teasim.json("report", "run.tea"))
    before, after = reports
    assert remedy in [each["remedy"] for each in before["diagnosis"][:2]], before["diagnosis"]
    assert all(re.search(r"\d", each["measured"]) for each in before["diagnosis"])
    assert outputs[0] == outputs[1]
    assert after["elapsed_cycles"] < (1 - LEAST_GAIN) * before["elapsed_cycles"]


def test_a_chain_that_cannot_be_regrouped_gets_no_accumulators(teasim):
    horner = compile_text("""
        volatile double factor = 0.5;
        int main(void) {
            double x = 1, a = factor;
            for (int i = 0; i < 5000; i++) x = x * a + a;
            return x > 100;
        }""")
    finding = teasim.json("report", teasim.profile("--roi=main", horner))["diagnosis"][0]
    assert (finding["rule"], finding["remedy"]) == ("latency", "interleave")
    assert "(fmadd.d)" in finding["measured"]


def test_the_store_that_holds_the_queue_is_blamed(teasim):
    program = compile_text("""
        static volatile long hot[32], big[1 << 18];
        __attribute__((noipa)) void scatter(void) {
            for (unsigned i = 0; i < 500; i++) {
                big[i * i * 40503 % (1 << 18)] = i;
                for (int k = 0; k < 32; k++) hot[k] = i;
            }
        }
        int main(void) { scatter(); }""")
    profile = teasim.profile(*FREE_KERNEL, "--roi=scatter", "--what-if=2", program)
    finding = teasim.json("report", profile)["diagnosis"][0]
    assert (finding["rule"], finding["evidence"][:4]) == ("store-queue", "big[")
    assert "the global big" in finding["measured"]
    assert finding["gain"] > 0.2 and "shorter" in finding["gain_text"]
    assert "Gain: Without these misses" in teasim("report", profile).stdout
