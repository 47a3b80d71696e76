"""A host who taps through a game by the product's own functions, against a clock that the test moves."""

import datetime
import uuid

import pytest

from league.core.errors import Refused
from tests.support.leagues import day, player, venue
from tournaments.night import recording
from tournaments.night.actions import ending, stacks
from tournaments.night.actions.action_input import Question
from tournaments.night.actions.prompts import prompts
from tournaments.night.hosted_game import HostedGame
from tournaments.results.drafts import GameDraft

DATE = "2026-03-03"
NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida", "Jo", *(f"Player {n}" for n in range(11, 41))]


class Host:
    """Values of a tap name players, as in `host.tap("bust", player="Ann", by="Bob", stack={"Ann": 500})`."""

    def __init__(self, league, kind="regular", final="", date=DATE, game=None):
        self.league, self.ids = league, {}
        self.now = datetime.datetime(2026, 3, 3, 19, tzinfo=datetime.UTC)
        blank = GameDraft(day(date), venue(league).pk, (), kind=kind, final=final)
        self.game = game or recording.open_hosted_game(league, None, blank, uuid.uuid4())

    def id(self, name):
        if name not in self.ids:
            self.ids[name] = player(self.league, name).pk
        return self.ids[name]

    def wait(self, minutes=0, seconds=0):
        self.now += datetime.timedelta(minutes=minutes, seconds=seconds)
        return self.state

    def tap(self, kind, token=None, **given):
        values = {}
        for key, value in given.items():
            key = key.strip("_").replace("_", "-") if key != "referred_by" else key
            if isinstance(value, dict):
                values |= {f"{key}-{self.id(name)}": [str(own)] for name, own in value.items()}
            else:
                items = value if isinstance(value, list) else [value]
                values[key] = [
                    str(self.id(item) if key in ("player", "by", "agrees", "instead") else item) for item in items
                ]
        return recording.record(self.game, None, kind, values, token, self.now)

    def refused(self, kind, **given):
        """The refusal's words. Nothing may be stored."""
        before = self.game.steps.count()
        with pytest.raises(Refused) as refusal:
            self.tap(kind, **given)
        assert self.game.steps.count() == before
        return str(refusal.value)

    def asked(self, kind, **given):
        """The question that a tap raises. Nothing may be stored."""
        before = self.game.steps.count()
        with pytest.raises(Question) as question:
            self.tap(kind, **given)
        assert self.game.steps.count() == before
        return question.value

    def answer(self, words, kind, **given):
        """Tap, and answer the question with the choice that has these words."""
        [choice] = (key for key, label in self.asked(kind, **given).choices.items() if words in label)
        return self.tap(kind, **given | {"answer": [*given.get("answer", ()), choice]})

    def phone(self, name):
        """What a phone would send with a tap made now, on an up-to-date screen."""
        return {"phone": name, "seen": self.game.steps.count(), "made": round(self.now.timestamp() * 1000)}

    def check_in(self, *names, **given):
        for name in names:
            self.tap("check-in", player=name, **given)
        return self

    def start(self, players=0, **given):
        self.check_in(*NAMES[:players]).tap("start", **given)
        return self

    def bust(self, *names, by=()):
        for name in names:
            self.tap("bust", player=name, by=by or [])
        return self

    def undo(self, words):
        self.tap("undo", step=self.step(words))

    def step(self, words):
        return next(step.id for step, text in reversed(self.state.log) if words in text)

    def next_game(self):
        following = Host(self.league, game=recording.next_game(self.tap("next")))
        following.now = self.now
        return following

    @property
    def hosted(self):
        self.game.refresh_from_db()
        return HostedGame(self.game, self.now)

    @property
    def state(self):
        return self.hosted.state

    def entry(self, name):
        return self.state.entries[self.id(name)]

    def stack(self, name):
        state = self.state
        return stacks.stack(state, state.entries[self.id(name)])

    def names(self, entries):
        state = self.state
        return [state.name(entry.player) for entry in entries]

    def at_table(self, table):
        return self.names(self.state.by_table()[table])

    @property
    def table_sizes(self):
        return [len(entries) for entries in self.state.by_table().values()]

    @property
    def places(self):
        state = self.state
        return {state.name(pk): place for pk, place in ending.places(state).items()}

    @property
    def prizes(self):
        state = self.state
        return {state.name(pk): prize for pk, prize in ending.prizes(state).items() if prize}

    @property
    def prompts(self):
        return [prompt.text for prompt in prompts(self.state)]
