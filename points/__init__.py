"""What follows from the results: scores, standings, finals and the public pages."""

# Importing it keeps the names of earlier releases working.
import league  # noqa: F401
