"""A formula over the standings with one player's figures written into it, and the parts of it that they fail."""

import ast
from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

from league.rules.engine.formulas.compiler import FUNCTIONS, Formula, FormulaError, parse_formula
from league.rules.engine.formulas.standings_names import MEASURES, STACK_NAMES, WHEN_NAMES
from league.rules.engine.formulas.wording import formula_in_words, with_printed_signs
from league.rules.engine.rules import Rules
from points.engine.seats import amount, figure

_PLAYED = {"nights": "night", "weeks": "week", "games": "game"}
# These read as "rank 3", where the others read as "3 cashes".
_NAME_FIRST = ("rank", "score(", "on(", "pool(", "average_")
_BOUNDS = {ast.GtE: "", ast.Gt: "more than ", ast.LtE: "at most ", ast.Lt: "less than ", ast.Eq: "exactly "}


def with_figures(formula: Formula, values: Mapping[str, Any], rules: Rules) -> str:
    """Such as "10000 + 2 venues led on Points"."""
    source, pieces, done = formula.text.encode(), [], 0
    for node in sorted(_terms(ast.parse(formula.text, mode="eval").body), key=lambda node: node.col_offset):
        between = with_printed_signs(source[done : node.col_offset].decode())
        pieces += [between, _so_many(ast.unparse(node), _value(node, values), rules)]
        done = node.end_col_offset or 0
    return "".join(pieces) + with_printed_signs(source[done:].decode())


def unmet(formula: Formula, values: Mapping[str, Any], rules: Rules) -> list[str]:
    """Each part of a condition that is false, such as "2 nights needed, 1 played"."""
    return list(_unmet(ast.parse(formula.text, mode="eval").body, values, rules))


def _unmet(node: ast.expr, values: Mapping[str, Any], rules: Rules) -> Iterator[str]:
    if _value(node, values):
        return
    if isinstance(node, ast.BoolOp):
        parts = [text for part in node.values for text in _unmet(part, values, rules)]
        yield from ["; or ".join(parts)] if isinstance(node.op, ast.Or) else parts
    elif isinstance(node, ast.Compare) and len(node.ops) == 1 and type(node.ops[0]) in _BOUNDS and _is_term(node.left):
        name, bound = ast.unparse(node.left), _BOUNDS[type(node.ops[0])]
        wanted = _so_many(name, _value(node.comparators[0], values), rules, bound)
        yield f"{wanted} needed, {_figure(_value(node.left, values))} {'played' if name in _PLAYED else 'so far'}"
    else:
        own = dict.fromkeys(_so_many(ast.unparse(term), _value(term, values), rules) for term in _terms(node))
        yield f"Needs {formula_in_words(ast.unparse(node), rules)}" + f", and has {', '.join(own)}" * bool(own)


def _is_term(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) or (isinstance(node, ast.Call) and ast.unparse(node.func) not in FUNCTIONS)


def _terms(node: ast.AST) -> Iterator[ast.expr]:
    """The names and calls that stand for figures."""
    if isinstance(node, ast.expr) and _is_term(node):
        yield node
    else:
        for child in node.args if isinstance(node, ast.Call) else ast.iter_child_nodes(node):
            yield from _terms(child)


def _value(node: ast.expr, values: Mapping[str, Any]) -> Decimal | None:
    try:
        return parse_formula(ast.unparse(node), (*STACK_NAMES, *WHEN_NAMES))(values)
    except FormulaError:
        return None


def _figure(value: Decimal | None) -> str:
    return "no" if value is None else figure(value)


def _so_many(name: str, value: Decimal | None, rules: Rules, bound: str = "") -> str:
    if name in MEASURES and value is not None:
        return bound + amount(value, name)
    if name in _PLAYED:
        return f"{bound}{_figure(value)} {_PLAYED[name]}{'s' * (value != 1)}"
    noun = formula_in_words(name, rules)
    return (
        f"{noun} {bound}{_figure(value)}"
        if name.startswith(_NAME_FIRST) and name != "ranked"
        else f"{bound}{_figure(value)} {noun}"
    )
