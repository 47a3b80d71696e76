"""The operator's month end."""
