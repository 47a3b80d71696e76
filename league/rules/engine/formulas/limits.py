"""Limits that follow the venue: a key whose number depends on the race in hand."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING
from typing import Any, TypeVar

from league.core.names import fold
from league.rules.engine.formulas.compiler import Formula, FormulaError, Values, settled
from league.rules.engine.keys import keys_of

DEFAULT = "default"
Limited = TypeVar("Limited")


@dataclass(frozen=True)
class Limit:
    """The formula of one key, or its formulas by the name of a venue or a region."""

    key: str
    by_name: tuple[tuple[str, Formula], ...]

    @property
    def formulas(self) -> list[Formula]:
        return [formula for _, formula in self.by_name]

    def formula_for(self, names: Iterable[str]) -> Formula | None:
        """`names` are those of the race's place, the narrowest first."""
        entries = {fold(name): formula for name, formula in self.by_name}
        return next((entries[name] for name in map(fold, [*names, DEFAULT]) if name in entries), None)


Limits = tuple[Limit, ...]


def with_limits_worked_out(rule: Limited, names: Iterable[str], values: Values) -> Limited:
    """A board, route or payout as it applies to one race, with plain values in place of its `limits`.

    A limit that can't be worked out, such as 0/0, is no limit on a board, and elsewhere makes `only_if` false.
    """
    old: Any = rule
    plain: dict[str, Any] = {}
    failed: dict[str, bool] = {}
    for limit in old.limits:
        if formula := limit.formula_for(names):
            try:
                value = settled(formula(values))
            except FormulaError:
                failed = {"only_if": False} if hasattr(rule, "only_if") else {}
                continue
            item = keys_of(old.__class__)[limit.key].item
            least = int(limit.key == "best")
            plain[limit.key] = max(least, int(value.to_integral_value(ROUND_CEILING))) if item is int else item(value)
    return replace(old, **plain | failed, limits=()) if old.limits else rule
