"""Importing adjustments."""

import datetime
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from league.changes.writing import Write
from league.core.bulk import batches
from league.core.fixed_point import exact, from_units, to_units
from tournaments.imports.columns import ADJUSTMENTS
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Parser, Table
from tournaments.imports.parsing.values import quoted, read_name
from tournaments.imports.plans.base import CHANGED, NEW, REMOVED, SAME, Ids, Plan, Progress
from tournaments.imports.plans.journal import Journal
from tournaments.models import Adjustment
from tournaments.results.adjustments import check_adjustment, remove_adjustment, save_adjustment

FIGURES = ("points", "games", "wins", "cards", "final_chips")
Figures = tuple[Any, ...]


class Key(NamedTuple):
    date: datetime.date
    venue_id: int | None
    player_id: int
    note: str


Located = tuple[Key, Figures, Reading, int]


def figures_of(adjustment: Adjustment | None) -> list[str] | None:
    return [exact(getattr(adjustment, column)) for column in FIGURES] if adjustment else None


def set_adjustment(write: Write, key: Key, figures: Sequence[Any] | None) -> None:
    """Give the adjustment these figures, or remove it."""
    adjustment = Adjustment.objects.filter(**key._asdict()).first() or Adjustment(**key._asdict())
    if figures:
        vars(adjustment).update(zip(FIGURES, (Decimal(figures[0]), *map(int, figures[1:])), strict=True))
        save_adjustment(write, adjustment)
    elif adjustment.pk:
        remove_adjustment(write, adjustment)


class AdjustmentsPlan(Plan):
    what, noun, form = "adjustments", "adjustment", ADJUSTMENTS

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Until they are checked, a key's player is the number of a mention.
        self.written: list[Located] = []
        # Each with its figures before and after, or None where there is no adjustment.
        self.saves: list[tuple[Key, list[str] | None, list[str] | None]] = []

    def read(self, reading: Reading) -> None:
        table = Table(reading, ADJUSTMENTS)
        if not (table.sound and table.require(*ADJUSTMENTS.keys) and table.require(*FIGURES) and table.require("note")):
            return
        carried, numbers = FillDown(table), table.numbers
        parsers: dict[str, Parser] = {"date": table.date, "venue": read_name, "note": str, "points": numbers.figure}
        parsers |= {"final_chips": numbers.chips, **dict.fromkeys(("games", "wins", "cards"), numbers.count)}
        for row, values in table.records(parsers):
            date, name = carried.day(values), values.get("venue", reading.source.answers.venue)
            venue = carried.look_up(name, row) if name else None
            mention = self.players.mention_in(values, reading, row)
            if values.keys().isdisjoint(FIGURES):
                reading.warn("the row has no figures, and was left out", row, player=values.get("player") or "")
            elif date and venue is not BAD and mention is not None:
                figures = tuple(values.get(column) or 0 for column in FIGURES)
                self.written.append((Key(date, venue, mention, values.get("note", "")), figures, reading, row))

    def check(self, score: bool, progress: Progress) -> None:
        self.players.settle()
        for batch in batches(self._added_up()):
            nearby = Adjustment.objects.filter(player__in={key.player_id for key, *_ in batch})
            stored = {Key(a.date, a.venue_id, a.player_id, a.note): a for a in nearby}
            # A note typed again in other capitals is the same note.
            spelt = {key._replace(note=key.note.casefold()): key for key in stored}
            for typed, figures, reading, row in batch:
                key = typed if typed in stored else spelt.get(typed._replace(note=typed.note.casefold()), typed)
                old, new = figures_of(stored.get(key)), list(map(exact, figures))
                title = f"{self.players.name(key.player_id)}, {key.date}: {key.note}"
                if old == new or (old is None and not any(figures)):
                    self.note(title, SAME)
                    continue
                details = [
                    f"{column}: was {was}, now {now}" if old else f"{column}: {now}"
                    for column, was, now in zip(FIGURES, old or ["0"] * len(FIGURES), new, strict=True)
                    if was != now
                ]
                if old and not self.options.replace:
                    message = f"{quoted(key.note)} is already stored with other figures ({'; '.join(details)})"
                    reading.problem(message, row, player=self.players.name(key.player_id), ask="replace")
                self.note(title, NEW if old is None else CHANGED if any(figures) else REMOVED, *details)
                self.saves.append((key, old, new if any(figures) else None))

    def _added_up(self) -> list[Located]:
        """Equal rows of one file add up. Another file may repeat the adjustment, but not contradict it."""
        by_file: dict[tuple[int, Key], Located] = {}
        for written, figures, reading, row in self.written:
            key = written._replace(player_id=self.players.settled(written.player_id, reading, row))
            if earlier := by_file.get((id(reading.source), key)):
                figures = tuple(map(sum, zip(figures, earlier[1], strict=True)))
            issues = check_adjustment(Adjustment(note=key.note, **dict(zip(FIGURES, figures, strict=True))))
            for issue in issues:
                reading.problem(issue.message, row, issue.column, self.players.name(key.player_id))
            if not issues:
                by_file[id(reading.source), key] = key, (from_units(to_units(figures[0])), *figures[1:]), reading, row
        found: dict[Key, Located] = {}
        for key, figures, reading, row in by_file.values():
            _, first, other, _ = found.setdefault(key, (key, figures, reading, row))
            if first != figures:
                message = f"{quoted(key.note)} is also in {other.name}, with other figures"
                reading.problem(message, row, player=self.players.name(key.player_id))
        return list(found.values())

    def steps(self) -> Iterator[object]:
        return iter(self.saves)

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        for done, (planned, old, new) in enumerate(self.saves, 1):
            venue = planned.venue_id and ids.venue(planned.venue_id)
            key = planned._replace(venue_id=venue, player_id=ids.player(planned.player_id))
            set_adjustment(write, key, new)
            journal.adjustments.append([key.date.isoformat(), *key[1:], old, new])
            if done % 500 == 0:
                progress(done, len(self.saves))
