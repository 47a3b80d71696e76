"""Game night: the host's screens. A running game is a list of steps, replayed into its state."""
