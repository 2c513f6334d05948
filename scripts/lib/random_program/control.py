"""Snippets that branch, jump and call."""
from . import layout, memory
from .writer import Snippet, Writer

FUNCTIONS = 12


def _condition(out: Writer) -> str:
    """A branch instruction but for its target: biased or even, resolved soon or late."""
    if out.chance(0.4):
        return f"{out.pick('beq bne blt bge bltu bgeu')} {out.x()}, {out.x()},"
    source = out.rng.choice([out.ROUNDS, out.ENTROPY])
    if out.chance(0.4):
        out.emit(f"add {out.TEMP}, {memory.late_zero(out)}, {source}")
        source = out.TEMP
    out.emit(f"andi {out.ADDRESS}, {source}, {out.pick('1 2 3 7')}")
    return f"{out.pick('beqz bnez')} {out.ADDRESS},"


def branch(out: Writer) -> None:
    otherwise, end = out.label(), out.label()
    out.emit(f"{_condition(out)} {otherwise}")
    out.block(out.rng.randint(0, 4))
    if out.chance(0.3):
        out.emit(f"j {end}")
    out.emit(f"{otherwise}:")
    out.block(out.rng.randint(0, 2))
    out.emit(f"{end}:")


def dense_branches(out: Writer) -> None:
    """Several branches in each fetch, so that more than one resolves wrongly at a time."""
    out.emit(f"mv {out.ADDRESS}, {out.stir()}")
    for _ in range(out.rng.choice([3, 8, 40])):
        out.emit(out.rng.choice([f"bltz {out.ADDRESS}, 1f", f"beqz {out.live()}, 1f", "j 1f"]),
                 f"slli {out.ADDRESS}, {out.ADDRESS}, 1", "1:")


def wrong_path(out: Writer) -> None:
    """Code that only a misprediction reaches, which must leave no trace."""
    end = out.label()
    out.emit(f"beqz {memory.late_zero(out)}, {end}")
    for _ in range(out.rng.randint(1, 4)):
        out.fill(2)
        out.emit(out.rng.choice([
            ".2byte 0", "ecall", "fence.i", "ret", "jal body_end", f"jalr {out.x()}", "fsrmi 3",
            f"ld {out.x()}, 0({out.x()})", f"sd {out.x()}, 0({out.x()})", "addi sp, sp, 16",
            f"amoswap.d {out.x()}, {out.x()}, (sp)", f"lr.d {out.x()}, (sp)",
            f".2byte {out.rng.getrandbits(16):#x}"]))
    out.emit(f"{end}:")


def loop(out: Writer) -> None:
    if out.in_loop:
        return
    top = out.label()
    if out.chance(0.5):
        out.emit(f"li {out.COUNT}, {out.rng.randint(1, 12)}")
    else:
        out.emit(f"andi {out.COUNT}, {out.stir()}, 7")
    out.emit(f"{top}:")
    out.in_loop = True
    out.block(out.rng.randint(0, 4))
    out.in_loop = False
    out.emit(f"addi {out.COUNT}, {out.COUNT}, -1", f"bgez {out.COUNT}, {top}")


def switch(out: Writer) -> None:
    table, end, cases = out.label(), out.label(), [out.label() for _ in range(4)]
    out.emit(f"andi {out.TEMP}, {out.rng.choice([out.stir(), out.live(), out.ROUNDS])}, 12",
             f"lla {out.ADDRESS}, {table}", f"add {out.ADDRESS}, {out.ADDRESS}, {out.TEMP}",
             f"jalr {out.x()}, {out.pick('0 0 1')}({out.ADDRESS})",
             ".option push", ".option norvc", f"{table}:", *(f"j {case}" for case in cases),
             ".option pop")
    for case in cases:
        out.emit(f"{case}:")
        out.fill(2)
        out.emit(f"j {end}")
    out.emit(f"{end}:")


def call(out: Writer) -> None:
    out.emit(f"{out.pick('jal call')} function{out.rng.randrange(FUNCTIONS)}")


def recurse(out: Writer) -> None:
    """Deeper, at times, than the return stack."""
    out.emit(f"andi {out.ADDRESS}, {out.stir()}, {out.pick('3 3 63')}", "jal t0, recursion")


def write_functions(out: Writer) -> None:
    """Each starts just before a page's end, so that fetches miss and instructions straddle it."""
    out.emit("recursion:", f"mv a7, {out.ADDRESS}", "1:", "beqz a7, 2f", "addi a7, a7, -1",
             "jal 1b", f"2: addi {out.ADDRESS}, {out.ADDRESS}, -1", f"bltz {out.ADDRESS}, 3f",
             "ret", "3: jr t0")
    for number in range(FUNCTIONS):
        out.emit(f".balign {layout.PAGE}", f".skip {layout.PAGE - 2 * out.rng.randint(1, 12)}",
                 f"function{number}:")
        out.fill(8)
        if number + 1 < FUNCTIONS and out.chance(0.3):
            out.emit(f"j function{number + 1}")
        out.emit("ret")


SNIPPETS: dict[Snippet, float] = {
    branch: 6, dense_branches: 0.3, wrong_path: 1, loop: 1, switch: 0.7, call: 1.5, recurse: 0.15}
