"""What the five import commands share."""

import argparse
import sys
from typing import Any

from django.core.management.base import CommandParser
from django.urls import reverse
from tqdm import tqdm

from league.core.names import tidy
from league.mail.links import absolute_link
from league.mail.outbox import sends_email
from league.management.base import LeagueCommand, iso_date
from league.roster.finding import find_league
from tournaments.imports.apply.importing import Outcome, run_import
from tournaments.imports.columns import CELLS
from tournaments.imports.files import limits
from tournaments.imports.files.encodings import ENCODINGS
from tournaments.imports.files.folders import open_sources
from tournaments.imports.files.sources import NO_HEADINGS, Answers, Options, Source
from tournaments.imports.parsing.dates import ORDERS
from tournaments.imports.parsing.values import DECIMAL_MARKS
from tournaments.imports.plans.base import CHANGED, REMOVED
from tournaments.imports.plans.kinds import KINDS

_MOST_NAMED = 50
_TEXT_ANSWERS = ("venue", "cells", "date_order", "decimal", "encoding")


class ImportCommand(LeagueCommand):
    what: str

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("league")
        add("files", nargs="+", metavar="file", help="A sheet, a saved game or a folder; - for standard input.")
        add("--dry-run", action="store_true", help="Check and report, but store nothing.")
        add("--replace", action="store_true", help="Overwrite what is stored with different content.")
        add("--no-new", action="store_true", help="Refuse players and venues that the league doesn't know.")
        if "date" in KINDS[self.what].form.columns:
            add("--date", type=iso_date, help="For rows without a date.")
        if {"date", "venue"} <= {*KINDS[self.what].form.columns}:
            add("--venue", default="", help="For rows without a venue.")
        if self.what == "results":
            add("--cells", choices=list(CELLS), help="What the cells hold, where games run across.")
            add("--as-written", action="store_true", help="The figures are right, though they look implausible.")
        add("--date-order", choices=list(ORDERS), help="How to read 03/04/2026 where the file doesn't show.")
        add("--decimal", choices=list(DECIMAL_MARKS), help="How to read 1.250 or 1,250.")
        add("--encoding", choices=list(ENCODINGS), help="For text that is not Unicode.")
        add("--heading-row", type=_heading_row, default=0, metavar="N", help="The row of headings, or none.")
        for sort in ("player", "venue"):
            hint = f"A new spelling of a known {sort}, or of another in the file."
            add(f"--same-{sort}", type=_match, action="append", default=[], metavar="NEW=OTHER", help=hint)
        add("--column", type=self._column, action="append", default=[], metavar="HEADING=COLUMN")
        add("--skip-sheet", action="append", default=[], metavar="NAME", help="Leave out a sheet, or a save in a zip.")

    def _column(self, text: str) -> tuple[str, str]:
        heading, equals, column = text.rpartition("=")
        known = KINDS[self.what].form.columns + (("total", "rank", "event", "amount") if self.what == "results" else ())
        if not equals or (column and column not in known):
            raise argparse.ArgumentTypeError(f"give HEADING=COLUMN, where COLUMN is blank or one of {', '.join(known)}")
        return heading, column

    def handle(self, *args: Any, **given: Any) -> None:
        league = find_league(given["league"])
        typed: dict[str, Any] = {name: given.get(name) or "" for name in _TEXT_ANSWERS}
        typed |= {"heading_row": given["heading_row"], "as_written": given.get("as_written", False)}
        answers = Answers(given.get("date"), columns=dict(given["column"]), skip_sheets=given["skip_sheet"], **typed)
        sources = [source for name in given["files"] for source in _open(name, answers)]
        options = Options(
            replace=given["replace"],
            no_new=given["no_new"],
            same_players=dict(given["same_player"]),
            same_venues=dict(given["same_venue"]),
        )
        shape = "{desc} {percentage:3.0f}% {bar} {elapsed}"
        # It shows only on a terminal, and only once the import has taken a second.
        with tqdm(desc="Importing", total=1, bar_format=shape, disable=None, leave=False, delay=1) as bar:

            def progress(done: int, total: int) -> None:
                bar.update(max(done / total - bar.n, 0))

            outcome = run_import(league, self.what, sources, options, dry_run=given["dry_run"], progress=progress)
        self.warn(*outcome.warnings)
        self._report(outcome, given["dry_run"])

    def _report(self, outcome: Outcome, dry_run: bool) -> None:
        plan = outcome.plan
        for item in plan.items:
            if item.action in (CHANGED, REMOVED):
                self.stdout.write(f"{item.action.capitalize()}: {item.title} ({'; '.join(item.details)})")
        for change in outcome.renumbered:
            self.stdout.write(f"Renumbered {change}")
        new_players = [plan.players.name(pk) for pk in plan.players.new]
        for what, names in (("venues", list(plan.venues.new.values())), ("players", new_players)):
            if names:
                more = f" and {len(names) - _MOST_NAMED:,} more" if len(names) > _MOST_NAMED else ""
                self.stdout.write(f"New {what}: {'; '.join(names[:_MOST_NAMED])}{more}")
        for address, token in plan.invited.items():
            link = "" if dry_run or sends_email() else f": {absolute_link(reverse('accounts:link', args=[token]))}"
            self.stdout.write(f"{'Would invite' if dry_run else 'Invited'} {address}{link}")
        if outcome.record:
            self.stdout.write(f"{plan.summary()}. This is import {outcome.record.pk}.")
        else:
            self.stdout.write(f"{plan.summary()}. {'Dry run: nothing' if dry_run else 'Nothing'} was stored.")


def _heading_row(text: str) -> int:
    if text.casefold() == "none":
        return NO_HEADINGS
    if not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("give a row's number, such as 3, or none")
    return int(text)


def _match(text: str) -> tuple[str, str]:
    new, _, other = map(tidy, text.rpartition("="))
    if not (new and other):
        raise argparse.ArgumentTypeError("give NEW=OTHER, as in 'Jon Weaks=Jon Weeks'")
    return new, other


def _open(name: str, answers: Answers) -> list[Source]:
    if name == "-":
        return [Source("standard input", sys.stdin.buffer.read(limits.FILE_BYTES + 1), answers)]
    return open_sources(name, answers)
