"""Keeping the stored scores equal to what the engine makes of the facts."""
