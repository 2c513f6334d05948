"""teasim ilp, against counts made by hand and against a model that keeps every instruction."""
import collections
import csv
import json
import os
import random
import signal
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest

from harness import need, run, workload

EXIT = "li a0, 0\n li a7, 93\n ecall\n"


@pytest.fixture
def assemble(guest_text):
    """A program that calls `kernel` once, with 8 KiB at s0, which starts on a page."""
    def build(kernel, start="call kernel", name="kernel.S"):
        return guest_text(f"""
            .globl _start
            .type _start, @function
            _start: lla s0, data\n {start}\n {EXIT}
            .size _start, . - _start
            .type kernel, @function
            kernel: {kernel}\n ret
            .size kernel, . - kernel
            .bss\n .balign 4096\n data: .zero 8192
            """, "-nostdlib", "-Wl,--no-relax", name=name)
    return build


@pytest.fixture
def ilp(teasim, tmp_path):
    def measure(*arguments, **options):
        teasim("ilp", "--format", "json", "-o", "ilp.json", *arguments, **options)
        return json.loads((tmp_path / "ilp.json").read_text())
    return measure


def by_function(report):
    return {row["function"]: row for row in report["rows"]}


LOOP = "li t0, 1000\n 1: add t1, t1, t0\n addi t0, t0, -1\n bnez t0, 1b"


def test_a_whole_program_counted_by_hand(ilp, assemble):
    report = ilp(assemble(LOOP))
    # lla and call are two instructions each. The chain is li, 1,000 addi and the last bnez.
    assert (report["instructions"], report["cycles"]) == (4 + 1 + 3000 + 1 + 3, 1002)
    assert report["ilp"] == pytest.approx(3009 / 1002)
    assert report["complete"]
    assert [(row["text"].split()[0], row["count"]) for row in report["critical_path"]] == [
        ("addi", 1000), ("li", 1), ("bnez", 1)]
    assert report["critical_path"][0]["file"].endswith("kernel.S")
    functions = by_function(report)
    assert (functions["kernel"]["instructions"], functions["kernel"]["cycles"]) == (3002, 1002)
    assert (functions["_start"]["instructions"], functions["_start"]["cycles"]) == (7, 2 + 2)

    bins = report["histogram"]
    assert sum(row["instructions"] for row in bins) == 3009
    assert sum(row["cycles"] for row in bins) == 1002
    assert bins[5]["per_cycle"] == {"integer": 2, "multiply": 0, "float": 0, "load": 0, "store": 0,
                                    "branch": 1, "system": 0}


CHAIN = "addi t0, t0, 1\n" * 4


@pytest.mark.parametrize("kernel, options, cycles", [
    (CHAIN + "li t0, 0\n" + CHAIN, [], 5),  # writing a register again waits for nothing
    (CHAIN + "add zero, t0, t0\n add t1, zero, zero\n addi t1, t1, 1", [], 5),
    (CHAIN + "sb t0, 7(s0)\n ld t1, 0(s0)", [], 6),
    (CHAIN + "sb t0, 8(s0)\n ld t1, 0(s0)", [], 5),
    (CHAIN + "sd t0, 0(s0)\n sw zero, 0(s0)\n lw t1, 0(s0)\n addi t1, t1, 1", [], 5),
    (CHAIN + "sd t0, 0(s0)\n sb zero, 64(s0)\n lb t1, 7(s0)", [], 6),
    ("li t2, 4093\n add t2, t2, s0\n" + CHAIN + "sd t0, 0(t2)\n lb t1, 7(t2)", [], 6),
    (CHAIN + "amoadd.d t1, t0, (s0)\n amoadd.d t2, zero, (s0)\n ld t3, 0(s0)", [], 7),
    (CHAIN + "fcvt.d.l ft2, t0\n fmadd.d ft3, ft0, ft1, ft2\n feq.d t1, ft3, ft3", [], 7),
    (CHAIN + "beqz t0, 1f\n 1: li t1, 1\n addi t1, t1, 1", [], 5),  # branches are predicted
    ("li t0, 1\n" * 11, ["--window", 4], 3),
    (CHAIN + "li t1, 1\n" * 3, ["--window", 1], 8),
    ("mul t0, t0, t0\n fcvt.d.l ft0, t0\n fadd.d ft0, ft0, ft0", ["--latency", "core"], 3 + 4 + 4),
])
def test_only_true_dependences_cost_cycles(ilp, assemble, kernel, options, cycles):
    assert ilp("--roi", "kernel", *options, assemble(kernel))["cycles"] == cycles


