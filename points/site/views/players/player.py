"""A player's page: where they stand, and why."""

import datetime
from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect

from league.core.database.prepared import prepared
from league.core.phrases import ordinal
from league.models import League, Player
from league.rules.engine.numbers import decimal
from points.engine.boards import Totals, no_totals
from points.models import Score
from points.site.charts.progress import rank_chart, total_chart
from points.site.presenters import formatting
from points.site.presenters.menus import menus
from points.site.presenters.qualification_status import qualification_status
from points.site.presenters.score_lines import besides, public_lines, wins_and_cards
from points.site.requests.board_selection import BoardSelection, chosen, current
from points.site.requests.league_request import LeagueRequest, public, query_string
from points.site.views.results import label_name
from points.standings.boards import BoardFilter
from points.standings.ledger import LedgerEntry, public_ledger, rounding
from tournaments.models import Knockout
from tournaments.models.games import scoring_games

_TILES = ("points", "games", "wins", "average", "knockouts", "bounties", "cards", "final_chips")
_MONEY_TILES = ("spent", "prizes", "profit", "bounty_money", "season_prizes")
_MOST_RIVALS = 5
_ENTRIES_PER_PAGE = 100
# A final's list is worked out whole after each result. With more players in the race than this, that takes longer
# than all the rest of the page, so "Am I in?" is on a page of its own instead.
MOST_FOR_INLINE_CHANCES = 3000


def find_player(request: LeagueRequest, pk: int) -> Player:
    """For a duplicate that was merged away, the player who was kept."""
    player = get_object_or_404(Player, league=request.league, pk=pk)
    while player.merged_into:
        player = player.merged_into
    return player


@public()
def player(request: LeagueRequest, pk: int) -> HttpResponse:
    player = find_player(request, pk)
    if player.pk != pk:
        # Not for good, as a merge can be undone.
        return redirect(request.url("player", player.pk) + query_string(request.query))
    name, selection = request.privacy.name(player.name, player.pk), chosen(request)
    if not selection.pinned and pk not in selection.ranking.contenders:
        latest = selection.or_latest(f"{name} has", player_id=pk)
        selection = replace(latest, pinned=True) if latest is not selection else selection
    contender, standing = selection.ranking.contenders.get(pk), selection.ranking.of(pk)
    totals = contender.totals if contender else no_totals(selection.board)
    entries = public_ledger(request.privacy, player, selection.board_filter)
    page = request.page(entries[::-1], _ENTRIES_PER_PAGE)
    here = [entry.points for entry in page if not entry.dropped]
    elsewhere = sum(entry.points for entry in entries if not entry.dropped) - sum(here)
    measure = selection.board.measure
    figure = formatting.amount(totals.value(measure), measure, request.league.currency)
    racing = request.final is not None and not player.guest
    crowded = racing and len(current(request).ranking.contenders) > MOST_FOR_INLINE_CHANCES
    context = {
        "section": "rankings",
        "player": player,
        "name": name,
        "selection": selection,
        "notices": selection.notices,
        "standing": standing,
        "movement": standing and selection.movement(standing),
        "games_short": selection.ranking.board.min_games - totals.games if contender and not standing else 0,
        "tiles": _tiles(selection, totals),
        "cards": sum(cards for (cards,) in _cards_of(pk, request.league)),
        "charts": [chart for chart in (total_chart(selection, entries), rank_chart(selection, pk)) if chart],
        "entries": [_entry(request, entry) for entry in page],
        "page": page,
        "scores_points": any(entry.points for entry in entries),
        "rounding": decimal(rounding([elsewhere, *here])),
        "elsewhere": decimal(elsewhere),
        "total": decimal(totals.points),
        "money_apart": _money_apart(selection, totals),
        "total_besides": besides(request, (line for entry in entries for line in entry.lines), ("wins", "cards")),
        "dropped": sum(entry.dropped for entry in entries),
        "drops_next": _drops_next(selection, entries),
        "chances": qualification_status(request, pk) if racing and not crowded else [],
        "chances_apart": racing and crowded,
        "knockouts": _knockouts(selection, pk),
        "summary": f"{ordinal(standing.rank)} with {figure}. {selection.title}" if standing else "",
        **menus(selection),
    }
    return request.render("players/player", context)


