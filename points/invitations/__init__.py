"""Inviting the seats of a final, and their replies. A reply changes the list only as a manager's override would."""
