"""A leaderboard for the bar's TV. Each slide is a page that leads to the next, so the figures are always fresh."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from django.http import HttpResponse
from django.utils.formats import date_format

from points.site.charts.qr_code import qr_code
from points.site.presenters.leaders import Leader, leader
from points.site.requests.board_selection import BoardSelection, VenueFilter, chosen
from points.site.requests.league_request import LeagueRequest, public, query_string
from points.site.views.results import finished_games, with_winners
from points.site.views.venues import coming

_ROWS = 14
_SECONDS = 12


class Slide(NamedTuple):
    heading: str
    about: str
    # Only the slide that is up has its rows worked out.
    rows: Iterable[Leader]


@public()
def tv(visit: LeagueRequest) -> HttpResponse:
    choice = chosen(visit)
    slides = list(_slides(choice)) or [Slide("Leaderboard", choice.period.name, [])]
    position = (visit.whole("page") - 1) % len(slides)
    context = {
        "slide": slides[position],
        "rows": list(slides[position].rows),
        "number": position + 1,
        "count": len(slides),
        "next": visit.request.path + query_string(choice.parameters, page=(position + 1) % len(slides) + 1),
        "seconds": _SECONDS,
        "qr": qr_code(visit.origin + visit.url("home")),
    }
    return visit.render("sharing/tv", context)


def _slides(choice: BoardSelection) -> Iterator[Slide]:
    """Those with anything on them."""
    visit = choice.visit
    others = [replace(choice, board_key=board.key) for board, _ in choice.tabs if board.key != choice.board.key]
    if choice.place.key:
        others.insert(0, replace(choice, place=VenueFilter()))
    for board, start in ((choice, 0), (choice, _ROWS), *((other, 0) for other in others)):
        if rows := board.ranking[start : start + _ROWS]:
            about = " · ".join(filter(None, (board.period.name, board.place.name)))
            yield Slide(board.board.name, about, map(partial(leader, board), rows))
    results = [one for one in with_winners(visit, finished_games(visit, choice.place)[:_ROWS]) if one.winners]
    if results:
        winners = (_entry(", ".join(one.winners), date_format(one.game.event.date, "j M")) for one in results)
        yield Slide("Latest winners", choice.place.name or "All venues", winners)
    if games := coming(visit, _ROWS):
        nights = (_entry(game.venue.name, date_format(game.starts_at, "D j, H:i")) for game, _ in games)
        yield Slide("Next games", "All venues", nights)


def _entry(name: str, when: str) -> Leader:
    return Leader(0, 0, name, when)
