"""The tournament clock. It reads no time itself: it is moved on to each moment that it is given, in seconds."""

from dataclasses import dataclass

from league.rules.engine.night_rules import Level, NightRules

MINUTE = 60


@dataclass
class Clock:
    rules: NightRules
    # The moment that it has been moved on to.
    at: float = 0
    running: bool = False
    # The position in the rules' levels, how long that level lasts, and how much of it has gone.
    index: int = 0
    length: float = 0
    into: float = 0
    # Time since the start, without pauses.
    played: float = 0
    held: bool = False
    # Time that hosts jumped over by changing the level. Going back makes it negative.
    skipped: float = 0

    @property
    def level(self) -> Level | None:
        return self.rules.levels[self.index] if self.index < len(self.rules.levels) else None

    @property
    def is_last(self) -> bool:
        return self.index >= len(self.rules.levels) - 1

    @property
    def left(self) -> float | None:
        """Seconds to the next level. The last one runs to the end of the game."""
        return None if self.is_last else self.length - self.into

    @property
    def scheduled(self) -> float:
        """How far the game is into its schedule, which is what opens and closes rebuys and add-ons."""
        return self.played + self.skipped

    def time_to(self, index: int) -> float:
        """Seconds by the schedule from here to the start of a level. Negative for one that has begun."""
        lengths = [MINUTE * (level.minutes or self.rules.level_minutes) for level in self.rules.levels]
        here = min(sum(lengths[: self.index]) + self.into, sum(lengths[: self.index + 1]))
        return sum(lengths[:index]) - here

    @property
    def levels_done(self) -> int:
        return sum(not level.is_break for level in self.rules.levels[: self.index])

    @property
    def number(self) -> int:
        """Of the level in play or, in a break, of the one to come."""
        return self.levels_done + 1

    @property
    def blinds(self) -> Level | None:
        """Those in play or, in a break, those to come."""
        return next((level for level in self.rules.levels[self.index :] if not level.is_break), None)

    @property
    def following(self) -> Level | None:
        return None if self.is_last else self.rules.levels[self.index + 1]

    def begin_level(self, index: int, at_final_table: int = 0) -> None:
        """`at_final_table` is how many are left, once the tables have merged."""
        self.index, self.into = max(0, min(index, len(self.rules.levels) - 1)), 0
        level = self.level or Level()
        shortened = 0 if level.is_break else at_final_table * self.rules.final_table_minutes_per_player
        self.length = MINUTE * (shortened or level.minutes or self.rules.level_minutes)

    def move_on(self, to: float, people_waiting: bool = False, at_final_table: int = 0) -> None:
        """The two conditions are those that held all the while."""
        seconds, self.at = max(0, to - self.at), max(to, self.at)
        self.held = False
        if not self.running:
            return
        self.played += seconds
        while not self.is_last:
            mark = self._hold_mark() if people_waiting else None
            if mark is not None and self.into <= mark <= self.into + seconds:
                self.into, self.held = mark, True
                return
            if self.into + seconds < self.length:
                break
            seconds -= self.length - self.into
            self.begin_level(self.index + 1, at_final_table)
        self.into += seconds

    def _hold_mark(self) -> float | None:
        if self.number != self.rules.hold_level or self.level is None or self.level.is_break:
            return None
        return max(0, self.length - self.rules.hold_minutes_left * MINUTE)
