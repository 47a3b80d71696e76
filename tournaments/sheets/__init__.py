"""Importing: file -> cells -> layout -> plan -> apply. `importing` is the way in."""
