"""What a host sent with one tap, read strictly."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random, SystemRandom

from league.core.errors import Refused
from league.core.names import tidy
from tournaments.night.state.game_state import GameState, Step
from tournaments.night.state.settings import AwardJudge

_WHOLE = re.compile(r"[0-9]{1,14}|[0-9]{1,3}([, ][0-9]{3}){1,3}")
_MONEY = re.compile(r"([0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2})(\.[0-9]{1,2})?")


class Question(Refused):
    """Only a host can say whether this is right. Sent again with one of `choices` as an `answer`, it is recorded."""

    def __init__(self, text: str, choices: Mapping[str, str], decline: str) -> None:
        super().__init__(text)
        self.choices, self.decline = choices, decline


@dataclass(frozen=True)
class Timing:
    """When an action was made, and what its phone knew. By default: just now, and everything."""

    # Seconds from the tap to its arrival, and the game as it was that long ago.
    delay: float = 0
    then: GameState | None = None
    # Other phones' steps that this one had not shown, in words.
    unseen: Sequence[tuple[Step, str]] = ()
    # The phone's clock can't be trusted, and so nor can `delay`.
    in_doubt: bool = False


@dataclass(frozen=True)
class ActionInput:
    values: Mapping[str, Sequence[str]]
    judge: AwardJudge
    chance: Random = field(default_factory=SystemRandom)
    timing: Timing = field(default_factory=Timing)
    # How many chip cards a player had before this game.
    cards_held: Callable[[int], int] | None = None

    def made(self, state: GameState) -> float:
        return state.now - self.timing.delay

    def then(self, state: GameState) -> GameState:
        """The game as it was at the tap, which is when the rules' time limits apply."""
        return self.timing.then or state

    def unseen(self, kinds: Collection[str], players: Collection[int]) -> list[tuple[Step, str]]:
        return [(step, text) for step, text in self.timing.unseen if step.kind in kinds and step.players & {*players}]

    def choose(self, subject: str, text: str, choices: Mapping[str, str], decline: str = "Don't record it") -> str:
        """The host's choice, or else raise `Question`. An answer holds only for its `subject`."""
        for choice in choices:
            if f"{subject}/{choice}" in self.texts("answer"):
                return choice
        raise Question(text, {f"{subject}/{choice}": label for choice, label in choices.items()}, decline)

    def ask(self, subject: str, text: str, agree: str, decline: str = "Don't record it") -> None:
        self.choose(subject, text, {"yes": agree}, decline)

    def warn(self, subject: str, text: str, agree: str) -> None:
        """Ask a host about something unusual. A program, which has seen no screen, is taken at its word."""
        if self.text("seen"):
            self.ask(subject, text, agree, "No")

    def expect_or_ask(self, count: int, text: str) -> None:
        """For what a player can have several of: the other host may have recorded this one, or another."""
        if self.optional("had", "the count") not in (None, count):
            self.ask(f"had-{count}", f"{text} That makes {count} so far.", "Record one more", "It is the same one")

    def texts(self, key: str) -> list[str]:
        return [text for value in self.values.get(key, ()) if (text := tidy(value))]

    def text(self, key: str) -> str:
        return next(reversed(self.texts(key)), "")

    def whole(self, key: str, what: str, least: int = 0, most: int = 10**12) -> int:
        return _whole(self.text(key), what, least, most)

    def optional(self, key: str, what: str, least: int = 0, most: int = 10**12) -> int | None:
        return self.whole(key, what, least, most) if self.text(key) else None

    def player(self) -> int:
        if not self.text("player"):
            raise Refused("Choose a player first.")
        return self.whole("player", "the player")

    def players(self, key: str) -> list[int]:
        return list(dict.fromkeys(_whole(text, "the player", 0, 10**12) for text in self.texts(key)))

    def expect(self, key: str, count: int, problem: str) -> None:
        """Refuse a tap made on a screen that showed another count, as when two hosts record the same thing."""
        if self.optional(key, "the count") not in (None, count):
            raise Refused(problem)


def money(text: str, what: str) -> Decimal:
    if not _MONEY.fullmatch(text):
        raise Refused(f"Give {what} as an amount such as 120 or 62.50" + (f", not “{text[:20]}”." if text else "."))
    return Decimal(text.replace(",", ""))


def _whole(text: str, what: str, least: int, most: int) -> int:
    if not _WHOLE.fullmatch(text):
        raise Refused(f"Give {what} as a whole number" + (f", not “{text[:20]}”." if text else "."))
    number = int(re.sub("[, ]", "", text))
    if not least <= number <= most:
        raise Refused(f"Give {what} as a number from {least:,} to {most:,}.")
    return number
