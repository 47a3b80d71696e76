"""Two players head to head, over every game that both have played."""

from collections import Counter

from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect

from points.site.presenters.paging import pager
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.player import find_player, scoring_knockouts
from tournaments.models import Finish, Game

_MOST_OFFERED = 12
_PER_PAGE = 30


@public()
def rivals(request: LeagueRequest, pk: int) -> HttpResponse:
    """Whom to compare with: those found by a search, or else those met most often."""
    player, query = find_player(request, pk), request.query.get("q", "")
    if query:
        found = request.privacy.search(query, _MOST_OFFERED + 1)
        offered = [(other, name, f"No. {number}") for other, name, number in found if other != player.pk]
        if len(offered) == 1:
            return redirect(request.url("versus", player.pk, offered[0][0]))
    else:
        met = Finish.objects.filter(game__in=Game.objects.scoring().filter(finishes__player=player)).exclude(
            player=player
        )
        often = met.values_list("player_id", "player__name").annotate(games=Count("pk")).order_by("-games", "player_id")
        offered = [
            (other, request.privacy.name(name), f"{games} game{'s' * (games != 1)} together")
            for other, name, games in often[:_MOST_OFFERED]
        ]
    context = {"player": player, "name": request.privacy.name(player.name), "offered": offered, "q": query}
    return request.render("players/rivals", {"section": "rankings", **context})


@public()
def versus(request: LeagueRequest, pk: int, other: int) -> HttpResponse:
    one, two = find_player(request, pk), find_player(request, other)
    if one == two:
        return redirect(request.url("rivals", one.pk))
    finishes = Finish.objects.filter(game__status=Game.Status.FINISHED, game__final="")
    theirs = dict(finishes.filter(player=two).values_list("game_id", "place"))
    own = finishes.filter(player=one).order_by("-game__event__date", "-game_id")
    columns = ("game_id", "game__event__date", "game__event__venue__name", "place")
    games = [
        (*row, theirs[row[0]], _ahead(row[-1], theirs[row[0]])) for row in own.values_list(*columns) if row[0] in theirs
    ]
    ahead = Counter(game[-1] for game in games)
    knockouts = Counter(
        scoring_knockouts().filter(Q(by=one, loser=two) | Q(by=two, loser=one)).values_list("by", flat=True)
    )
    page = Paginator(games, _PER_PAGE).get_page(request.whole("page"))
    names = request.privacy.name(one.name), request.privacy.name(two.name)
    context = {
        "section": "rankings",
        "sides": [(one.pk, names[0]), (two.pk, names[1])],
        "names": names,
        "count": len(games),
        "level": ahead[0],
        "bars": [
            ("Finished ahead", ahead[1], ahead[2]),
            ("Finished first", *(sum(game[column] == 1 for game in games) for column in (3, 4))),
            ("Knocked the other out", knockouts[one.pk], knockouts[two.pk]),
        ],
        "games": page,
        "pager": pager(page, {}),
        "summary": f"{names[0]} {ahead[1]}, {names[1]} {ahead[2]}, in {len(games)} games together.",
    }
    return request.render("players/versus", context)


def _ahead(one: int | None, two: int | None) -> int:
    """1 or 2 for the player who finished ahead, or 0. Any place is ahead of none."""
    if one == two:
        return 0
    return 1 if two is None or (one is not None and one < two) else 2
