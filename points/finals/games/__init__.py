"""A final's games: the heat that each belongs to, who finished where, and who holds a title."""
