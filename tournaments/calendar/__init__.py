"""Schedules and attendance."""
