"""Storing a plan, and taking it back."""