def random_body(generator):
    """Instructions as (text, the places read, the places written)."""
    for _ in range(40):
        a, b, c = (f"a{generator.randrange(6)}" for _ in range(3))
        size, offset = generator.randrange(4), generator.randrange(24)
        span = list(range(offset, offset + 2 ** size))
        yield generator.choice([(f"add {a}, {b}, {c}", [b, c], [a]),
                                (f"l{'bhwd'[size]} {a}, {offset}(s0)", span, [a]),
                                (f"s{'bhwd'[size]} {a}, {offset}(s0)", [a], span)])
    yield "addi t0, t0, -1", ["t0"], ["t0"]
    yield "bnez t0, kernel", ["t0"], []


def model_cycles(trace, window):
    ready = collections.defaultdict(int)
    all_done = [0]
    for _, reads, writes in trace:
        start = max([ready[place] for place in reads], default=0)
        if window and len(all_done) > window:
            start = max(start, all_done[-window])
        ready.update(dict.fromkeys(writes, start + 1))
        all_done.append(max(all_done[-1], start + 1))
    return all_done[-1]


@pytest.mark.parametrize("seed, window", [(1, None), (2, None), (3, 7), (4, 64)])
def test_long_random_loops_match_a_plain_model(ilp, assemble, seed, window):
    body, rounds = list(random_body(random.Random(seed))), 5000
    program = assemble("\n".join(text for text, _, _ in body), f"li t0, {rounds}\n call kernel")
    report = ilp("--roi", "kernel", *(["--window", window] if window else []), program)
    expected = model_cycles(body * rounds + [("ret", [], [])], window)
    assert report["instructions"] == len(body) * rounds + 1
    assert report["cycles"] == report["rows"][0]["cycles"] == expected
    assert sum(row["cycles"] for row in report["critical_path"]) == expected


def test_the_critical_path_survives_a_long_run(ilp, assemble):
    report = ilp(assemble("""li t0, 100000
        1: sd t1, 0(s0)\n ld t1, 0(s0)\n xor t2, t2, t1\n addi t0, t0, -1\n bnez t0, 1b
        li t0, 70000
        2: mul t1, t1, t1\n addi t0, t0, -1\n bnez t0, 2b"""))
    counts = {row["text"].split()[0]: row["count"] for row in report["critical_path"]}
    assert counts == {"auipc": 1, "addi": 1, "sd": 100000, "ld": 100000, "mul": 70000}


def test_the_critical_path_is_exact_where_chains_fork(ilp, assemble):
    """Each round stores its value, which stays live for 1,024 rounds; one in four multiplies."""
    report = ilp(assemble("""li t0, 100000
        1: andi t2, t0, 3\n bnez t2, 2f\n mul t1, t1, t1
        2: xor t1, t1, t1\n sub t1, t1, s0\n andi t2, t0, 1023\n slli t2, t2, 3\n add t2, t2, s0
        sd t1, 0(t2)\n addi t0, t0, -1\n bnez t0, 1b"""))
    counts = {row["text"].split()[0]: row["count"] for row in report["critical_path"]}
    assert counts == {"mul": 25000, "xor": 100000, "sub": 100000, "sd": 1}


