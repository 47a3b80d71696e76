"""A whole install in one file, and back. docs/backups.md describes the format."""
