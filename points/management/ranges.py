"""The RANGE flags that commands share."""

from typing import Any

from django.core.management.base import CommandParser

from league.core.date_ranges import DateRange, month_range
from league.core.errors import Refused
from league.management.base import iso_date
from league.models import League
from points.standings.filters import season_range


def add_range_arguments(parser: CommandParser) -> None:
    parser.add_argument("--month", help="such as 2026-03")
    parser.add_argument("--season")
    parser.add_argument("--from", dest="start", type=iso_date, metavar="DATE")
    parser.add_argument("--to", dest="end", type=iso_date, metavar="DATE")


def chosen_range(league: League, options: dict[str, Any]) -> DateRange:
    month, season, start, end = (options[name] for name in ("month", "season", "start", "end"))
    if (month is not None) + (season is not None) + bool(start or end) > 1:
        raise Refused("Give one range: --month, --season, or --from and --to.")
    if month is not None:
        return month_range(month)
    return DateRange(start, end) if season is None else season_range(league, season)