@public()
def am_i_in(request: LeagueRequest, pk: int) -> HttpResponse:
    player = find_player(request, pk)
    found = [] if player.guest else qualification_status(request, player.pk)
    context = {
        "section": "final",
        "player": player,
        "name": request.privacy.name(player.name, player.pk),
        "chances": found,
    }
    return request.render("players/qualification_status", context)


def _drops_next(selection: BoardSelection, entries: list[LedgerEntry]) -> dict[str, Any] | None:
    """On a rolling board as it stands today: the oldest day's results, and the first day without them."""
    board, today = selection.board, selection.request.today
    if not (entries and board.rolls and selection.board_filter.dates.end == today):
        return None
    oldest = [entry for entry in entries if entry.date == entries[0].date]

    def is_gone(day: int) -> bool:
        days = board.rolling_days(None, datetime.date.fromordinal(day))
        return bool(days and days[0] > oldest[0].date)

    ahead = range(today.toordinal(), datetime.date.max.toordinal())
    gone = datetime.date.fromordinal(ahead[bisect_left(ahead, True, key=is_gone)])
    return {"played": oldest[0].date, "on": gone, "points": decimal(sum(entry.points for entry in oldest))}


def _money_apart(selection: BoardSelection, totals: Totals) -> str:
    """The lines add up to profit, bounty money and season prizes together, and the boards keep those apart."""
    besides_profit = [measure for measure in ("bounty_money", "season_prizes") if getattr(totals, measure)]
    measures = selection.request.privacy.measures(["profit", *besides_profit]) if besides_profit else ()
    return " and ".join(formatting.amount(totals.value(m), m, selection.request.league.currency) for m in measures)


def _tiles(selection: BoardSelection, totals: Totals) -> list[tuple[str, str]]:
    wanted = [m for m in (*_TILES, *_MONEY_TILES) if getattr(totals, m) or (m in _TILES[:3] and m in selection.in_use)]
    privacy, currency = selection.request.privacy, selection.request.league.currency
    measures = privacy.measures(dict.fromkeys([selection.board.measure, *wanted]))
    return [(formatting.LABELS[m], formatting.figure(totals.value(m), m, currency)) for m in measures]


def _entry(request: LeagueRequest, entry: LedgerEntry) -> dict[str, Any]:
    return vars(entry) | {
        "game": label_name(entry.game),
        "lines": public_lines(request, entry.lines),
        "points": decimal(entry.points),
        "earned": wins_and_cards(request, entry.lines),
    }


def scoring_knockouts() -> QuerySet[Knockout]:
    return Knockout.objects.filter(scoring_games("game__"))


@prepared
def _cards_of(player: int, league: League) -> QuerySet[Any, Any]:
    return Score.objects.live(league).filter(player=player).exclude(cards=0).values_list("cards")


@prepared
def _knockouts_of(player: int, board_filter: BoardFilter) -> QuerySet[Any, Any]:
    rows = board_filter.limit(scoring_knockouts().filter(Q(by=player) | Q(loser=player)), "game__")
    return rows.order_by("pk").values_list("by", "by__name", "loser", "loser__name")


def _knockouts(selection: BoardSelection, pk: int) -> list[tuple[str, int, list[tuple[int, str, int]]]]:
    """For those given and those taken: a heading, how many, and the players most often on the other side."""
    sides: dict[bool, Counter[tuple[int, str]]] = {True: Counter(), False: Counter()}
    for by, by_name, loser, loser_name in _knockouts_of(pk, selection.board_filter):
        sides[by == pk][(loser, loser_name) if by == pk else (by, by_name)] += 1
    public_name = selection.request.privacy.name
    return [
        (
            heading,
            side.total(),
            [(other, public_name(name, other), n) for (other, name), n in side.most_common(_MOST_RIVALS)],
        )
        for heading, side in (("Knockouts given", sides[True]), ("Knockouts taken", sides[False]))
        if any(sides.values())
    ]
