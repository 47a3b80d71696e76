"""Boards and ledgers, read from the scores table."""
