"""Formulas in the rules: compiling them, what they may read, and saying them in words."""
