"""A running game at one moment, and how each stored step changes it."""
