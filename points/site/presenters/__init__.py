"""Figures, lists and rules in the form that the templates show."""
