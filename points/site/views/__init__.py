"""A module for each public page."""
