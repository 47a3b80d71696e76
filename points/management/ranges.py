"""The RANGE flags that commands share."""

from typing import Any

from django.core.management.base import CommandParser

from league.management.base import iso_date
from league.models import League
from league.refusal import Refused
from points.spans import Span, month_span, season_span


def add_range_arguments(parser: CommandParser) -> None:
    parser.add_argument("--month", help="such as 2026-03")
    parser.add_argument("--season")
    parser.add_argument("--from", dest="start", type=iso_date, metavar="DATE")
    parser.add_argument("--to", dest="end", type=iso_date, metavar="DATE")


def chosen_span(league: League, options: dict[str, Any]) -> Span:
    month, season, start, end = (options[name] for name in ("month", "season", "start", "end"))
    if (month is not None) + (season is not None) + bool(start or end) > 1:
        raise Refused("Give one range: --month, --season, or --from and --to.")
    if month is not None:
        return month_span(month)
    return Span(start, end) if season is None else season_span(league, season)
