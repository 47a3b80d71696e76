"""Notices and recaps."""
