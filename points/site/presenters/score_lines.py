"""A score's lines as a page shows them."""

from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string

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
    return list(_public_lines(tuple(kept), request.league.currency))


# Many finishes have the same lines.
@lru_cache(maxsize=2000)
def _public_lines(lines: tuple[Line, ...], currency: str) -> tuple[PublicLine, ...]:
    shown = with_rounding(list(lines))
    return tuple(PublicLine(one.reason, decimal(one.points), _besides((one,), _WHOLE, currency)) for one in shown)


@lru_cache(maxsize=2000)
def lines_html(lines: tuple[PublicLine, ...], scores_points: bool) -> str:
    return render_to_string("points/site/parts/lines.html", {"lines": lines, "scores_points": scores_points})


def besides(request: LeagueRequest, lines: Iterable[Line], measures: Iterable[str] = _WHOLE) -> str:
    return _besides(request.privacy.lines(lines), measures, request.league.currency)


def wins_and_cards(request: LeagueRequest, lines: Sequence[Line]) -> str:
    """And any money."""
    earning = [line for line in lines if line.wins or line.cards or line.money]
    return besides(request, earning, ("wins", "cards")) if earning else ""


def _besides(lines: Sequence[Line], measures: Iterable[str], currency: str) -> str:
    sums = ((measure, sum(getattr(line, measure) for line in lines)) for measure in measures)
    parts = [formatting.amount(total, measure) for measure, total in sums if total]
    if paid := sum(line.money for line in lines):
        parts.append("+" * (paid > 0) + money(decimal(paid), currency))
    return ", ".join(parts)
