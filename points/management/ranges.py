"""The RANGE flags that commands share."""

from typing import Any

from django.core.management.base import CommandParser

from league.core.errors import Refused
from league.management.base import iso_date
from points.standings.filters import BoardQuery


def add_range_arguments(parser: CommandParser) -> None:
    parser.add_argument("--month", help="such as 2026-03")
    parser.add_argument("--season")
    parser.add_argument("--from", dest="start", type=iso_date, metavar="DATE")
    parser.add_argument("--to", dest="end", type=iso_date, metavar="DATE")


class _Flags(BoardQuery):
    takes_venue_ids = False


def board_query(options: dict[str, Any]) -> BoardQuery:
    # As from a shell variable that was never set, which must not quietly widen the range.
    if empty := [name for name in ("month", "season", "venue", "region", "weekday") if options.get(name) == ""]:
        raise Refused(f"--{empty[0]} is empty.")
    return _Flags.model_validate(options, by_name=True)
