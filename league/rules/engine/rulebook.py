"""Which rules, promotions and seasons apply on a day."""

import datetime
from dataclasses import dataclass
from decimal import Decimal
from fnmatch import fnmatchcase
from functools import cached_property

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.rules import Board, Rules


@dataclass(frozen=True)
class Promotion:
    start: datetime.date
    end: datetime.date
    venue: int | None
    points: Decimal | None
    wins: int | None
    # 0 for Monday. With none, every day.
    weekdays: tuple[int, ...] = ()

    def covers(self, day: datetime.date, venue: int) -> bool:
        on_the_day = self.start <= day <= self.end and (not self.weekdays or day.weekday() in self.weekdays)
        return on_the_day and self.venue in (None, venue)


@dataclass(frozen=True)
class Season:
    start: datetime.date
    end: datetime.date
    name: str
    # 0 for one that is not stored yet.
    id: int = 0


@dataclass(frozen=True)
class Rulebook:
    """Every version of the rules, oldest first, each with the day it starts; and the promotions."""

    versions: tuple[tuple[datetime.date, Rules], ...]
    promotions: tuple[Promotion, ...] = ()
    seasons: tuple[Season, ...] = ()

    def on(self, day: datetime.date | None = None) -> Rules:
        """The rules in force on a day, or the newest. The first version reaches back for ever."""
        for start, rules in reversed(self.versions):
            if day is None or start <= day:
                return rules
        return self.versions[0][1]

    def multipliers(self, day: datetime.date, venue: int) -> tuple[Decimal, int]:
        """For points and for wins. Where promotions overlap, the largest applies."""
        running = [p for p in self.promotions if p.covers(day, venue)]
        points = max((p.points for p in running if p.points is not None), default=Decimal(1))
        return points, max((p.wins for p in running if p.wins is not None), default=1)

    def seasons_like(self, pattern: str) -> list[Season]:
        """Oldest first, in any letter case. A star stands for any text."""
        # Only the star and the question mark are special, so a bracket is escaped.
        wanted = pattern.casefold().replace("[", "[[]")
        matching = (season for season in self.seasons if fnmatchcase(season.name.casefold(), wanted))
        return sorted(matching, key=lambda season: (season.start, season.end)) if pattern else []

    def kind_of_final(self, day: datetime.date, key: str) -> str:
        """What a final that is played on a day scores as. Blank if it earns nothing."""
        finals = self.on(day).finals
        return finals[key].kind if key in finals else ""

    def board_formulas(self, day: datetime.date, kind: str) -> list[Formula]:
        """The formulas of every board that could show a game: those of its own and of later versions."""
        found = {
            board.formula.text: board.formula
            for last_day, board in self._formula_boards
            if board.formula and day < last_day and (board.kinds is None or kind in board.kinds)
        }
        return list(found.values())

    @cached_property
    def places_bounties(self) -> bool:
        """Whether any version has a bounty that places itself."""
        return any(bounty.on for _, rules in self.versions for bounty in rules.bounties.values())

    @cached_property
    def token(self) -> object:
        """Stands for this very rulebook in the key of a cache."""
        return object()

    @cached_property
    def _formula_boards(self) -> list[tuple[datetime.date, Board]]:
        ends = [*(start for start, _ in self.versions[1:]), datetime.date.max]
        versions = zip(ends, self.versions, strict=True)
        return [(end, board) for end, (_, rules) in versions for board in rules.boards.values() if board.formula]
