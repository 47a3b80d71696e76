"""A game's stored steps, read as its state and added to."""

import datetime
from collections.abc import Mapping, Sequence
from functools import cached_property
from uuid import UUID

from league.models import Player, User
from league.rules.versions import rulebook
from tournaments.models import Game, NightStep
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.game_settings import award_judge, game_settings
from tournaments.night.state.game_state import Data, GameState, Step
from tournaments.night.state.replay import UNDO, apply, replay
from tournaments.night.state.settings import AwardJudge
from tournaments.results.door_lists import DoorList, door_list_for
from tournaments.results.drafts import GameDraft


class HostedGame:
    """A game that is, or was, run from a host's screen, as it stands at `now`. Raises `Refused`."""

    def __init__(self, game: Game, now: datetime.datetime) -> None:
        self.game, self.now, self.league, self.event = game, now, game.league, game.event
        self.blank = GameDraft(self.event.date, self.event.venue_id, (), game.label, game.kind, game.final)
        self._rules = rulebook(self.league).on(self.event.date)
        self.settings = game_settings(self.league, self._rules, game.kind, game.final)
        rows = game.steps.order_by("number").values_list("number", "at", "kind", "data")
        self.steps = [Step(number, at.timestamp(), kind, data) for number, at, kind, data in rows]
        self.names: dict[int, str] = {}
        # For a player who was merged away after checking in, the one who was kept.
        self.kept: dict[int, int] = {}
        arrivals = {step.data["player"] for step in self.steps if step.kind == "check-in"}
        for pk, name, kept in Player.objects.filter(pk__in=arrivals).values_list("pk", "name", "merged_into"):
            self.names[pk] = name
            if kept:
                self.kept[pk] = kept
        self.state = self.replayed(self.steps)
        # About the step just added, to be shown once.
        self.warnings: list[str] = []

    @property
    def is_running(self) -> bool:
        return self.game.status == Game.Status.RUNNING

    @property
    def minimum_age(self) -> int:
        return max(self.settings.rules.minimum_age, self.event.venue.minimum_age or 0)

    @cached_property
    def judge(self) -> AwardJudge:
        return award_judge(self._rules, self.blank)

    @cached_property
    def door_list(self) -> DoorList | None:
        return door_list_for(self.league, self.game.final, self.event.date) if self.game.final else None

    def action_input(self, values: Mapping[str, Sequence[str]]) -> ActionInput:
        return ActionInput(values, self.judge)

    def last(self, kind: str) -> Step | None:
        return next((step for step in reversed(self.steps) if step.kind == kind), None)

    def replayed(self, steps: Sequence[Step]) -> GameState:
        return replay(self.settings, self.event.venue.tables, steps, self.names, self.now.timestamp())

    def add(self, kind: str, data: Data, user: User | None, token: UUID | None = None) -> None:
        """Store a step, if it follows from those before it. The caller holds the league's lock."""
        steps = [*self.steps, Step(len(self.steps) + 1, self.now.timestamp(), kind, data)]
        if kind == UNDO:
            self.state = self.replayed(steps)
        else:
            apply(self.state, steps[-1])
        self.steps = steps
        step = NightStep(game=self.game, number=len(steps), at=self.now, user=user, kind=kind, data=data, token=token)
        step.player_id = data["player"] if kind == "check-in" else None
        step.save()
