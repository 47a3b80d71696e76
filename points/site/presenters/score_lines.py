"""A score's lines as a page shows them."""

from collections.abc import Iterable
from decimal import Decimal
from typing import NamedTuple

from league.core.fixed_point import money
from league.rules.engine.facts import Line
from league.rules.engine.numbers import decimal
from league.rules.engine.reasons import code_of
from points.site.presenters import formatting
from points.site.requests.league_request import LeagueRequest
from points.standings.ledger import with_rounding

_WHOLE = ("wins", "cards", "chips", "final_chips")


class PublicLine(NamedTuple):
    reason: str
    points: Decimal
    # Whatever else it earned or paid, such as "1 win".
    besides: str


def public_lines(request: LeagueRequest, lines: Iterable[Line]) -> list[PublicLine]:
    # A place that earned nothing is already in the heading above its lines.
    kept = [line for line in request.privacy.lines(lines) if not (line.is_blank and code_of(line.reason) == "place")]
    return [PublicLine(line.reason, decimal(line.points), besides(request, [line])) for line in with_rounding(kept)]


def besides(request: LeagueRequest, lines: Iterable[Line], measures: Iterable[str] = _WHOLE) -> str:
    lines = request.privacy.lines(lines)
    sums = ((measure, sum(getattr(line, measure) for line in lines)) for measure in measures)
    parts = [formatting.amount(total, measure) for measure, total in sums if total]
    if paid := sum(line.money for line in lines):
        parts.append("+" * (paid > 0) + money(decimal(paid), request.league.currency))
    return ", ".join(parts)
