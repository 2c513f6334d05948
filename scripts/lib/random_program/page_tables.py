"""A bare-metal program's Sv39 tables: shuffled frames, aliases, superpages and faulty entries."""
import random

from . import layout
from .layout import PAGE
from .writer import Writer

VALID, READ, WRITE, EXECUTE, USER, ACCESSED, DIRTY = 1, 2, 4, 8, 16, 64, 128
DATA_FLAGS = VALID | READ | WRITE | USER | ACCESSED | DIRTY
SATP = 8 << 60 | layout.PAGE_TABLES // PAGE
FRAMES = 48  # Fewer than the data pages, so that some are aliases.


def _entry(address: int, flags: int) -> int:
    return address // PAGE << 10 | flags


def data_entry(rng: random.Random) -> int:
    return _entry(layout.DATA + (layout.ODD_PAGES * 2 + rng.randrange(FRAMES)) * PAGE, DATA_FLAGS)


def hot_entry_address(page: int) -> int:
    """DATA is mapped first, so its leaves are in the third table."""
    return layout.PAGE_TABLES + 2 * PAGE + 8 * page


class Tables:
    """A tree of page tables, laid out from layout.PAGE_TABLES in the order of their making."""

    def __init__(self) -> None:
        self.tables: list[dict[int, int]] = [{}]

    def map(self, address: int, entry: int, level: int = 0) -> None:
        table = self.tables[0]
        for above in range(2, level, -1):
            index = address >> 12 + 9 * above & 511
            if index not in table:
                table[index] = _entry(layout.PAGE_TABLES + len(self.tables) * PAGE, VALID)
                self.tables.append({})
            table = self.tables[(table[index] >> 10) - layout.PAGE_TABLES // PAGE]
        table[address >> 12 + 9 * level & 511] = entry


def _map_data(tables: Tables, rng: random.Random) -> None:
    for cluster in range(layout.CLUSTERS):
        base = layout.DATA + cluster * layout.CLUSTER_STRIDE
        if cluster > 0 and rng.random() < 0.25:
            tables.map(base, _entry(base, DATA_FLAGS), level=1)
        else:
            for page in range(layout.CLUSTER_PAGES):
                tables.map(base + page * PAGE, data_entry(rng))


def _map_odd_pages(tables: Tables, rng: random.Random) -> None:
    good = data_entry(rng)
    faulty = [good & ~flags for flags in (VALID, READ, USER, ACCESSED, DIRTY, READ | WRITE)]
    faulty += [good | 1 << 54, good | 1 << 34, good & ~(READ | WRITE) | EXECUTE,
               _entry(0, DATA_FLAGS), good]
    for page in range(4, layout.ODD_PAGES):
        tables.map(layout.READ_ONLY + page * PAGE, rng.choice(faulty))
    tables.map(layout.BAD_MEGAPAGE, _entry(layout.BAD_MEGAPAGE + PAGE, DATA_FLAGS), level=1)
    tables.map(layout.READ_ONLY, good & ~WRITE)
    tables.map(layout.SCRATCH_CODE, _entry(layout.SCRATCH_CODE, DATA_FLAGS | EXECUTE))


def write(out: Writer) -> None:
    """Code and devices keep their addresses. The tables themselves are not mapped for writing."""
    tables = Tables()
    _map_data(tables, out.rng)
    _map_odd_pages(tables, out.rng)
    tables.map(0, _entry(0, DATA_FLAGS | EXECUTE), level=2)
    for address in range(layout.TEXT, layout.TEXT + layout.TEXT_PAGES * PAGE, PAGE):
        tables.map(address, _entry(address, DATA_FLAGS | EXECUTE))
    for number, table in enumerate(tables.tables):
        for index, entry in sorted(table.items()):
            out.emit(f".org {layout.PAGE_TABLES - layout.TEXT + number * PAGE + index * 8:#x}",
                     f".8byte {entry:#x}")
