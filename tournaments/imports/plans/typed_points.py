"""Holding the points that a sheet gives against those that the rules give."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from league.core.errors import Refused
from league.core.fixed_point import LARGEST, plain
from league.models import League
from tournaments.models import Award
from tournaments.results.drafts import GameDraft
from tournaments.results.scoring import Earned, preview_game

_FEWEST_THAT_SHOW_A_PATTERN = 3


def disagreements(
    typed: Mapping[int, Decimal], earned: Mapping[int, Earned], game_id: int | None
) -> Iterator[tuple[int, str]]:
    """Beside places, points are only a cross-check. Gives each player whose points fail it, with a warning."""
    for player, points in typed.items():
        if player in earned and abs(points) <= LARGEST and plain(points) != plain(earned[player].points):
            aside = " before awards" if game_id and Award.objects.filter(game=game_id, player=player).exists() else ""
            given = plain(earned[player].points)
            yield player, f"the sheet says {plain(points)} points, but the rules give {given}{aside}"


def likely_slips(league: League, game: GameDraft, name: Callable[[int], str]) -> Iterator[tuple[int, str]]:
    """Without places, points stand as given. Where most are what the rules give for some place, the rest are odd."""
    typed = {f.player: plain(f.points) for f in game.finishes if f.points is not None and not f.guest}
    if len(typed) <= _FEWEST_THAT_SHOW_A_PATTERN:
        return
    placed = tuple(f._replace(place=at, points=None, guest=False) for at, f in enumerate(game.finishes, 1))
    try:
        usual = {plain(each.points) for each in preview_game(league, replace(game, finishes=placed), name).values()}
    except Refused:
        # The game is not scored by place, so a formula that fails for one does no harm.
        return
    odd = {player: points for player, points in typed.items() if points not in usual}
    if len(set(typed.values()) & usual) >= _FEWEST_THAT_SHOW_A_PATTERN and 2 * len(odd) < len(typed):
        for player, points in odd.items():
            yield (
                player,
                f"{points} points stand as given, but unlike most here they are not what the rules give a place",
            )
