"""What the TEA unit costs, by synthesis: bits, gates and power."""
