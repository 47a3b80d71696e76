"""Results: drafts, their checks, storing them and reading them back."""
