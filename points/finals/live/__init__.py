"""Open periods' lists: stored by a task after a result, and worked out by a page that gets there first."""
