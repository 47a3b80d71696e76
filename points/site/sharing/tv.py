"""A leaderboard for the bar's TV. Each slide is a page that leads to the next, so the figures are always fresh."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.formats import date_format

from league.access.tv_links import LEADERBOARD
from league.core.qr_code import qr_code
from points.site.presenters.coming_games import ComingGame, coming_games
from points.site.presenters.leaders import Leader, leader
from points.site.requests.board_selection import BoardSelection, chosen
from points.site.requests.league_request import LeagueRequest, public, query_string
from points.site.views.results import finished_games, with_winners
from points.standings.filters import VenueFilter

_ROWS = 14
_SECONDS = 12
# With more players than this, a board is not read just to see whether it is empty.
_MANY_PLAYERS = 1000


class Slide(NamedTuple):
    heading: str
    about: str
    # Only the slide that is up has its rows worked out.
    rows: Iterable[Leader]


@public(tv_screen=LEADERBOARD)
def tv(request: LeagueRequest) -> HttpResponse:
    selection = chosen(request)
    slides = list(_slides(selection)) or [Slide("Leaderboard", selection.period.name, [])]
    position = (request.whole("page") - 1) % len(slides)
    # The first slide always has rows, unless it is the only one.
    while not (rows := list(slides[position].rows)) and position:
        position = (position + 1) % len(slides)
    context = {
        "slide": slides[position],
        "rows": rows,
        "number": position + 1,
        "count": len(slides),
        "next": request.http.path + query_string(selection.parameters, page=(position + 1) % len(slides) + 1),
        "seconds": _SECONDS,
        "qr": qr_code(request.origin + request.url("home")),
    }
    return request.render("sharing/tv", context)


def _slides(selection: BoardSelection) -> Iterator[Slide]:
    """Those that may have anything on them."""
    request = selection.request
    others = [replace(selection, board_key=board.key) for board, _ in selection.tabs if board != selection.board]
    if selection.venue_filter.key:
        others.insert(0, replace(selection, venue_filter=VenueFilter()))
    for board, start in ((selection, 0), (selection, _ROWS), *((other, 0) for other in others)):
        if len(selection.ranking) > _MANY_PLAYERS or len(board.ranking) > start:
            about = " · ".join(filter(None, (board.period.name, board.venue_filter.name)))
            yield Slide(board.board.name, about, _leaders(board, start))
    latest = finished_games(request, selection.venue_filter)[:_ROWS]
    if results := [one for one in with_winners(request, latest) if one.winners]:
        winners = (_entry(", ".join(one.winners), date_format(one.game.event.date, "j M")) for one in results)
        yield Slide("Latest winners", selection.venue_filter.name or "All venues", winners)
    if games := coming_games(request, _ROWS):
        yield Slide("Next games", "All venues", map(_coming, games))


def _leaders(board: BoardSelection, start: int) -> Iterator[Leader]:
    for row in board.ranking[start : start + _ROWS]:
        yield leader(board, row)


def _coming(game: ComingGame) -> Leader:
    if game.starts_at:
        return _entry(game.title, date_format(game.starts_at, "D j, H:i"))
    return _entry(f"{game.title} at {game.venue.name}" if game.venue else game.title, date_format(game.date, "D j M"))


def _entry(name: str, when: str) -> Leader:
    return Leader(0, 0, name, when)
