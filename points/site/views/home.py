"""A league's home: the race, the latest winners and the next games."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse

from points.engine.boards import Ranking, Standing, Totals, level
from points.engine.finals import Cut
from points.finals.lists import current_lists
from points.site.presenters.leaders import Leader, leader, leaders
from points.site.presenters.seats import PublicList
from points.site.requests import periods
from points.site.requests.board_selection import BoardSelection, current
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.rankings import summary
from points.site.views.results import finished_games, with_winners
from points.site.views.venues import coming, promotions
from points.standings.boards import contenders

_TOP = 10
# When the cut is further down: so many leaders, then so many on either side of the line.
_LEADERS, _AROUND = 5, 3


@public()
def home(visit: LeagueRequest) -> HttpResponse:
    finals = [PublicList(visit, listing) for listing in current_lists(visit.league, visit.today)]
    race = _race(finals[0]) if finals else None
    if race is None:
        choice = current(visit)
        race = {"choice": choice, "leaders": leaders(choice, _TOP)}
    context = {
        "section": "home",
        **race,
        "finals": [one for running in finals for one in (running.awaited(), running) if one],
        "results": with_winners(visit, finished_games(visit)[:5]),
        "coming": coming(visit, 4),
        "promotions": promotions(visit)[:3],
        "summary": summary(race["choice"]) if race["leaders"] else "",
    }
    return visit.render("home", context)


def _race(final: PublicList) -> dict[str, Any] | None:
    """The board of a final's leading route, over its period. None while nobody is on it."""
    visit, listing = final.visit, final.listing
    usual = next(iter(visit.privacy.boards(listing.rules)))
    cuts = [cut for cut in final.cuts if cut.route.per == "league"]
    cut = min(cuts, key=lambda cut: (cut.board.key != usual, cut.slots is None), default=None)
    period = periods.between(listing.final, *listing.period)
    choice = BoardSelection(visit, period, board_key=cut.board.key if cut else "", pinned=True)
    carried = listing.race.results.carried if listing.race and choice.board.rank_by == "wins" else {}
    ranking = _with_carried(choice, carried) if carried else choice.ranking
    if not ranking:
        return None
    above = _above(ranking, cut) if cut else None
    positions = list(range(min(len(ranking), max(_TOP, (above or 0) + _AROUND))))
    if above and len(positions) > _LEADERS + 2 * _AROUND + 2:
        positions = [*range(_LEADERS), *positions[above - _AROUND :]]
    rows: list[Leader] = []
    for position, following in zip(positions, [*positions[1:], positions[-1] + 1], strict=True):
        row = ranking[position]
        seat = listing.seat_of(row.player)
        line = f"{cut.route.name}: cut line" if cut and position + 1 == above else ""
        note = f"In: {seat.route}" if seat else ""
        shown = leader(choice, row)._replace(note=note, cut=line, gap=following - position - 1)
        # Last week's board has no carried wins to compare with.
        rows.append(shown._replace(movement=None) if carried else shown)
    return {"choice": choice, "leaders": rows, "race": final, "cut": cut, "counts_carried": bool(carried)}


def _with_carried(choice: BoardSelection, carried: Mapping[int, int]) -> Ranking:
    """Wins that were carried in count in the race, though on no board."""
    earned = choice.ranking.contenders
    totals = {player: earned[player].totals if player in earned else Totals() for player in carried}
    raised = {player: own._replace(wins=own.wins + carried[player]) for player, own in totals.items()}
    return choice.ranking.updated(carried, contenders(choice.visit.league, raised))


def _above(ranking: Ranking, cut: Cut) -> int | None:
    """How many of the board are above the cut line. None while there is no line."""

    def is_below(row: Standing) -> bool:
        if cut.last:
            return level(cut.board, row.totals) > level(cut.board, cut.last.totals)
        return row.totals.compared(cut.board.rank_by) < (cut.route.at_least or 0) * 100

    if cut.last is None and cut.route.at_least is None:
        return None
    return bisect_left(ranking, True, key=is_below)
