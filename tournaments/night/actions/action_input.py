"""What a host sent with one tap, read strictly."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from random import Random, SystemRandom

from league.core.errors import Refused
from league.core.names import tidy
from tournaments.night.state.settings import AwardJudge

_WHOLE = re.compile(r"[0-9]{1,12}|[0-9]{1,3}([, ][0-9]{3}){1,3}")
_MONEY = re.compile(r"([0-9]{1,9}|[0-9]{1,3}(,[0-9]{3}){1,2})(\.[0-9]{1,2})?")


@dataclass(frozen=True)
class ActionInput:
    values: Mapping[str, Sequence[str]]
    judge: AwardJudge
    chance: Random = field(default_factory=SystemRandom)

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
