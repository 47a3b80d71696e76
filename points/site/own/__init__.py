"""A player's own place: signing in and up, their pages, and their emails. Nothing here enters the page cache."""
