"""The invented leagues that `serve --demo` shows."""
