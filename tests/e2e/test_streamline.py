"""The build's edits to Verilator's output change nothing that a model computes."""
import random
import sys

import pytest

import tables
from harness import BUILD, ROOT, compile_rva23, need, run, workload

sys.path.insert(0, str(ROOT / "sim" / "core" / "models"))
from streamline import __main__ as streamline, parts  # noqa: E402

SLICE = ["--skip=1M", "--max-instructions=50k"]
EVERY_CURE = [f"--cure={event}" for event in
              ("ST-L1", "ST-TLB", "DR-L1", "DR-TLB", "FL-MB", "FL-MO", "latency")]


def test_every_preset_is_edited():
    if " 5.006 " not in run(need("verilator"), "--version").stdout:
        pytest.skip("only Verilator 5.006's output is edited")
    for preset in (ROOT / "rtl" / "pkg" / "presets").iterdir():
        generated = BUILD / "sim" / "core" / "models" / f"model_{preset.name}" / "generated"
        assert any("part_2(" in path.read_text() for path in generated.glob("*root*_0.cpp"))


def assert_same_profile(teasim, core, *arguments):
    """Only a plain preset's cycle is edited."""
    unedited = "default+trace" if core == "default" else f"{core}+assert"
    first, second = (tables.contents(teasim.profile("--period=1", f"--core={each}", *arguments),
                                     but=["settings", "run"]) for each in (core, unedited))
    assert first == second


@pytest.mark.parametrize("core", ["default", "paper", "tiny"])
@pytest.mark.parametrize("name", ["bigcode", "cipher", "hashjoin", "interpreter", "md"])
def test_a_warmed_slice_gives_the_same_profile(teasim, core, name):
    assert_same_profile(teasim, core, *SLICE, workload(name))


@pytest.mark.parametrize("core", ["default", "tiny"])
def test_vectors_give_the_same_profile(teasim, core):
    assert_same_profile(teasim, core, compile_rva23("core/vector_memory.c"), "events")


def test_cures_give_the_same_profile(teasim):
    """They write the core's wires between two edges."""
    assert_same_profile(teasim, "default", *SLICE, *EVERY_CURE, workload("lz"))


REGISTERS = [f"vlSelf->top__DOT__r{i}" for i in range(5)]
ARRAY = "vlSelf->top__DOT__rows"
WIRES = [f"vlSelf->top__DOT__w{i}" for i in range(12)]
PRELUDE = """#include <array>
#include <cstdio>
#include <cstring>
#define VL_INLINE_OPT
#define VL_ATTR_COLD
#define VL_IN(name) IData name
#define VL_OUT(name) IData name
using IData = unsigned;
template <typename T, int N> using VlUnpacked = std::array<T, N>;
template <typename Model>
void drive(void settle(Model *), void cycle(Model *), void poke(Model *)) {
    Model model;
    std::memset(&model, 0x5b, sizeof model);
    settle(&model);
    for (unsigned time = 0; time < 60; time++) {
        model.in_i = time * 2654435761U >> 20;
        if (time % 7 == 3) poke(&model);
        cycle(&model);
        printf("%x ", model.out_o);
    }
    printf("%x %x ", model.top__DOT__r0, model.top__DOT__r1);
    for (unsigned row : model.top__DOT__rows) printf("%x ", row);
    puts("");
}
"""


