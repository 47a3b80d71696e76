from tournaments.models.extras import Adjustment, Award
from tournaments.models.games import Event, Finish, Game, Knockout
from tournaments.models.schedules import Schedule

__all__ = [
    "Adjustment",
    "Award",
    "Event",
    "Finish",
    "Game",
    "Knockout",
    "Schedule",
]
