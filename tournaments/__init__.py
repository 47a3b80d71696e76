"""What happened: events, games, finishes, knockouts, awards and imports."""
