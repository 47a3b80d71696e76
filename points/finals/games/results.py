"""The results of finals: which heat a game belongs to, and who finished where."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from league.changes.writing import Write
from league.core.database.bulk import batches, raw_rows
from league.core.errors import Refused
from points.engine.feeds import Placing
from points.engine.periods import Period
from points.finals.series import Series
from tournaments.models import Finish, Game


class HeatResult(NamedTuple):
    """A heat's games are its tables or days. The last gives the places and the field."""

    game: Game
    # In order, without guests, the disqualified and the unplaced.
    places: list[Placing]
    field: int
    # Whoever played in any of them.
    present: frozenset[int]


def heat_result(series: Series, period: Period) -> HeatResult | None:
    """Of a heat, or of a league-wide final."""
    return heat_results([(series, period)])[0]


def heat_results(heats: Iterable[tuple[Series, Period]]) -> list[HeatResult | None]:
    """Of many at once, in the same order."""
    played = [[game for game in heat.games(period) if game.status == Game.Status.FINISHED] for heat, period in heats]
    present, places = defaultdict(list), defaultdict(list)
    columns = ("game", "place", "player", "disqualified", "guest", "player__guest")
    for batch in batches(game.pk for games in played for game in games):
        for pk, place, player, *out in raw_rows(Finish.objects.filter(game__in=batch), *columns):
            present[pk].append(player)
            if place is not None and not any(out):
                places[pk].append(Placing(place, player))

    def result(games: list[Game]) -> HeatResult:
        everyone = frozenset(player for game in games for player in present[game.pk])
        return HeatResult(games[-1], sorted(places[games[-1].pk]), games[-1].players, everyone)

    return [result(games) if games else None for games in played]


def check_heats(write: Write) -> None:
    """Refuse a final's game that belongs to no heat. It runs last, since the same write may have made the heat."""
    known: dict[str, Series] = {}
    problems: list[str] = []
    for batch in batches(sorted(write.finals)):
        for game in Game.objects.filter(pk__in=batch).exclude(final="").select_related("event__venue"):
            if game.final not in known:
                known[game.final] = Series(write.league, game.final)
            if game.final_period and not known[game.final].calendar.holding(game.final_period):
                write.warnings.append(
                    f"{game}: {game.final_period} is in no period of {known[game.final].name}, so this is the final of "
                    "the last period that ended before the game."
                )
            problems += (f"{game}: {problem}" for problem in _heat_problems(known[game.final], game))
    if problems:
        raise Refused(*problems)


def _heat_problems(series: Series, game: Game) -> Iterator[str]:
    period = series.played_for(game.event.date, game.final_period)
    final = series.final(period) if period else series.book.on(game.event.date).finals.get(game.final)
    if final is None or final.per == "league":
        if game.named_heat:
            yield f"{series.name} has no heats, so leave the heat blank"
    elif period is None:
        yield f"no period of {series.name} ended before this date"
    elif (area := series.area_of(game, period)) not in {heat.area for heat in series.heats(period)}:
        heats = "; ".join(heat.heat_name for heat in series.heats(period)) or "none"
        lacking = f"has no heat “{series.areas.name(area)}”" if area and game.named_heat else "has no heat here"
        yield f"{series.name}, {period.title} {lacking}. Give the game's heat, one of: {heats}"
