"""A leaderboard for the bar's TV. Each slide is a page that leads to the next, so the figures are always fresh."""

from dataclasses import replace
from typing import NamedTuple

from django.http import HttpResponse

from points.site.choice import Choice, Place, chosen
from points.site.leaders import Leader, leader
from points.site.page import Visit, public, query_string
from points.site.qr import qr_code
from points.site.results import finished_games, with_winners
from points.site.venues import coming

_ROWS = 14
_SECONDS = 12


class Slide(NamedTuple):
    heading: str
    about: str
    rows: list[Leader]


@public()
def tv(visit: Visit) -> HttpResponse:
    choice = chosen(visit)
    slides = [slide for slide in _slides(choice) if slide.rows] or [Slide("Leaderboard", choice.period.name, [])]
    position = (visit.whole("page") - 1) % len(slides)
    context = {
        "slide": slides[position],
        "number": position + 1,
        "count": len(slides),
        "next": visit.request.path + query_string(choice.parameters, page=(position + 1) % len(slides) + 1),
        "seconds": _SECONDS,
        "qr": qr_code(visit.origin + visit.url("home")),
    }
    return visit.render("tv", context)


def _slides(choice: Choice) -> list[Slide]:
    visit = choice.visit
    others = [replace(choice, board_key=board.key) for board, _ in choice.tabs if board.key != choice.board.key]
    if choice.place.key:
        others.insert(0, replace(choice, place=Place()))
    games = finished_games(visit)
    if choice.place.venues is not None:
        games = games.filter(event__venue_id__in=choice.place.venues)
    winners = [
        Leader(0, 0, ", ".join(name for _, name in one.winners), f"{one.game.event.date:%a} {one.game.event.date.day}")
        for one in with_winners(visit, games[:_ROWS])
        if one.winners
    ]
    nights = [
        Leader(0, 0, game.venue.name, f"{game.starts_at:%a} {game.date.day}, {game.starts_at:%H:%M}")
        for game, _ in coming(visit, _ROWS)
    ]
    return [
        _board(choice, 0),
        _board(choice, _ROWS),
        *(_board(other, 0) for other in others),
        Slide("Latest winners", choice.place.name or "All venues", winners),
        Slide("Next games", "All venues", nights),
    ]


def _board(choice: Choice, start: int) -> Slide:
    about = " · ".join(filter(None, (choice.period.name, choice.place.name)))
    return Slide(choice.board.name, about, [leader(choice, row) for row in choice.ranking[start : start + _ROWS]])
