"""Two players head to head, over every game that both have played."""

import datetime
from collections import Counter
from typing import NamedTuple

import django_tables2 as tables
from django.db.models import Count, Q
from django.http import HttpResponse
from django.shortcuts import redirect

from league.core.phrases import counted
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.players.player import find_player, scoring_knockouts
from tournaments.models import Finish, Game
from tournaments.models.games import scoring_games

_MOST_OFFERED = 12
_PER_PAGE = 30
_GAME = tables.TemplateColumn(template_name="points/site/tables/game_cell.html", verbose_name="Game")


class _Meeting(NamedTuple):
    game: int
    date: datetime.date
    venue: str
    # The two players' places.
    one: int | None
    two: int | None

    @property
    def ahead(self) -> str:
        """Which of the two finished ahead, if either. Any place is ahead of none."""
        if self.one == self.two:
            return ""
        return "one" if self.two is None or (self.one is not None and self.one < self.two) else "two"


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
        played = Game.objects.scoring().filter(finishes__player=player)
        met = Finish.objects.filter(game__in=played).exclude(player=player)
        often = met.values_list("player_id", "player__name").annotate(games=Count("pk")).order_by("-games", "player_id")
        offered = [
            (other, request.privacy.name(name, other), f"{counted(games, 'game')} together")
            for other, name, games in often[:_MOST_OFFERED]
        ]
    context = {"player": player, "name": request.privacy.name(player.name, player.pk), "offered": offered, "q": query}
    return request.render("players/rivals", {"section": "rankings", **context})


@public()
def versus(request: LeagueRequest, pk: int, other: int) -> HttpResponse:
    one, two = find_player(request, pk), find_player(request, other)
    if one == two:
        return redirect(request.url("rivals", one.pk))
    finishes = Finish.objects.filter(scoring_games("game__"))
    theirs = dict(finishes.filter(player=two).values_list("game_id", "place"))
    own = finishes.filter(player=one).order_by("-game__event__date", "-game_id")
    rows = own.values_list("game_id", "game__event__date", "game__event__venue__name", "place")
    games = [_Meeting(pk, date, venue, place, theirs[pk]) for pk, date, venue, place in rows if pk in theirs]
    ahead = Counter(game.ahead for game in games)
    knockouts = Counter(
        scoring_knockouts().filter(Q(by=one, loser=two) | Q(by=two, loser=one)).values_list("by", flat=True)
    )
    names = request.privacy.name(one.name, one.pk), request.privacy.name(two.name, two.pk)
    page = request.page(games, _PER_PAGE)
    columns = [("game", _GAME), ("one", _place_column("one", names[0])), ("two", _place_column("two", names[1]))]
    context = {
        "section": "rankings",
        "sides": [(one.pk, names[0]), (two.pk, names[1])],
        "names": names,
        "count": len(games),
        "level": ahead[""],
        "bars": [
            ("Finished ahead", ahead["one"], ahead["two"]),
            ("Finished first", sum(game.one == 1 for game in games), sum(game.two == 1 for game in games)),
            ("Knocked the other out", knockouts[one.pk], knockouts[two.pk]),
        ],
        "table": tables.Table(list(page), extra_columns=columns, orderable=False, attrs={"class": "meetings"}),
        "page": page,
        "summary": f"{names[0]} {ahead['one']}, {names[1]} {ahead['two']}, in {len(games)} games together.",
    }
    return request.render("players/versus", context)


def _place_column(side: str, name: str) -> tables.Column:
    attrs = {"th": {"class": "figure"}, "td": {"class": lambda record: "figure" + " ahead" * (record.ahead == side)}}
    return tables.TemplateColumn(template_name="points/site/tables/place_cell.html", verbose_name=name, attrs=attrs)
