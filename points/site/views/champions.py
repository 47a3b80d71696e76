"""The hall of champions: who won each final, and who topped each finished period."""

import datetime
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse

from points.finals.history import PastFinal, past_finals
from points.site.presenters.paging import pager
from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection
from points.site.requests.league_request import LeagueRequest, public
from points.site.requests.periods import Period

# Each is a board of its own to read, so a page takes only a few.
_PERIODS_PER_PAGE = 6
_MOST_TIED = 5


def champions_of(visit: LeagueRequest, finals: Iterable[PastFinal]) -> list[dict[str, Any]]:
    return [
        {
            "final": final,
            "names": [visit.privacy.name(player.name) for player in final.champions],
            "address": f"{visit.url('final', final.key)}?month={final.period.start:%Y-%m}",
        }
        for final in finals
    ]


@public()
def champions(visit: LeagueRequest) -> HttpResponse:
    page = Paginator(_finished_periods(visit), _PERIODS_PER_PAGE).get_page(visit.whole("page"))
    finals = champions_of(visit, past_finals(visit.league))
    context = {
        "section": "results",
        "finals": finals,
        "reigning": next((final for final in finals if final["names"]), None),
        "toppers": [_topper(BoardSelection(visit, period, pinned=True)) for period in page],
        "pager": pager(page, {}),
    }
    return visit.render("finals/champions", context)


def _finished_periods(visit: LeagueRequest) -> list[Period]:
    """Seasons; or else the first final's periods; or else months."""
    first, last = visit.catalogue.first_day, visit.catalogue.last_day
    if first is None or last is None:
        return []
    seasons = [periods.season(row) for row in visit.catalogue.seasons if row.end >= first and row.start <= last]
    every = seasons or periods.back_from(visit, last, visit.final)
    return [period for period in every if (period.span.end or datetime.date.max) < visit.today]


def _topper(choice: BoardSelection) -> dict[str, Any]:
    first = list(takewhile(lambda row: row.rank == 1, choice.ranking))
    return {
        "choice": choice,
        "names": [choice.visit.privacy.name(row.name) for row in first[:_MOST_TIED]],
        "more": len(first[_MOST_TIED:]),
        "figure": choice.figure(first[0]) if first else "",
    }
