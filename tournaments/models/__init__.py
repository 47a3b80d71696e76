from tournaments.models.extras import Adjustment, Award
from tournaments.models.games import Event, Finish, Game, Knockout

__all__ = [
    "Adjustment",
    "Award",
    "Event",
    "Finish",
    "Game",
    "Knockout",
]
