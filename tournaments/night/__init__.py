"""Game night: a running game as a log of the host's taps, folded into its state and, at the end, its result."""
