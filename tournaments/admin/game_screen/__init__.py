"""The screen that enters a whole game."""
