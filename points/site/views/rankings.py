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
def rankings(visit: LeagueRequest) -> HttpResponse:
    choice, query = chosen(visit), visit.query.get("q", "")
    found = visit.privacy.search(query) if query else None
    table = RankingTable(choice, _rows(choice, found), visit.query.get("sort", ""))
    table.paginate()
    table.paginate(page=min(visit.whole("page"), table.paginator.num_pages))
    context = {
        "section": "rankings",
        "choice": choice,
        "notices": choice.notices,
        "table": table,
        "q": query,
        "elsewhere": [row for row in found or () if row[0] not in choice.ranking.contenders][:_MOST_ELSEWHERE],
        "pager": pager(table.page, {**choice.parameters, "q": query, "sort": table.sort}),
        "this_period": query_string(choice.parameters, period=choice.period.key),
        "ever": query_string(choice.parameters, period="all", q=query),
        "summary": summary(choice),
        **menus(choice),
    }
    return visit.render("rankings", context)


def _rows(choice: BoardSelection, found: list[tuple[int, str, str]] | None) -> Sequence[Standing]:
    """Players short of `min_games` are shown, unranked, to whoever looks for them and when nobody has a rank yet."""
    ranking = choice.ranking
    if found is None and ranking:
        return ranking
    players = ranking.contenders if found is None else [pk for pk, _, _ in found if pk in ranking.contenders]
    rows = [ranking.of(pk) or Standing(UNRANKED, pk, *ranking.contenders[pk]) for pk in players]
    measure, shown = ranking.board.rank_by, choice.visit.privacy.name
    return sorted(
        rows,
        key=lambda row: (
            not is_listed(ranking.board, row.totals),
            row.rank,
            -row.totals.compared(measure),
            shown(row.name),
        ),
    )


def summary(choice: BoardSelection) -> str:
    """The first three, for a link's preview."""
    shown = choice.visit.privacy.name
    leaders = ", ".join(f"{row.rank}. {shown(row.name)} ({choice.figure(row)})" for row in choice.ranking[:3])
    return f"{choice.title}: {leaders}" if leaders else choice.title


@public(standings_only=True)
def rankings_file(visit: LeagueRequest, format: str) -> HttpResponse:
    if format not in FORMATS:
        raise Http404
    choice, privacy = chosen(visit), visit.privacy
    if choice.mistaken:
        # A file has nowhere to say that it holds something other than what was asked for.
        return visit.render("error", {"code": 404, "heading": "No such table", "lines": choice.notices}, status=404)
    measures = privacy.measures()
    rows: Rows = (
        [row.rank, privacy.name(row.name), row.number, *map(row.totals.value, measures)] for row in choice.ranking
    )
    return download(f"{visit.league.slug} {choice.title}", ("rank", "player", "number", *measures), rows, format)
