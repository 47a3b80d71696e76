"""One game's results."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import get_object_or_404

from league.core.database.prepared import prepared
from league.core.fixed_point import money
from league.core.names import natural_order
from league.core.phrases import listed
from league.rules.engine.numbers import decimal
from points.site.presenters.corrections import correction_notices
from points.site.presenters.score_lines import public_lines, wins_and_cards
from points.site.requests.league_request import LeagueRequest, public
from points.site.views.results import game_name
from points.standings.ledger import game_lines
from tournaments.models import Finish, Game, Knockout
from tournaments.results.scoring import bounties_worn


@public()
def game(request: LeagueRequest, pk: int) -> HttpResponse:
    game = get_object_or_404(Game.objects.select_related("event__venue"), league=request.league, pk=pk)
    rows = list(_rows(request, game)) if game.status == Game.Status.FINISHED else []
    several = len(_finished_at(game.event_id)) > 1
    others = sorted(game.event.games.finished(), key=lambda other: natural_order(other.label)) if several else []
    leaders = ", ".join(f"{row['place']}. {row['name']}" for row in rows[:3] if row["place"])
    context = {
        "section": "results",
        "game": game,
        "name": game_name(request, game),
        "rows": rows,
        "players": request.url("search"),
        "corrections": correction_notices(request.privacy, game),
        "scores_points": any(row["points"] for row in rows),
        "unlisted": game.players - len(rows),
        "other_games": [(other, game_name(request, other)) for other in others],
        "summary": f"{game.players} players. {leaders}" if leaders else "",
    }
    return request.render("games/game", context)


class _Finish(NamedTuple):
    player_id: int
    place: int | None
    disqualified: bool
    guest: bool
    # In units.
    prize: int | None
    name: str
    is_a_guest: bool


@prepared
def _finishes_of(game: int) -> QuerySet[Any, Any]:
    columns = (*_Finish._fields[:-2], "player__name", "player__guest")
    return Finish.objects.filter(game=game).order_by("pk").values_list(*columns)


@prepared
def _knockouts_in(game: int) -> QuerySet[Any, Any]:
    return Knockout.objects.filter(game=game, bust=0).order_by("position").values_list("loser_id", "by_id")


@prepared
def _finished_at(event: int) -> QuerySet[Any, Any]:
    return Game.objects.finished().filter(event=event).values_list("pk")


def _rows(request: LeagueRequest, game: Game) -> Iterator[dict[str, Any]]:
    finishes = list(map(_Finish._make, _finishes_of(game.pk)))
    finishes.sort(key=lambda finish: (finish.disqualified, finish.place is None, finish.place or 0))
    names = {finish.player_id: request.privacy.name(finish.name, finish.player_id) for finish in finishes}
    holders = Counter(finish.place for finish in finishes)
    lines_of = game_lines(request.league, game, names)
    worn = bounties_worn(request.league, game) if game.has_wearers else {}
    out_by = defaultdict(list)
    for loser, by in _knockouts_in(game.pk):
        out_by[loser].append(names.get(by, "another player"))
    for finish in finishes:
        lines = lines_of.get(finish.player_id, [])
        earned = wins_and_cards(request, lines)
        if not lines and finish.prize and request.privacy.shows_money:
            earned = f"{money(decimal(finish.prize), request.league.currency)} prize"
        notes = {
            "Guest": finish.guest or finish.is_a_guest,
            "Disqualified": finish.disqualified,
            "Tied": finish.place and holders[finish.place] > 1,
            f"Bounty: {listed(worn.get(finish.player_id, ()))}": worn.get(finish.player_id),
            f"Out to {listed(out_by[finish.player_id])}": out_by[finish.player_id],
        }
        yield {
            "player": finish.player_id,
            "name": names[finish.player_id],
            "place": None if finish.disqualified else finish.place,
            "notes": " · ".join(note for note, applies in notes.items() if applies),
            "points": decimal(sum(line.points for line in lines)),
            "scored": bool(lines),
            "earned": earned,
            "lines": public_lines(request, lines),
        }