def test_ideal_cycles_per_element_of_the_accurate_kernels(ilp):
    short, long = (by_function(ilp(workload("accurate"), n)) for n in (1000, 3000))
    expected = {"sum": 1, "sum2": 1, "double_double_sum": 7, "horner": 2, "compensated_horner": 2}
    assert {name: (long[name]["cycles"] - short[name]["cycles"]) / 2000
            for name in expected} == expected
    region = ilp("--roi", "double_double_sum", workload("accurate"), 1000)
    assert region["cycles"] == short["double_double_sum"]["cycles"]


def test_calls_of_a_region_are_timed_in_turn_with_their_callees(ilp, guest_text):
    program = guest_text("""
        #include <setjmp.h>
        jmp_buf out;
        __attribute__((noipa)) long leaf(long x) { return x + 1; }
        __attribute__((noipa)) long walk(long depth, int leave) {
            if (depth == 0 && leave) longjmp(out, 1);
            return depth ? leaf(walk(depth - 1, leave)) ^ depth : 0;
        }
        __attribute__((noipa)) void after(void) {}
        int main(void) {
            walk(3, 0);
            if (!setjmp(out)) walk(3, 1);
            after();
            walk(2, 0);
        }""", static=False)
    report = ilp("--roi", "walk", program)
    functions = by_function(report)
    assert report["calls"] == 3
    assert functions["leaf"]["instructions"] == 2 * (3 + 2)
    assert "after" not in functions and "main" not in functions


def test_what_a_system_call_writes_is_there_from_the_start(ilp, assemble):
    read = "li a0, 0\n mv a1, s0\n li a2, 1\n li a7, 63\n ecall\n"
    program = assemble(CHAIN * 2 + "sb t0, 0(s0)\n" + read + "lb t1, 0(s0)")
    assert ilp("--roi", "kernel", program, stdin="x")["cycles"] == 9
    assert ilp("--roi", "kernel", program, stdin="")["cycles"] == 10


def test_threads_have_their_own_registers(ilp, guest_text):
    program = guest_text("""
        #include <pthread.h>
        __attribute__((noipa)) void *count(void *from) {
            for (long i = 0; i < 300000; i++) __asm__ volatile("");
            return from;
        }
        int main(void) {
            pthread_t other;
            pthread_create(&other, 0, count, 0);
            count(0);
            return pthread_join(other, 0);
        }""", "-pthread")
    report = ilp(program)
    assert by_function(report)["count"]["instructions"] > 1200000
    assert 300000 < report["cycles"] < 302000


def test_skip_and_limit_are_exact(ilp, assemble):
    report = ilp("--skip", 5, "--max-instructions", 30, assemble(LOOP))
    assert (report["instructions"], report["cycles"], report["complete"]) == (30, 11, False)


def test_a_profile_gives_the_achieved_ipc(ilp, teasim, assemble):
    program = assemble(LOOP)
    profile = teasim.profile(program)
    measured = by_function(teasim.json("report", profile, "--by", "function"))["kernel"]
    kernel = by_function(ilp("--profile", profile, program))["kernel"]
    assert kernel["ipc"] == pytest.approx(3002 / measured["cycles"])
    assert "not a profile of this build" in teasim(
        "ilp", "--profile", profile, assemble(CHAIN), status=125).stderr


@pytest.mark.parametrize("instruction", [
    "mul t1, t1, t1", "divu t1, t1, t2", "ld s0, 0(s0)", "fadd.d ft0, ft0, ft0",
    "fdiv.s ft1, ft1, ft2", "fdiv.d ft3, ft3, ft4"])
def test_core_latencies_are_the_rtl_s(ilp, teasim, assemble, instruction):
    start = """sd s0, 0(s0)\n li t2, 1\n li t1, 0xffffffff\n li t3, 0xffff0000
               fcvt.d.l ft3, t1\n fcvt.d.l ft4, t3\n fdiv.d ft4, ft4, ft3
               fcvt.s.d ft1, ft3\n fcvt.s.d ft2, ft4
               li t0, 2000\n call kernel"""
    program = assemble(f"{instruction}\n addi t0, t0, -1\n bnez t0, kernel", start)
    real = by_function(teasim.json("report", teasim.profile(program), "--by", "function"))
    ideal = ilp("--latency", "core", "--roi", "kernel", program)
    assert ideal["cycles"] / 2000 == pytest.approx(real["kernel"]["cycles"] / 2000, abs=0.4)


