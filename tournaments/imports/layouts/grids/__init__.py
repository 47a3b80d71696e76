"""Layouts in which the games or the players run across the sheet."""
