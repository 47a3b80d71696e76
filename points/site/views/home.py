"""A league's home: the race, the latest winners and the next games."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse

from points.engine.boards import Ranking, Standing, Totals, level
from points.engine.prospects import Cut
from points.finals.lists import current_lists_for_page
from points.finals.qualifying.seat_lists import routes_of
from points.site.news.views import _latest, _pinned
from points.site.presenters.coming_games import coming_games
from points.site.presenters.leaders import Leader, leader, leaders
from points.site.presenters.pools import pool_links
from points.site.presenters.seats import PublicList
from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection, current
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.rankings import summary
from points.site.views.results import finished_games, with_winners
from points.site.views.venues import promotions
from points.standings.boards import contenders, contest, ranking_of

_TOP = 10
# When the cut is further down: so many leaders, then so many on either side of the line.
_LEADERS, _AROUND = 5, 3


@public()
def home(request: LeagueRequest) -> HttpResponse:
    finals = [PublicList(request, listing) for listing in current_lists_for_page(request.league, request.today)]
    race = next((_race(request, final) for final in finals if not final.listing.has_heats), None)
    if race is None:
        selection = current(request)
        race = {"selection": selection, "leaders": leaders(selection, _TOP)}
    context = {
        "section": "home",
        **race,
        "finals": [one for running in finals for one in (running.awaited(), running) if one],
        "results": with_winners(request, finished_games(request)[:5]),
        "coming": coming_games(request, 4),
        "pools": pool_links(request, request.today),
        "pinned": _pinned(request),
        "posts": _latest(request),
        "promotions": promotions(request)[:3],
        "summary": summary(race["selection"]) if race["leaders"] else "",
    }
    return request.render("home", context)


def _race(request: LeagueRequest, final: PublicList) -> dict[str, Any] | None:
    """The board of a final's leading route, over its period. None while nobody is on it."""
    listing = final.listing
    usual = next(iter(request.privacy.boards(listing.rules)))
    cuts = [cut for cut in final.cuts if cut.route.per == "league"]
    cut = min(cuts, key=lambda cut: (cut.board.key != usual, cut.slots is None), default=None)
    period = periods.between(listing.final, *listing.period)
    selection = BoardSelection(request, period, board_key=cut.board.key if cut else "", pinned=True)
    carried = listing.race.results.carried if listing.race and selection.board.rank_by == "wins" else {}
    ranking = _with_carried(selection, carried) if carried else selection.ranking
    if not ranking:
        return None
    above = _above(ranking, cut) if cut else None
    positions = list(range(min(len(ranking), max(_TOP, (above or 0) + _AROUND))))
    if above and len(positions) > _LEADERS + 2 * _AROUND + 2:
        positions = [*range(_LEADERS), *positions[above - _AROUND :]]
    rows: list[Leader] = []
    routes = routes_of(listing.seats)
    for position, following in zip(positions, [*positions[1:], positions[-1] + 1], strict=True):
        row = ranking[position]
        line = f"{cut.route.name}: cut line" if cut and position + 1 == above else ""
        note = f"In: {routes[row.player]}" if row.player in routes else ""
        entry = leader(selection, row)._replace(note=note, cut=line, gap=following - position - 1)
        # Last week's board has no carried wins to compare with.
        rows.append(entry._replace(movement=None) if carried else entry)
    return {"selection": selection, "leaders": rows, "race": final, "cut": cut, "counts_carried": bool(carried)}


def _with_carried(selection: BoardSelection, carried: Mapping[int, int]) -> Ranking:
    """Wins that were carried in count in the race, though on no board."""
    if not selection.board.is_plain:
        league = selection.request.league
        return ranking_of(league, contest(league, selection.board_filter).carrying(carried))
    earned = selection.ranking.contenders
    totals = {player: earned[player].totals if player in earned else Totals() for player in carried}
    raised = {player: own._replace(wins=own.wins + carried[player]) for player, own in totals.items()}
    return selection.ranking.updated(carried, contenders(selection.request.league, raised))


def _above(ranking: Ranking, cut: Cut) -> int | None:
    """How many of the board are above the cut line. None while there is no line."""

    def is_below(row: Standing) -> bool:
        if cut.last:
            return level(cut.board, row.totals) > level(cut.board, cut.last.totals)
        return row.totals.compared(cut.board.rank_by) < (cut.limits.at_least or 0) * 100

    if cut.last is None and cut.limits.at_least is None:
        return None
    return bisect_left(ranking, True, key=is_below)