class Design:
    """Random logic in Verilator's form: registers are clocked, and then wires settle."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.clocking = [line for _ in range(8) for line in self.register_write()]
        self.settling = [line for number in range(len(WIRES)) for line in self.wire(number)]
        self.settling.append(f"vlSelf->out_o = {self.value(WIRES[:5] + REGISTERS)};")

    def value(self, sources):
        a, b = self.random.choices([*sources, f"{ARRAY}[{self.random.randrange(4)}U]",
                                    f"{ARRAY}[(3U & {self.random.choice(sources)})]"], k=2)
        return f"(({a} {self.random.choice('+^-')} ({b} >> 1U)) + {self.random.randrange(99)}U)"

    def guarded(self, sources, then, otherwise):
        a, b = self.random.choices(sources[:2] + sources[-1:], k=2)
        condition = self.random.choice([f"(1U & {a})", f"(({a} >> 1U) & (0U != (3U & {b})))"])
        second_arm = ["} else {", *otherwise] if self.random.random() < 0.3 else []
        return [f"if ({condition}) {{", *then, *second_arm, "}"]

    def register_write(self):
        sources = [*REGISTERS, "vlSelf->in_i", *self.random.sample(WIRES, 3)]
        target = self.random.choice([*REGISTERS, f"{ARRAY}[(3U & {self.random.choice(sources)})]"])
        clear = [f"{ARRAY}[{row}U] = 0U;" for row in range(4)]
        first, second = ([f"{target} = {self.value(sources)};"] for _ in range(2))
        return self.guarded(sources, first, self.random.choice([clear, second]))

    def wire(self, number):
        sources = [*REGISTERS, *self.random.sample(WIRES[:number], min(number, 2))]
        call = [f"__Vfunc_f__{number // 2}__x = {self.value(sources)};",
                f"{WIRES[number]} = (3U * __Vfunc_f__{number // 2}__x);"]
        if self.random.random() < 0.4:
            return call
        other = [call[0], f"{WIRES[number]} = __Vfunc_f__{number // 2}__x;"]
        return [f"{WIRES[number]} = 0U;", *self.guarded(sources, call, other)]

    def write(self, folder):
        def function(head, body):
            start = [f"IData __Vfunc_f__{number}__x;" for number in range(len(WIRES))]
            lines = "".join(f"    {line}\n" for line in [*start, "// Body", *body])
            return f"{head}(V___024root* vlSelf) {{\n{lines}}}\n"

        folder.mkdir()
        members = [f"    IData {name.removeprefix('vlSelf->')};\n" for name in REGISTERS + WIRES]
        (folder / "V___024root.h").write_text(
            f"struct V___024root {{\n    VL_IN(in_i);\n    VL_OUT(out_o);\n{''.join(members)}"
            "    VlUnpacked<IData, 4> top__DOT__rows;\n};\n")
        (folder / "V__Slow.cpp").write_text(
            function("VL_ATTR_COLD void V___024root___stl_sequent", self.settling))
        poke = f"{self.random.choice(REGISTERS + WIRES)} = {self.value(WIRES)};"
        (folder / "V.cpp").write_text(function("void poke", [poke]) + function(
            "VL_INLINE_OPT void V___024root___nba_sequent__TOP__0", self.clocking + self.settling))


def outputs_of(folders, program):
    source = PRELUDE + "".join(
        f'namespace {folder.name} {{\n#include "{folder}/V___024root.h"\n'
        f'#include "{folder}/V__Slow.cpp"\n#include "{folder}/V.cpp"\n'
        "void go() {drive(V___024root___stl_sequent, V___024root___nba_sequent__TOP__0, poke);}}\n"
        for folder in folders)
    calls = "".join(f"{folder.name}::go();" for folder in folders)
    run(need("c++"), "-xc++", "-", "-o", program, stdin=f"{source}int main() {{ {calls} }}")
    return run(program).stdout.splitlines()


def test_random_logic_computes_the_same(tmp_path, monkeypatch):
    monkeypatch.setattr(parts, "PART_STATEMENTS", 25)
    monkeypatch.setattr(parts, "ARM_STATEMENTS", 2)
    folders = [tmp_path / f"design{seed}" for seed in range(200)]
    for seed, folder in enumerate(folders):
        Design(seed).write(folder)
    expected = outputs_of(folders, tmp_path / "unedited")
    for folder in folders:
        streamline.main(folder, is_whole=True)
        assert "part_2(" in (folder / "V.cpp").read_text()
    assert outputs_of(folders, tmp_path / "edited") == expected


@pytest.mark.parametrize("statement", [
    'VL_WRITEF("pc  // taken");', "vlSelf->top__DOT__r0 = VL_RANDOM_I();",
    "vlSelf->top__DOT__seen.at(1U) = 1U;", "vlSymsp->TOP__bus.data = 1U;"])
def test_a_cycle_that_does_more_than_compute_is_left_alone(tmp_path, capsys, statement):
    design = Design(0)
    design.clocking.append(statement)
    design.write(tmp_path / "design")
    unedited = (tmp_path / "design" / "V.cpp").read_text()
    streamline.main(tmp_path / "design", is_whole=True)
    assert (tmp_path / "design" / "V.cpp").read_text() == unedited
    assert "will be slower" in capsys.readouterr().out
