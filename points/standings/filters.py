"""Which board, days and venues someone asks for."""

from league.core.date_ranges import DateRange
from league.core.errors import Refused
from league.core.names import fold
from league.models import League


def season_range(league: League, name: str) -> DateRange:
    seasons = list(league.seasons.all())
    found = [s for s in seasons if s.name == name] or [s for s in seasons if fold(s.name) == fold(name)]
    if not found:
        raise Refused(f"There is no season “{name}”. Seasons: {', '.join(s.name for s in seasons) or 'none'}.")
    return DateRange(found[0].start, found[0].end)
