"""Checks on a reading as a whole, for sheets that read cleanly but may be something else."""
