"""The problems and warnings of one import."""

from dataclasses import dataclass, field

# A file that is wrong in every row needn't say so a million times.
MOST_LISTED = 1000
# For each question, its answer by command and on the preview page.
_WAYS_OUT = {
    "date": ("Give --date, as in --date 2026-03-31.", "Give the file's date below."),
    "first_date": ("Give --date, with the date of the earliest game.", "Give the date of the earliest game below."),
    "skip_sheets": ("Leave it out with --skip-sheet, or give its --date.", "Leave it out below, or give its date."),
    "leave_out": ("Or leave it out with --skip-sheet.", "Or leave it out below."),
    "venue": ("Give --venue.", "Choose the file's venue below."),
    "cells": ("Give --cells places or --cells points.", "Say what the cells hold below."),
    "date_order": ("Give --date-order dmy or mdy, or set date_order in the rules.", "Choose the order of dates below."),
    "decimal": ("Give --decimal point or --decimal comma.", "Choose the decimal mark below."),
    "columns": (
        "Rename the heading, or give --column HEADING=COLUMN (with nothing after = to leave it out).",
        "Choose what each column holds below.",
    ),
    "heading_row": (
        "Give --heading-row with the number of the row of headings, or none.",
        "Mark the row of headings below.",
    ),
    "as_written": ("If the sheet is right, give --as-written.", "If the sheet is right, tick “The figures are right”."),
    "balances": (
        "To take them as opening balances, use import_adjustments with --date. If it is one game, give --as-written.",
        "Press “Import as opening balances” or, if it is one game, tick “The figures are right”.",
    ),
    "not_games": (
        "Leave it out with --skip-sheet or, if it does hold games, give --as-written.",
        "Leave it out below or, if it does hold games, tick “The figures are right”.",
    ),
    "same_venue": (
        'Give --same-venue "NAME=VENUE" for each such name, or write “Venue:” before a new venue in its title.',
        "Match each such name to a venue below, or write “Venue:” before a new venue in its title.",
    ),
    "encoding": ("If that is wrong, give --encoding.", "If that is wrong, choose the encoding below."),
    "replace": ("Give --replace to overwrite it.", "Tick “Replace” to overwrite it."),
    "no_new": ("Correct the name, or leave out --no-new.", "Match the name, or untick “Refuse new names”."),
}


@dataclass
class Messages:
    listed: list[str] = field(default_factory=list)
    count: int = 0

    def add(self, message: str) -> None:
        self.count += 1
        if self.count <= MOST_LISTED:
            self.listed.append(message)

    def __bool__(self) -> bool:
        return bool(self.count)

    def all(self) -> list[str]:
        more = self.count - len(self.listed)
        return self.listed + ([f"… and {more:,} more."] if more else [])


@dataclass
class Findings:
    in_admin: bool = False
    problems: Messages = field(default_factory=Messages)
    warnings: Messages = field(default_factory=Messages)
    _advised: set[tuple[str, str]] = field(default_factory=set)

    def refuse(self, where: str, message: str, ask: str = "", column: str = "", flags: str = "") -> None:
        """A way out is named once. `flags` are those that a command should be given, where they are known."""
        advice = ask, flags or (column if ask in ("columns", "no_new") else "")
        if advice in self._advised:
            self.problems.add(self.sentence(where, message))
        elif flags and not self.in_admin:
            self.problems.add(f"{self.sentence(where, message)} Give {flags}.")
        else:
            self.problems.add(self.sentence(where, message, ask))
        self._advised.add(advice)

    def sentence(self, where: str, message: str, ask: str = "") -> str:
        remedy = f" {_WAYS_OUT[ask][self.in_admin]}" if ask else ""
        return f"{where}: {message.removesuffix('.')}.{remedy}"
