"""The heat that a final's game names."""

from league.core.errors import Refused
from league.models import League
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from league.rules.versions import rulebook
from tournaments.results.drafts import GameDraft


def named_area(league: League, game: GameDraft) -> Area:
    """The whole league if it names none. Raises `Refused`."""
    final = rulebook(league).on(game.date).finals.get(game.final) if game.heat else None
    if final is None:
        return WHOLE_LEAGUE
    if final.per == "league":
        raise Refused(f"{final.name} has no heats, so leave the heat blank")
    return Areas(league).find(final.per, game.heat)


def heat_as_stored(league: League, game: GameDraft) -> str:
    """The heat's name as it will be read back. One whose venue is yet to be made stays as it was written."""
    try:
        return Areas(league).name(named_area(league, game))
    except Refused:
        return game.heat
