"""Scoring, ranking and qualifying as pure functions: no Django and no I/O."""
