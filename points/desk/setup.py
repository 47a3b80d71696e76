"""What a new league has still to do."""

from dataclasses import dataclass

from django.urls import reverse

from league.access.scope import Scope


@dataclass(frozen=True)
class Step:
    title: str
    why: str
    url: str
    done: bool


def setup_steps(scope: Scope) -> list[Step]:
    """Nothing once there is a result: the other steps are worth taking, but a league can run without them."""
    league = scope.league
    if not scope.is_manager or league.games.exists():
        return []
    return [
        Step("Choose the rules", "", reverse("admin:points_ruleset_changelist"), True),
        Step(
            "Add a venue",
            "Every game is played somewhere, even if only at home.",
            reverse("admin:league_venue_add"),
            scope.venues().exists(),
        ),
        Step(
            "Set the weekly schedule",
            "Players see where to play next, and this desk tells you when a result is late.",
            reverse("admin:tournaments_schedule_add"),
            league.schedules.exists(),
        ),
        Step(
            "Enter the first result",
            "Type the players in finishing order. A new one needs only a name.",
            reverse("admin:tournaments_game_add"),
            False,
        ),
    ]
