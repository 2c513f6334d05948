/* ST-TLB: dependent loads from 64 pages, twice the D-TLB, by lines that all fit the L1. */
    .include "kernel.inc"

program calls=100, pages=65

dependent_loads stride=PAGE+LINE
