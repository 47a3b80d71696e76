"""The read-only JSON API. It shows what the public pages show, under the same privacy rules."""
