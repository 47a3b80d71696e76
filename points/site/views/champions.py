"""The hall of champions: who won each final, and who topped each finished period."""

import datetime
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from django.http import HttpResponse

from points.finals.history import PastFinal, past_finals
from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection
from points.site.requests.league_request import LeagueRequest, public
from points.site.requests.periods import Period

# Each is a board of its own to read, so a page takes only a few.
_PERIODS_PER_PAGE = 6
_MOST_TIED = 5


def champions_of(request: LeagueRequest, finals: Iterable[PastFinal]) -> list[dict[str, Any]]:
    return [
        {
            "final": final,
            "names": [request.privacy.name(player.name, player.pk) for player in final.champions],
            "address": f"{request.url('final', final.key)}?month={final.period.slug}",
        }
        for final in finals
    ]


@public()
def champions(request: LeagueRequest) -> HttpResponse:
    page = request.page(_finished_periods(request), _PERIODS_PER_PAGE)
    finals = champions_of(request, past_finals(request.league))
    context = {
        "section": "results",
        "finals": finals,
        "reigning": next((final for final in finals if final["names"] and not final["final"].heat), None),
        "toppers": [_topper(BoardSelection(request, period, pinned=True)) for period in page],
        "page": page,
    }
    return request.render("finals/champions", context)


def _finished_periods(request: LeagueRequest) -> list[Period]:
    """Seasons; or else the first final's periods; or else months."""
    first, last = request.catalogue.first_day, request.catalogue.last_day
    if first is None or last is None:
        return []
    seasons = [periods.season(row) for row in request.catalogue.seasons if row.end >= first and row.start <= last]
    every = seasons or periods.back_from(request, last, request.final)
    return [period for period in every if (period.dates.end or datetime.date.max) < request.today]


def _topper(selection: BoardSelection) -> dict[str, Any]:
    first = list(takewhile(lambda row: row.rank == 1, selection.ranking))
    return {
        "selection": selection,
        "names": [selection.request.privacy.name(row.name, row.player) for row in first[:_MOST_TIED]],
        "more": len(first[_MOST_TIED:]),
        "figure": selection.figure(first[0]) if first else "",
    }
