"""Typed reading of one table of a rules document, collecting every problem instead of stopping at the first."""

import datetime
import difflib
from collections.abc import Collection, Iterator, Mapping
from decimal import Decimal
from typing import Any

from league.rules.engine.formula import Formula, FormulaError, parse_formula
from league.rules.engine.numbers import LARGEST

LONGEST_KEY = 60


class RulesError(Exception):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)


class Reader:
    """Each method returns its default for a key that is missing or wrong. `finish` reports the keys never read."""

    def __init__(self, table: Any, path: str, problems: list[str]) -> None:
        self.path, self.problems = path, problems
        self.table: Mapping[str, Any] = table if isinstance(table, Mapping) else {}
        self._known: list[str] = []
        if not isinstance(table, Mapping):
            problems.append(f"{path} must be a table of keys, not {_shown(table)}")

    def where(self, key: str) -> str:
        return ".".join(filter(None, (self.path, key)))

    def complain(self, key: str, problem: str) -> None:
        self.problems.append(f"{self.where(key)}: {problem}")

    def raw(self, key: str, required: bool = False) -> Any:
        self._known.append(key)
        if required and key not in self.table:
            self.complain(key, "is missing")
        return self.table.get(key)

    def finish(self) -> None:
        for key in self.table:
            if key not in self._known:
                close = difflib.get_close_matches(key, self._known, n=1)
                self.complain(key, f"unknown key; did you mean {close[0]}?" if close else "unknown key")

    def _wrong(self, key: str, wanted: str, value: Any) -> None:
        self.complain(key, f"must be {wanted}, not {_shown(value)}")

    def text(self, key: str, default: str = "", required: bool = False) -> str:
        value = self.raw(key, required)
        if isinstance(value, str) and 0 < len(value.strip()) <= 100 and "\0" not in value:
            return value.strip()
        if value is not None:
            self._wrong(key, "text of 1 to 100 characters", value)
        return default

    def choice(self, key: str, choices: Collection[str], default: str = "", required: bool = False) -> str:
        value = self.raw(key, required)
        if isinstance(value, str) and value in choices:
            return value
        if value is not None:
            self._wrong(key, f"one of {', '.join(choices)}", value)
        return default

    def choices(self, key: str, choices: Collection[str]) -> tuple[str, ...] | None:
        values = self._list(key)
        for value in values or ():
            if not (isinstance(value, str) and value in choices):
                self._wrong(key, f"a list drawn from {', '.join(choices)}", value)
                return None
        return None if values is None else tuple(values)

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.raw(key)
        if value is not None and not isinstance(value, bool):
            self._wrong(key, "true or false", value)
        return value if isinstance(value, bool) else default

    def date(self, key: str, required: bool = False) -> datetime.date | None:
        value = self.raw(key, required)
        if value is None or type(value) is datetime.date:
            return value
        try:
            return datetime.date.fromisoformat(value)
        except (TypeError, ValueError):
            self._wrong(key, "a date such as 2026-03-31", value)
            return None

    def number(self, key: str, least: int = -LARGEST, most: int = LARGEST) -> Decimal | None:
        return self._number(key, self.raw(key), least, most, whole=False)

    def whole(self, key: str, least: int = 0, most: int = LARGEST, required: bool = False) -> int | None:
        number = self._number(key, self.raw(key, required), least, most, whole=True)
        return None if number is None else int(number)

    def numbers(self, key: str, least: int = -LARGEST, whole: bool = False) -> tuple[Decimal, ...]:
        found = [self._number(key, value, least, LARGEST, whole) for value in self._list(key) or ()]
        return tuple(number for number in found if number is not None)

    def wholes(self, key: str, least: int = 0) -> tuple[int, ...]:
        return tuple(map(int, self.numbers(key, least, whole=True)))

    def _number(self, key: str, value: Any, least: int, most: int, whole: bool) -> Decimal | None:
        if value is None:
            return None
        if isinstance(value, int | Decimal) and not isinstance(value, bool):
            number = Decimal(value)
            if number.is_finite() and least <= number <= most and (not whole or number == int(number)):
                return number
        self._wrong(key, f"a {'whole ' if whole else ''}number from {least:,} to {most:,}", value)
        return None

    def formula(
        self, key: str, variables: Collection[str], named: Mapping[str, Formula] | None = None
    ) -> Formula | None:
        value = self.raw(key)
        if isinstance(value, str | int | Decimal) and not isinstance(value, bool):
            try:
                return parse_formula(str(value), variables, named)
            except FormulaError as error:
                self.complain(key, str(error))
        elif value is not None:
            self._wrong(key, "a number or a formula", value)
        return None

    def _list(self, key: str) -> list[Any] | None:
        value = self.raw(key)
        if value is not None and not isinstance(value, list):
            self._wrong(key, "a list", value)
        return value if isinstance(value, list) else None

    def child(self, key: str) -> "Reader":
        """A table within this one. The caller finishes it."""
        value = self.raw(key)
        return Reader({} if value is None else value, self.where(key), self.problems)

    def rows(self, key: str) -> Iterator["Reader"]:
        """Each table of a list."""
        for position, value in enumerate(self._list(key) or (), 1):
            row = Reader(value, f"{self.where(key)}[{position}]", self.problems)
            yield row
            row.finish()

    def sections(self, key: str) -> Iterator[tuple[str, "Reader"]]:
        """Each named table of a table, such as the kinds under `games`."""
        parent = self.child(key)
        for name in parent.table:
            if not 0 < len(name) <= LONGEST_KEY or name != name.strip() or not name.isprintable() or "/" in name:
                parent.complain(name, f"a key has 1 to {LONGEST_KEY} characters, no slash, and no space at either end")
            section = parent.child(name)
            yield name, section
            section.finish()


def _shown(value: Any) -> str:
    if isinstance(value, Mapping | list):
        return "a list" if isinstance(value, list) else "a table"
    return f"“{value[:60]}”" if isinstance(value, str) else str(value).lower()
