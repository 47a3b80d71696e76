"""From a rules document (the tables of a rules file) to `Rules`."""

import keyword
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from league.core.names import fold
from league.rules.engine.formulas.compiler import FUNCTIONS, Formula, FormulaError, parse_formula
from league.rules.engine.formulas.limits import DEFAULT, Limit
from league.rules.engine.formulas.lookups import lookup_problems
from league.rules.engine.keys import Document, Key, declared_keys, title
from league.rules.engine.night_rules import NightRules
from league.rules.engine.rules import FINISH_VARIABLES, NOTHING, STANDARD_BOARDS, Rules
from league.rules.engine.stages import stage_problems
from league.rules.engine.validation import path_of, valid_part


class RulesError(Exception):
    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = list(problems)


def parse_rules(document: Mapping[str, Any]) -> Rules:
    """Raises `RulesError` with every problem."""
    problems: list[str] = []
    return build_rules(valid_part(Rules, document, problems, boards=STANDARD_BOARDS), problems)


def build_rules(document: Document, problems: list[str] | None = None) -> Rules:
    """From a document whose keys have been checked. Raises `RulesError` with `problems` and any more that it finds."""
    builder = Builder(problems or [])
    standard = {key: {"rank_by": key} for key in STANDARD_BOARDS}
    boards = standard | {key: standard.get(key, {}) | table for key, table in document.get("boards", {}).items()}
    rules: Rules = builder.build(Rules, document | {"boards": boards})
    for key, kind in rules.kinds.items():
        builder.at("games", key, "night").build(NightRules, kind.night)
    usual = next((kind.night for kind in rules.kinds.values()), {})
    for key, final in rules.finals.items():
        if final.night:
            builder.at("finals", key, "night").build(NightRules, {**usual, **final.night})
    builder.problems.extend(lookup_problems(rules))
    builder.problems.extend(stage_problems(rules, document, whole=not builder.problems))
    if builder.problems:
        raise RulesError(*builder.problems)
    awards = {}
    for key, award in rules.awards.items():
        excluded_by = (other.key for other in rules.awards.values() if key in other.excludes)
        awards[key] = replace(award, excludes=frozenset([*award.excludes, *excluded_by]) - {key})
    return replace(rules, awards=awards, denominations=tuple(sorted(set(rules.denominations))))


@dataclass(frozen=True)
class Builder:
    """Makes the engine's values from checked tables. A value's `problems` method checks its keys against each other."""

    problems: list[str] = field(default_factory=list)
    _at: tuple[str | int, ...] = ()
    # The kind's `let`, which its formulas may use.
    _named: Mapping[str, Formula] = field(default_factory=dict)

    def build(self, cls: Any, table: Mapping[str, Any], **values: Any) -> Any:
        if "let" in table:
            values["let"] = self.at("let")._named_values(table["let"])
        inner = replace(self, _named=values.get("let", self._named))
        for key in declared_keys(cls):
            if key.shape == "inline" and key.attribute not in values:
                values[key.attribute] = inner.build(key.item, table)
            elif key.is_limit and isinstance(written := table.get(key.name), str | Mapping):
                values["limits"] = (*values.get("limits", ()), self.at(key.name)._limit(key, written))
            elif key.name in table and key.name != "let":
                values[key.attribute] = inner.at(key.name)._value(key, table[key.name])
        made = cls(**values)
        for name, problem in getattr(made, "problems", tuple)():
            self.at(name)._complain(problem)
        return made

    def at(self, *steps: str | int) -> "Builder":
        return replace(self, _at=(*self._at, *steps))

    def _complain(self, problem: str) -> None:
        self.problems.append(f"{path_of(self._at)}: {problem}")

    def _value(self, key: Key, written: Any) -> Any:
        if key.shape == "list":
            return tuple(self.at(row)._item(key, item) for row, item in enumerate(written))
        if key.shape == "named":
            return {name: self.at(name).build(key.item, t, key=name, name=title(name)) for name, t in written.items()}
        return written if key.item is NightRules else self._item(key, written)

    def _item(self, key: Key, written: Any) -> Any:
        if key.holds_tables:
            return self.build(key.item, written)
        if key.item is Formula:
            formula = self._formula(written, key.variables, self._named)
            return key.read(formula) if key.read else formula
        return (key.read or key.item)(written.strip() if isinstance(written, str) else written)

    def _limit(self, key: Key, written: str | Mapping[str, Any]) -> Limit:
        if isinstance(written, str):
            return Limit(key.attribute, ((DEFAULT, self._formula(written, key.variables, {})),))
        if len(set(map(fold, written))) < len(written):
            self._complain("two of its names are the same")
        texts = {name: int(own) if isinstance(own, bool) else own for name, own in written.items()}
        by_name = ((name, self.at(name)._formula(text, key.variables, {})) for name, text in texts.items())
        return Limit(key.attribute, tuple(by_name))

    def _formula(self, written: Any, variables: tuple[str, ...], named: Mapping[str, Formula]) -> Formula:
        try:
            return parse_formula(str(written), variables, named)
        except FormulaError as error:
            self._complain(str(error))
            return NOTHING

    def _named_values(self, table: Mapping[str, Any]) -> dict[str, Formula]:
        named: dict[str, Formula] = {}
        for name, written in table.items():
            if not name.isidentifier() or keyword.iskeyword(name) or name in (*FINISH_VARIABLES, *FUNCTIONS):
                self.at(name)._complain("must be one word that formulas don't already use")
            named[name] = self.at(name)._formula(written, FINISH_VARIABLES, named)
        return named
