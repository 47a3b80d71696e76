"""The problems and warnings of one import."""

from dataclasses import dataclass, field

# A file that is wrong in every row needn't say so a million times.
MOST_LISTED = 1000
_FLAGS = {
    "date": "Give --date, as in --date 2026-03-31.",
    "first_date": "Give --date, with the date of the earliest game.",
    "skip_sheets": "Leave it out with --skip-sheet, or give its --date.",
    "venue": "Give --venue.",
    "cells": "Give --cells places or --cells points.",
    "date_order": "Give --date-order dmy or mdy, or set date_order in the rules.",
    "decimal": "Give --decimal point or --decimal comma.",
    "columns": "Rename the heading, or give --column HEADING=COLUMN (with nothing after = to leave it out).",
    "encoding": "If that is wrong, give --encoding.",
    "replace": "Give --replace to overwrite it.",
    "no_new": "Correct the name, or leave out --no-new.",
}
_ON_THE_PAGE = {
    "date": "Give the file's date below.",
    "first_date": "Give the date of the earliest game below.",
    "skip_sheets": "Leave it out below, or give its date.",
    "venue": "Choose the file's venue below.",
    "cells": "Say what the cells hold below.",
    "date_order": "Choose the order of dates below.",
    "decimal": "Choose the decimal mark below.",
    "columns": "Choose what each column holds below.",
    "encoding": "If that is wrong, choose the encoding below.",
    "replace": "Tick “Replace” to overwrite it.",
    "no_new": "Match the name, or untick “Refuse new names”.",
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

    def sentence(self, where: str, message: str, ask: str = "") -> str:
        remedy = f" {(_ON_THE_PAGE if self.in_admin else _FLAGS)[ask]}" if ask else ""
        return f"{where}: {message.removesuffix('.')}.{remedy}"
