"""Where a random program keeps things. Addresses are virtual, and physical while paging is off.

Data lies in clusters of pages, so far apart that they collide in every cache and TLB. The pages
that follow the first cluster fault, each in a way of its own.
"""
PAGE = 0x1000
CLINT = 0x0200_0000
TEXT = 0x8000_0000
TEXT_PAGES = 128
PAGE_TABLES = TEXT + 0x10_0000
DATA = 0x9000_0000
CLUSTERS = 16
CLUSTER_STRIDE = 0x40_0000
CLUSTER_PAGES = 4

HOT = DATA + PAGE  # Most accesses fall within HOT_REACH of this page boundary.
HOT_REACH = 256
READ_ONLY = DATA + CLUSTER_PAGES * PAGE
UNMAPPED = READ_ONLY + PAGE
SCRATCH_CODE = UNMAPPED + PAGE  # Writable and executable. The next page is neither.
ODD_PAGES = 16  # From READ_ONLY on.
BAD_MEGAPAGE = DATA + CLUSTER_STRIDE // 2

CONSTANTS = {name: value for name, value in vars().items() if name.isupper()}
