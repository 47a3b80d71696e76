"""What can be exported, and a whole league as one set of files."""

import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain
from typing import IO, Any

from django.db.models import QuerySet

from league.access.privacy import Privacy
from league.core.database.snapshots import one_moment
from league.core.date_ranges import ALL_TIME, DateRange
from league.core.downloads import _reporting, write_table
from league.core.errors import Refused
from league.models import League, Player, Venue
from league.models.rules import FROM_THE_START
from league.rules.versions import documents, dump_rules
from points.finals.pools.sheets import PAYOUT_COLUMNS, POOL_COLUMNS, accounts_in, dated_payout_rows, pool_rows
from points.standings.boards import BoardFilter, as_sheet, find_board_filter, standings
from tournaments.imports.plans.adjustments import AdjustmentResource
from tournaments.imports.plans.awards import AwardResource
from tournaments.imports.plans.players import PlayerResource
from tournaments.imports.plans.pool_entries import PoolEntryResource
from tournaments.imports.plans.venues import VenueResource
from tournaments.models import Finish
from tournaments.results.exports import Table, results_table

# In the order in which an empty league takes them.
SHEETS = ("venues", "players", "results", "awards", "adjustments", "pool_entries")
TABLES = ("standings", *SHEETS, "pools", "payouts")
EVERYTHING = "all"

_Progress = Callable[[int, int], None]


def _unwatched(done: int, total: int) -> None:
    return None


def _write_board(
    file: IO[bytes], league: League, board: BoardFilter, format: str, progress: _Progress = _unwatched
) -> None:
    """As the public may see it."""
    with one_moment():
        ranking = standings(league, board)
        (header, rows), total = as_sheet(ranking, Privacy(league)), len(ranking)
        write_table(file, header, _reporting(rows, lambda done: progress(done, total)), format)


@dataclass(frozen=True)
class ExportSelection:
    league: League
    # One of `TABLES`, or `EVERYTHING`.
    what: str
    format: str = "csv"
    dates: DateRange = ALL_TIME
    venue: Venue | None = None
    board: str = ""

    def __post_init__(self) -> None:
        if self.board and self.what != "standings":
            raise Refused("A board can be chosen only for standings.")
        if self.what in ("players", "venues", EVERYTHING) and (self.venue or self.dates != ALL_TIME):
            raise Refused("A range or venue can be chosen only for standings, results, awards and adjustments.")
        if self.what in ("pool_entries", "pools", "payouts") and self.venue:
            raise Refused("A venue can't be chosen for pools, their entries or their payouts.")

    @property
    def stem(self) -> str:
        parts = (self.league.slug, self.what, self.board, self.venue, self.dates.start, self.dates.end)
        return "-".join(str(part) for part in parts if part)

    @property
    def ending(self) -> str:
        return "zip" if self.what == EVERYTHING else self.format

    @property
    def rounded(self) -> bool:
        """Standings read as the pages show them. Facts keep every decimal, or they would score differently."""
        return self.what not in SHEETS

    def table(self) -> Table:
        league = self.league
        match self.what:
            case "players":
                return PlayerResource(league).export_table()
            case "venues":
                return VenueResource(league).export_table()
            case "results":
                return results_table(league, self._chosen(league.games.all(), "event__"))
            case "awards":
                return AwardResource(league).export_table(self._chosen(league.awards.all(), "event__"))
            case "adjustments":
                return AdjustmentResource(league).export_table(self._chosen(league.adjustments.all(), ""))
            case "pool_entries":
                return PoolEntryResource(league).export_table(self.dates.limit(league.pool_entries.all()))
            case "pools":
                return Table(POOL_COLUMNS, pool_rows(accounts_in(league, self.dates)))
            case "payouts":
                return Table(("pool", "from", "to", *PAYOUT_COLUMNS, "paid_by"), dated_payout_rows(league, self.dates))
        venues = [self.venue.pk] if self.venue else None
        return Table(*as_sheet(standings(league, find_board_filter(league, self.board, self.dates, venues))))

    def _size(self) -> int:
        """About how many rows it has."""
        league = self.league
        match self.what:
            case "all":
                return sum(ExportSelection(league, what)._size() for what in TABLES)
            case "results":
                return self._chosen(Finish.objects.filter(game__league=league), "game__event__").count()
            case "awards":
                return self._chosen(league.awards.all(), "event__").count()
            case "adjustments":
                return self._chosen(league.adjustments.all(), "").count()
            case "players" | "standings":
                return Player.objects.filter(league=league).count()
        return 0

    def temporary_file(self) -> IO[bytes]:
        """On disk, since a large league's results would fill the memory. Closing it removes it."""
        with ExitStack() as on_failure:
            file = on_failure.enter_context(tempfile.TemporaryFile())
            self.write(file)
            file.seek(0)
            on_failure.pop_all()
        return file

    def write(self, file: IO[bytes], progress: _Progress = _unwatched) -> None:
        """One table or, for everything, a zip archive."""
        with one_moment():
            self.league.refresh_from_db()
            if self.what != EVERYTHING:
                (header, rows), total = self.table(), self._size()
                rows = _reporting(rows, lambda done: progress(done, max(done, total)))
                write_table(file, header, rows, self.format, rounded=self.rounded)
                return
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
                steps = "\n".join(self._write_parts(archive, progress))
                archive.writestr("README.txt", _README.format(league=self.league, steps=steps))

    def _write_parts(self, archive: zipfile.ZipFile, progress: _Progress) -> Iterator[str]:
        """Yields the command that reads each part back."""
        for start in documents(self.league):
            first = start == FROM_THE_START
            name = "rules.toml" if first else f"rules-from-{start}.toml"
            archive.writestr(name, dump_rules(self.league, start))
            yield f"chipleader load_rules LEAGUE {name}" + ("" if first else f" --from {start}")
        before, total = 0, self._size()

        def report(done: int) -> None:
            progress(min(before + done, total), total)

        for what in TABLES:
            part, name = ExportSelection(self.league, what, self.format), f"{what}.{self.format}"
            header, rows = part.table()
            rest = iter(_reporting(rows, report))
            # An import refuses a sheet with no rows, so none is written.
            if (row := next(rest, None)) is not None:
                with archive.open(name, "w", force_zip64=True) as member:
                    write_table(member, header, chain([row], rest), self.format, rounded=part.rounded)
                if what in SHEETS:
                    yield f"chipleader import_{what} LEAGUE {name}"
            before += part._size()

    def _chosen(self, rows: QuerySet[Any], path: str) -> QuerySet[Any]:
        rows = self.dates.limit(rows, f"{path}date")
        return rows.filter(**{f"{path}venue": self.venue}) if self.venue else rows


_README = """\
{league}: rules, players, venues, results, awards and adjustments, exported from Chip Leader.
The players sheet holds contact details.

To load them into an empty league, run these in this folder, with a new address in place of LEAGUE:

{steps}

Its standings will then match the standings sheet.
"""
