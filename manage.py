#!/usr/bin/env python3
"""Run a Chip Leader command from a checkout. Once installed, `chipleader` does the same."""

from league.config.cli import main

if __name__ == "__main__":
    main()
