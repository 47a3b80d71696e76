"""What is allowed in the rules, but is probably a mistake."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from league.core.names import fold
from league.models import League
from league.rules.engine.formulas.limits import DEFAULT, Limit
from league.rules.engine.rules import Rules
from points.standings.records import geography


def rule_warnings(league: League, rules: Rules) -> list[str]:
    named = dict.fromkeys(name for limit in _limits(rules) for name, _ in limit.by_name if fold(name) != DEFAULT)
    if not named:
        return []
    places = geography(league)
    known = {fold(name) for names in (places.region_names.values(), *places.venue_names.values()) for name in names}
    return [f"“{name}” has a limit of its own, but is no venue or region." for name in named if fold(name) not in known]


def _limits(value: Any) -> Iterator[Limit]:
    if isinstance(value, Limit):
        yield value
    elif is_dataclass(value):
        yield from _limits(tuple(getattr(value, field.name) for field in fields(value) if field.compare))
    elif isinstance(value, tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _limits(item)
