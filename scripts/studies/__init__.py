"""The measurements behind scripts/reproduce and scripts/bench."""
