"""The first release's key-by-key reading of a rules document, on top of today's declared keys."""

import datetime
import difflib
from collections.abc import Collection, Iterator, Mapping
from dataclasses import field, make_dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any

from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.keys import Key, keys_of
from league.rules.engine.night_rules import NightRules
from league.rules.engine.numbers import LARGEST
from league.rules.engine.parse import Builder, RulesError, parse_rules
from league.rules.engine.rules import Kind, Rules
from league.rules.engine.validation import read_date, valid_part

TIE_POLICIES = tuple(keys_of(Kind)["ties"].choices)
SEATINGS, NEXT_GAME_ORDERS, BALANCING, DECIDERS = (
    tuple(keys_of(NightRules)[name].choices) for name in ("seating", "next_game_order", "balance", "same_hand")
)


@lru_cache(maxsize=1000)
def _table_of_one(key: Key) -> type:
    return make_dataclass("Table", [("value", Annotated[key.item, key], field(default=None))])


class Reader:
    """Each method returns its default for a key that is missing or wrong. `finish` reports the keys never read."""

    def __init__(self, table: Any, path: str, problems: list[str]) -> None:
        self.path, self.problems = path, problems
        self.table: Mapping[str, Any] = table if isinstance(table, Mapping) else {}
        self._known: list[str] = []
        if not isinstance(table, Mapping):
            problems.append(f"{path} must be a table of keys")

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

    def _read(self, name: str, item: type, default: Any = None, required: bool = False, **more: Any) -> Any:
        if (written := self.raw(name, required)) is None:
            return default
        found: list[str] = []
        offered, named = more.pop("offered", ()), more.pop("named", None) or {}
        cls = _table_of_one(Key("", item=item, **more))
        table = valid_part(cls, {"value": written}, found, offered=offered)
        value = Builder(found, _named=named).build(cls, table).value
        self.problems.extend(self.where(name) + problem.removeprefix("value") for problem in found)
        return default if found else value

    def text(self, key: str, default: str = "", required: bool = False) -> str:
        return self._read(key, str, default, required)

    def choice(self, key: str, choices: Collection[str], default: str = "", required: bool = False) -> str:
        return self._read(key, str, default, required, choices="offered", offered=choices)

    def choices(self, key: str, choices: Collection[str]) -> tuple[str, ...] | None:
        return self._read(key, str, shape="list", choices="offered", offered=choices)

    def flag(self, key: str, default: bool = False) -> bool:
        return self._read(key, bool, default)

    def date(self, key: str, required: bool = False) -> datetime.date | None:
        return self._read(key, datetime.date, None, required, read=read_date)

    def number(self, key: str, least: int = -LARGEST, most: int = LARGEST) -> Decimal | None:
        return self._read(key, Decimal, least=least, most=most)

    def whole(self, key: str, least: int = 0, most: int = LARGEST, required: bool = False) -> int | None:
        return self._read(key, int, None, required, least=least, most=most)

    def numbers(self, key: str, least: int = -LARGEST, whole: bool = False) -> tuple[Decimal, ...]:
        return tuple(map(Decimal, self._read(key, int if whole else Decimal, (), shape="list", least=least)))

    def wholes(self, key: str, least: int = 0) -> tuple[int, ...]:
        return self._read(key, int, (), shape="list", least=least)

    def formula(
        self, key: str, variables: Collection[str], named: Mapping[str, Formula] | None = None
    ) -> Formula | None:
        return self._read(key, Formula, variables=tuple(variables), named=named)

    def child(self, key: str) -> "Reader":
        value = self.raw(key)
        return Reader({} if value is None else value, self.where(key), self.problems)

    def rows(self, key: str) -> Iterator["Reader"]:
        if not isinstance(tables := self.raw(key), list | None):
            self.complain(key, "must be a list")
            return
        for position, table in enumerate(tables or (), 1):
            yield (row := Reader(table, f"{self.where(key)}[{position}]", self.problems))
            row.finish()

    def sections(self, key: str) -> Iterator[tuple[str, "Reader"]]:
        parent = self.child(key)
        for name in parent.table:
            yield name, (section := parent.child(name))
            section.finish()


def read_rules(top: Reader) -> Rules:
    try:
        return parse_rules({name: written for name in keys_of(Rules) if (written := top.raw(name)) is not None})
    except RulesError as error:
        top.problems.extend(map(top.where, error.problems))
        return Rules()


def night_problems(rules: Rules) -> list[str]:
    document = {
        "games": {key: {"night": kind.night} for key, kind in rules.kinds.items()},
        "finals": {key: {"months": 1, "night": final.night} for key, final in rules.finals.items()},
        "bounties": {key: {} for key in rules.bounties},
        "awards": {key: {} for key in rules.awards},
    }
    try:
        parse_rules(document)
    except RulesError as error:
        return error.problems if rules.kinds else []
    return []


def night_choices(rules: Rules) -> dict[str, Collection[str]]:
    choices = {name: key.choices for name, key in keys_of(NightRules).items() if key.choices}
    return {name: getattr(rules, own) if isinstance(own, str) else tuple(own) for name, own in choices.items()}
