"""Changing a league's rules: what a change would do, and applying it."""
