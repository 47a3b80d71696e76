"""Records as the API shows them, with the league's privacy applied."""

from collections.abc import Iterable
from typing import Any

from league.access.privacy import Privacy
from league.rules.engine.facts import Line
from league.rules.engine.numbers import decimal
from league.rules.engine.rules import Board
from points.api.common import number
from points.engine.boards import Totals
from points.standings.ledger import with_rounding
from tournaments.models import Game

Json = dict[str, Any]


def player(privacy: Privacy, pk: int, name: str, own_number: str) -> Json:
    return {"id": pk, "name": privacy.name(name, pk), "number": own_number}


def venue(pk: int, name: str) -> Json:
    return {"id": pk, "name": name}


def board(privacy: Privacy, one: Board) -> Json:
    limits = {limit.key: {name: formula.text for name, formula in limit.by_name} for limit in one.limits}
    return vars(one) | {"tiebreaks": privacy.measures(one.tiebreaks), "limits": limits}


def measures(privacy: Privacy, totals: Totals, ranked_on: Board | None = None) -> Json:
    score = totals.score(ranked_on) if ranked_on else None
    figures = {measure: number(totals.value(measure)) for measure in privacy.measures()}
    return figures | {"score": None if score is None else number(score)} if ranked_on else figures


def earned(privacy: Privacy, lines: Iterable[Line]) -> Json:
    public = privacy.lines(lines)
    points = sum(line.points for line in public)
    return {"points": number(decimal(points)), "lines": [_line(privacy, line) for line in with_rounding(public)]}


def _line(privacy: Privacy, line: Line) -> Json:
    money = number(decimal(line.money)) if privacy.shows_money else None
    return line._asdict() | {"points": number(decimal(line.points)), "money": money}


def game_summary(game: Game) -> Json:
    event = {"date": game.event.date, "venue": venue(game.event.venue_id, game.event.venue.name)}
    return vars(game) | event | {"final": game.final or None, "field": game.players}
