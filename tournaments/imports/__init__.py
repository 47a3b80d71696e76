"""Importing: files -> parsing -> matching -> layouts -> plans -> apply. `apply.importing` is the way in."""
