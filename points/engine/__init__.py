"""Ranking and qualifying as pure functions. There is no Django and no I/O here."""
