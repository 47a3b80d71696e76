"""A board: as a page, and as a file."""

from collections.abc import Sequence

from django.http import Http404, HttpResponse

from league.access.privacy import FoundPlayer
from league.core.downloads import FORMATS
from points.engine.boards import Standing
from points.site.presenters.menus import menus
from points.site.presenters.ranking_table import Chosen, RankingTable
from points.site.requests.board_selection import BoardSelection, chosen
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.downloads import _board_file
from points.standings.catching_up import packed_of

_MOST_ELSEWHERE = 10


@public(standings_only=True)
def rankings(request: LeagueRequest) -> HttpResponse:
    selection, query = chosen(request), request.query.get("q", "")
    found = request.privacy.search(query) if query else None
    table = RankingTable(selection, _rows(selection, found), request.query.get("sort", ""))
    table.paginate()
    table.paginate(page=min(request.whole("page"), table.paginator.num_pages))
    context = {
        "section": "rankings",
        "selection": selection,
        "notices": selection.notices,
        "table": table,
        "q": query,
        "elsewhere": [row for row in found or () if row.id not in selection.ranking.contenders][:_MOST_ELSEWHERE],
        "page": table.page,
        "summary": summary(selection),
        **menus(selection),
    }
    return request.render("rankings", context)


def _rows(selection: BoardSelection, found: list[FoundPlayer] | None) -> Sequence[Standing]:
    """Players short of `min_games` are shown, unranked, to whoever looks for them and when nobody has a rank yet."""
    ranking = selection.ranking
    if found is None and ranking:
        return ranking
    players = ranking.contenders if found is None else [one.id for one in found if one.id in ranking.contenders]
    packed, name = packed_of(ranking), selection.request.privacy.name
    figures = packed.compared(ranking.board.rank_by)
    order = sorted(players, key=lambda pk: (-figures[pk], name(packed.name(pk), pk)))
    if ranking:
        order.sort(key=lambda pk: row.rank if (row := ranking.of(pk)) else len(ranking) + 1)
    return Chosen(ranking, order)


def summary(selection: BoardSelection) -> str:
    """The first three, for a link's preview."""
    name, top = selection.request.privacy.name, selection.ranking[:3]
    leaders = ", ".join(f"{row.rank}. {name(row.name, row.player)} ({selection.figure(row)})" for row in top)
    return f"{selection.title}: {leaders}" if leaders else selection.title


@public(standings_only=True)
def rankings_file(request: LeagueRequest, format: str) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    selection = chosen(request)
    if selection.mistaken:
        # A file has nowhere to say that it holds something other than what was asked for.
        context = {"code": 404, "heading": "No such table", "lines": selection.notices}
        return request.render("error", context, status=404)
    return _board_file(selection, format)
