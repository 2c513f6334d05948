"""The FPU, multiplier, dividers and their decoders alone, against qemu and GNU objdump."""
import itertools
import re
import struct

import pytest

from harness import BUILD, GUESTS, need, run

BENCH = BUILD / "tests" / "arithmetic" / "arithmetic_bench"
C_NOP = 0x0001

# The specification's expansion of each compressed instruction, over objdump's operands.
EXPANSIONS = {
    **{f"c.{name}": name + " {0},{1}" for name in ("lw", "ld", "fld", "sw", "sd", "fsd", "lui")},
    **{f"c.{name}sp": name + " {0},{1}" for name in ("lw", "ld", "fld", "sw", "sd", "fsd")},
    **{f"c.{name}": name + " {0},{0},{1}" for name in (
        "addi", "addiw", "slli", "srli", "srai", "andi", "add", "sub", "xor", "or", "and", "addw",
        "subw")},
    **{f"c.{name}64": name + " {0},{0},0x0" for name in ("slli", "srli", "srai")},
    "c.addi4spn": "addi {0},{1},{2}",
    "c.addi16sp": "addi {0},{0},{1}",
    "c.li": "addi {0},zero,{1}",
    "c.mv": "add {0},zero,{1}",
    "c.j": "jal zero,{0}",
    "c.jr": "jalr zero,0({0})",
    "c.jalr": "jalr ra,0({0})",
    "c.beqz": "beq {0},zero,{1}",
    "c.bnez": "bne {0},zero,{1}",
    "c.ebreak": "ebreak ",
}
RESERVED_BUT_DISASSEMBLED = {0x6101}  # c.addi16sp with no immediate


@pytest.fixture(scope="module")
def cases(guest):
    return guest("arithmetic/cases.c", GUESTS / "arithmetic/operands.c")


def pack(words):
    return struct.pack(f"<{len(words)}I", *words)


def decode(words):
    """(rvc_expand, fp_decode) of each word."""
    answers = run(BENCH, "decode", stdin=pack(words), text=False).stdout
    return list(struct.iter_unpack("<II", answers))


def disassemble(words, folder):
    """(mnemonic, operands) at each word's address."""
    (folder / "code").write_bytes(pack(words))
    listing = run(need("riscv64-linux-gnu-objdump"), "-Dz", "-b", "binary", "-m", "riscv:rv64",
                  "-M", "no-aliases", folder / "code").stdout
    lines = re.findall(r"^ *[0-9a-f]*[048c]:\t[0-9a-f]+ +\t(\S+)\t?(\S*)", listing, re.MULTILINE)
    assert len(lines) == len(words)
    return lines


@pytest.mark.parametrize("kind, count, latency", [("float", 600000, 16), ("integer", 100000, 24)])
def test_units_agree_with_qemu(qemu, cases, kind, count, latency):
    answers = qemu(cases, kind, 1, count, text=False).stdout
    report = run(BENCH, "replay", stdin=answers).stdout
    assert report == f"{count} cases agree\nlongest latency {latency}\n"


def test_bench_notices_a_wrong_answer(qemu, cases):
    answers = bytearray(qemu(cases, "float", 1, 1, text=False).stdout)
    answers[24] ^= 1
    assert "wrong result" in run(BENCH, "replay", stdin=bytes(answers), status=1).stdout


def test_every_parcel_expands_as_objdump_reads_it(tmp_path):
    parcels = [parcel for parcel in range(1 << 16) if parcel & 3 != 3]
    expanded = [word for word, _ in decode(parcels)]
    short = disassemble([C_NOP << 16 | parcel for parcel in parcels], tmp_path)
    full = disassemble(expanded, tmp_path)
    for parcel, word, (name, operands), text in zip(parcels, expanded, short, full):
        if name in (".2byte", ".insn", "c.unimp") or parcel in RESERVED_BUT_DISASSEMBLED:
            assert word == 0, hex(parcel)
        else:
            assert " ".join(text) == EXPANSIONS[name].format(*operands.split(",")), hex(parcel)


def test_a_full_length_parcel_does_not_expand():
    assert {word for word, _ in decode(range(3, 1 << 16, 4))} == {0}


def expected_decoding(name, operands, rm):
    """fp_decoded_t's fields, from the disassembly."""
    registers = [word for word in operands.split(",") if re.search(r"\d$|zero", word)]
    rounds = not re.match(r"fsgnj|fmin|fmax|feq|flt|fle|fmv|fclass", name)
    return [True, rounds and rm == 7, registers[1][0] != "f", len(registers) > 2,
            len(registers) > 3, registers[0][0] != "f", name[:-2] in ("fdiv", "fsqrt")]


def test_every_floating_point_encoding_decodes_as_objdump_reads_it(tmp_path):
    fields = [*itertools.product([0x53], range(128), range(32), range(8)),
              *itertools.product([0x43, 0x47, 0x4b, 0x4f], range(128), [2], range(8))]
    words = [funct7 << 25 | rs2 << 20 | 11 << 15 | rm << 12 | 10 << 7 | opcode
             for opcode, funct7, rs2, rm in fields]
    # objdump knows the exact conversions under one rounding mode only.
    exact = {(0x21, 0), (0x69, 0), (0x69, 1)}
    known = [word & ~0x7000 if opcode == 0x53 and (funct7, rs2) in exact else word
             for word, (opcode, funct7, rs2, _) in zip(words, fields)]
    listing = disassemble(known, tmp_path)
    for word, (_, bits), (name, operands) in zip(words, decode(words), listing):
        decoded = [bool(bits >> place & 1) for place in reversed(range(7))]
        rm = word >> 12 & 7
        if name.startswith(".") or rm in (5, 6) or re.search(r"\.[hq]\b", name):
            assert not decoded[0], hex(word)
        else:
            assert decoded == expected_decoding(name, operands, rm), hex(word)
