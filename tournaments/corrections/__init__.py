"""Putting results right: disputes, the changes that hosts ask for, and approval."""
