"""Importing in the admin."""
