"""A whole install in one file, and back. docs/server/backups.md describes the format."""
