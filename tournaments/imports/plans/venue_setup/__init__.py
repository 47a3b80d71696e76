"""The fees, weekly schedules and hosts of a venues sheet."""
