"""Lists of finished games with their winners."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import QuerySet
from django.http import HttpResponse

from league.rules.engine.facts import Played
from league.rules.engine.keys import title
from league.rules.engine.wins import win_lines
from points.site.requests.board_selection import chosen
from points.site.requests.league_request import LeagueRequest, public
from points.standings.filters import VenueFilter
from tournaments.models import Finish, Game

_PER_PAGE = 30


@dataclass(frozen=True)
class Result:
    game: Game
    name: str
    winners: list[str]


def finished_games(request: LeagueRequest, venue_filter: VenueFilter | None = None) -> QuerySet[Game]:
    games = Game.objects.finished().filter(event__league=request.league).select_related("event__venue")
    if venue_filter and venue_filter.venues is not None:
        games = games.filter(event__venue_id__in=venue_filter.venues)
    return games.order_by("-event__date", "-pk")


def game_name(request: LeagueRequest, game: Game) -> str:
    """The final that it was, or its label and any unusual kind."""
    rules = request.book.on(game.event.date)
    if game.final:
        return rules.finals[game.final].name if game.final in rules.finals else title(game.final)
    usual = game.kind not in rules.kinds or game.kind == next(iter(rules.kinds))
    return label_name(game.label) if usual else f"{label_name(game.label)}, {rules.kinds[game.kind].name.lower()}"


def label_name(label: str) -> str:
    return f"Game {label}" if label.isdecimal() else label


def with_winners(request: LeagueRequest, games: Iterable[Game]) -> list[Result]:
    games = list(games)
    placed = defaultdict(list)
    finishes = Finish.objects.filter(game__in=games, place__isnull=False).order_by("place", "pk")
    for game_id, place, name, pk in finishes.values_list("game_id", "place", "player__name", "player"):
        placed[game_id].append((place or 0, request.privacy.name(name, pk)))
    results = []
    for game in games:
        winning = _winning_places(request, game, Counter(place for place, _ in placed[game.pk]))
        winners = [name for place, name in placed[game.pk] if place in winning]
        results.append(Result(game, game_name(request, game), winners))
    return results


def _winning_places(request: LeagueRequest, game: Game, holders: Counter[int]) -> set[int]:
    kind = request.book.on(game.event.date).kinds.get(game.kind)
    if kind is None or game.final:
        return {1}
    played = Played(
        game.pk, game.event.date, game.event.venue_id, game.kind, game.players, (), game.tables, game.remaining
    )
    return {1, *(place for place, lines in win_lines(kind, played, holders, 1).items() if lines[0].wins)}


@public()
def results(request: LeagueRequest) -> HttpResponse:
    selection = chosen(request)
    page = request.page(finished_games(request, selection.venue_filter), _PER_PAGE)
    context = {
        "section": "results",
        "venue_filter": selection.venue_filter,
        "notices": selection.notices if selection.mistaken else [],
        "results": with_winners(request, page),
        "count": page.paginator.count,
        "page": page,
    }
    return request.render("games/results", context)
