"""A board: as a page, and as a file."""

from collections.abc import Sequence

from django.http import Http404, HttpResponse

from league.core.downloads import FORMATS, Rows, download
from points.engine.boards import Standing, is_listed
from points.site.presenters.menus import menus
from points.site.presenters.paging import pager
from points.site.presenters.ranking_table import UNRANKED, RankingTable
from points.site.requests.board_selection import BoardSelection, chosen
from points.site.requests.league_request import LeagueRequest, public, query_string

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
        "elsewhere": [row for row in found or () if row[0] not in selection.ranking.contenders][:_MOST_ELSEWHERE],
        "pager": pager(table.page, {**selection.parameters, "q": query, "sort": table.sort}),
        "this_period": query_string(selection.parameters, period=selection.period.key),
        "ever": query_string(selection.parameters, period="all", q=query),
        "summary": summary(selection),
        **menus(selection),
    }
    return request.render("rankings", context)


def _rows(selection: BoardSelection, found: list[tuple[int, str, str]] | None) -> Sequence[Standing]:
    """Players short of `min_games` are shown, unranked, to whoever looks for them and when nobody has a rank yet."""
    ranking = selection.ranking
    if found is None and ranking:
        return ranking
    players = ranking.contenders if found is None else [pk for pk, _, _ in found if pk in ranking.contenders]
    rows = [ranking.of(pk) or Standing(UNRANKED, pk, *ranking.contenders[pk]) for pk in players]
    measure, public_name = ranking.board.rank_by, selection.request.privacy.name
    return sorted(
        rows,
        key=lambda row: (
            not is_listed(ranking.board, row.totals),
            row.rank,
            -row.totals.compared(measure),
            public_name(row.name),
        ),
    )


def summary(selection: BoardSelection) -> str:
    """The first three, for a link's preview."""
    public_name = selection.request.privacy.name
    leaders = ", ".join(
        f"{row.rank}. {public_name(row.name)} ({selection.figure(row)})" for row in selection.ranking[:3]
    )
    return f"{selection.title}: {leaders}" if leaders else selection.title


@public(standings_only=True)
def rankings_file(request: LeagueRequest, format: str) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    selection, privacy = chosen(request), request.privacy
    if selection.mistaken:
        # A file has nowhere to say that it holds something other than what was asked for.
        return request.render(
            "error", {"code": 404, "heading": "No such table", "lines": selection.notices}, status=404
        )
    measures = privacy.measures()
    rows: Rows = (
        [row.rank, privacy.name(row.name), row.number, *map(row.totals.value, measures)] for row in selection.ranking
    )
    return download(f"{request.league.slug} {selection.title}", ("rank", "player", "number", *measures), rows, format)
