"""The entry point of `manage.py` and `chipleader`."""

import io
import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.config.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Names are not ASCII, whatever a bare server's locale says. A code page that lacks a letter gets its escape.
        sys.stdout.reconfigure(encoding="utf-8" if sys.stdout.encoding == "ascii" else None, errors="backslashreplace")
    execute_from_command_line(sys.argv)