def test_graphviz_reads_the_graph(teasim, assemble, tmp_path):
    name = 'a\\b &amp; <c>.S'
    program = assemble("li t0, 1\n sd t0, 0(s0)\n ld t1, 0(s0)\n add t1, t1, t0", name=name)
    teasim("ilp", "--roi", "kernel", "--graph", "flow.dot", "--graph-size", 4, program)
    graph = json.loads(run(need("dot"), "-Tjson0", tmp_path / "flow.dot").stdout)
    names = {node["_gvid"]: node["name"] for node in graph["objects"]}
    assert {(names[edge["tail"]], names[edge["head"]], edge["style"], "penwidth" in edge)
            for edge in graph["edges"] if edge["style"] != "invis"} == {
        ("i0", "i1", "solid", True), ("i1", "i2", "dashed", True),
        ("i2", "i3", "solid", True), ("i0", "i3", "solid", False)}
    picture = ElementTree.fromstring(run("dot", "-Tsvg", tmp_path / "flow.dot").stdout)
    assert any(text.startswith(name) for text in picture.itertext())


def test_text_goes_to_stderr_and_csv_has_one_table(teasim):
    result = teasim("ilp", workload("accurate"), 5000)
    assert result.stdout.startswith("ok: ") and result.stdout.count("\n") == 1
    assert "ideal cycles, ILP" in result.stderr and "accurate.c:" in result.stderr
    table = teasim("ilp", "--format", "csv", "--table", "path", "--top", 3, workload("accurate"))
    rows = list(csv.DictReader(table.stderr.splitlines()))
    assert [row["function"] for row in rows] == ["double_double_sum"] * 3


@pytest.mark.parametrize("options, complaint", [
    (["--roi", "kernal"], "kernel"),
    (["-o", "no/such/folder"], "cannot write"),
    (["-o", "same", "--graph", "./same"], "different files"),
    (["--profile", "absent.tea"], "absent.tea"),
    (["--window", "0"], "--window"),
])
def test_bad_options_are_refused(teasim, assemble, options, complaint):
    assert complaint in teasim("ilp", *options, assemble(CHAIN), status=125).stderr


def test_the_program_is_never_overwritten(teasim, assemble):
    program = assemble(CHAIN)
    assert "overwrite the program" in teasim("ilp", "-o", program, program, status=125).stderr


def test_a_crash_still_gives_a_report(ilp, assemble):
    report = ilp(assemble(CHAIN + "ld t0, 0(zero)"), status=128 + signal.SIGSEGV)
    assert (report["instructions"], report["complete"]) == (8, False)


def peak_kib(teasim, *arguments):
    child = subprocess.Popen([teasim.path, "ilp", "-q", *arguments],
                             env={"ASAN_OPTIONS": "quarantine_size_mb=0"})
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return usage.ru_maxrss


def test_memory_does_not_grow_with_the_run(teasim, assemble):
    program = assemble("1: sd t1, 0(s0)\n ld t1, 0(s0)\n addi t1, t1, 1\n j 1b")
    short, long = (peak_kib(teasim, f"--max-instructions={n}", program) for n in (10 ** 6, 10 ** 7))
    assert long - short < 4096


def test_memory_for_a_word_does_not_grow_with_the_chain_to_it(teasim, assemble):
    words = 2 ** 17

    def fill(additions):
        return assemble(f"li t0, {words}\n mv t2, sp\n 1: " + "addi t1, t1, 1\n" * additions +
                        "addi t2, t2, -8\n sd t1, 0(t2)\n addi t0, t0, -1\n bnez t0, 1b")

    assert peak_kib(teasim, fill(30)) - peak_kib(teasim, fill(3)) < words * 32 / 1024
