"""Boards and ledgers, read from the stored scores."""
