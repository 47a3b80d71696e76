"""A score's lines as a page shows them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from league.core.fixed_point import money
from league.rules.engine.facts import Line
from league.rules.engine.numbers import decimal
from points.site.presenters import formatting
from points.site.requests.league_request import LeagueRequest
from points.standings.ledger import rounding

_PLACE = re.compile(r"\d+\w\w of \d+")
_WHOLE = ("wins", "cards", "chips", "final_chips")


class ShownLine(NamedTuple):
    reason: str
    points: Decimal
    # Whatever else it earned or paid, such as "1 win".
    besides: str


def shown_lines(visit: LeagueRequest, lines: Iterable[Line]) -> list[ShownLine]:
    """Their points, each at two decimals, add up to their total at two decimals."""
    # A place that earned nothing is already in the heading above its lines.
    lines = [line for line in visit.privacy.lines(lines) if any(line[1:]) or not _PLACE.fullmatch(line.reason)]
    if difference := rounding(line.points for line in lines):
        lines.append(Line("Rounding", difference))
    return [ShownLine(line.reason, decimal(line.points), besides(visit, [line])) for line in lines]


def besides(visit: LeagueRequest, lines: Iterable[Line], measures: Iterable[str] = _WHOLE) -> str:
    lines = visit.privacy.lines(lines)
    sums = ((measure, sum(getattr(line, measure) for line in lines)) for measure in measures)
    parts = [formatting.amount(total, measure) for measure, total in sums if total]
    if paid := sum(line.money for line in lines):
        parts.append("+" * (paid > 0) + money(decimal(paid), visit.league.currency))
    return ", ".join(parts)
