"""A game's stored steps, read as its state and added to."""

import datetime
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from uuid import UUID

from django.conf import settings as django_settings
from django.utils.module_loading import import_string

from league.core.names import fold
from league.models import Player, User
from league.rules.versions import rulebook
from tournaments.models import Game, NightStep
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.delays import phone_id, read_timing
from tournaments.night.game_settings import award_judge, game_settings, with_pools
from tournaments.night.state.game_state import Data, GameState, Step
from tournaments.night.state.replay import UNDO, apply, replay
from tournaments.night.state.settings import AwardJudge
from tournaments.results.checks.door_lists import DoorList, door_list_for
from tournaments.results.drafts import GameDraft


def told_apart(names: Mapping[int, str], numbers: Mapping[int, str]) -> dict[int, str]:
    """Players who share a name get their league number after it."""
    times = Counter(map(fold, names.values()))
    return {
        pk: f"{name} #{numbers[pk]}" if times[fold(name)] > 1 and pk in numbers else name for pk, name in names.items()
    }


class HostedGame:
    """A game that is, or was, run from a host's screen, as it stands at `now`. Raises `Refused`."""

    def __init__(self, game: Game, now: datetime.datetime) -> None:
        self.game, self.now, self.league, self.event = game, now, game.league, game.event
        self.blank = GameDraft(
            self.event.date, self.event.venue_id, (), game.label, game.kind, game.final, heat=game.named_heat
        )
        self._rules = rulebook(self.league).on(self.event.date)
        self.settings = game_settings(self.league, self._rules, game.kind, game.final)
        if not game.final:
            self.settings = with_pools(self.settings, self.league, self._rules, self.event, game.kind)
        rows = game.steps.order_by("number").values_list("number", "at", "kind", "data")
        self.steps = [Step(number, at.timestamp(), kind, data) for number, at, kind, data in rows]
        # `names` are as the screens show them, and `real_names` as the league has them.
        self.names: dict[int, str] = {}
        self.real_names: dict[int, str] = {}
        self.numbers: dict[int, str] = {}
        # For a player who was merged away after checking in, the one who was kept.
        self.kept: dict[int, int] = {}
        arrivals = {step.data["player"] for step in self.steps if step.kind == "check-in"}
        self.meet(Player.objects.filter(pk__in=arrivals).only("name", "number", "merged_into"))
        self.state = self.replayed(self.steps)
        # About the step just added, to be shown once.
        self.warnings: list[str] = []
        # Someone whom this action added to the league.
        self.walk_in: int | None = None
        # What new steps keep of how their action arrived.
        self._arrival: Data = {}

    def meet(self, players: Collection[Player]) -> None:
        for player in players:
            self.real_names[player.pk], self.numbers[player.pk] = player.name, player.number
            if player.merged_into_id:
                self.kept[player.pk] = player.merged_into_id
        self.names.update(told_apart(self.real_names, self.numbers))

    def cards_held(self, players: Collection[int]) -> dict[int, int]:
        """The chip cards that players hold, by the games that count so far."""
        held = import_string(django_settings.CARDS_HELD)(self.league, [self.kept.get(pk, pk) for pk in players])
        return {pk: held.get(self.kept.get(pk, pk), 0) for pk in players}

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
        game = self.blank
        return door_list_for(self.league, game.final, game.date, None, game.venue, game.heat) if game.final else None

    def action_input(self, values: Mapping[str, Sequence[str]]) -> ActionInput:
        return ActionInput(values, self.judge, cards_held=lambda player: self.cards_held([player])[player])

    def receive(self, values: Mapping[str, Sequence[str]]) -> ActionInput:
        """An action, with when it was made and what its phone knew. Steps added from now on keep both."""
        action = self.action_input(values)
        timing = read_timing(action, self.state, self.steps, self._state_at)
        self._arrival = {key: value for key, value in (("delay", timing.delay), ("phone", phone_id(action))) if value}
        return replace(action, timing=timing)

    def _state_at(self, moment: float) -> GameState:
        steps = self.steps[: max((step.id for step in self.steps if step.at <= moment), default=0)]
        return replay(self.settings, self.event.venue.tables, steps, self.names, moment)

    def last(self, kind: str) -> Step | None:
        return next((step for step in reversed(self.steps) if step.kind == kind), None)

    def replayed(self, steps: Sequence[Step]) -> GameState:
        return replay(self.settings, self.event.venue.tables, steps, self.names, self.now.timestamp())

    def add(self, kind: str, data: Data, user: User | None, token: UUID | None = None) -> None:
        """Store a step, if it follows from those before it. The caller holds the league's lock."""
        data = self._arrival | data
        steps = [*self.steps, Step(len(self.steps) + 1, self.now.timestamp(), kind, data)]
        if kind == UNDO:
            self.state = self.replayed(steps)
        else:
            apply(self.state, steps[-1])
        self.steps = steps
        step = NightStep(game=self.game, number=len(steps), at=self.now, user=user, kind=kind, data=data, token=token)
        step.player_id = data["player"] if kind == "check-in" else None
        step.save()
