"""What happened: events, games, finishes, knockouts, awards and imports."""

# Importing it keeps the names of earlier releases working.
import league  # noqa: F401
