"""Formulas in the rules: parsed against a whitelist into closures, and worked out in decimal arithmetic.

Python's parser supplies the syntax tree and nothing is ever executed. Expression libraries read `0.7` as a float
and walk the tree for each finish; here a literal keeps its digits and a result is remembered.
"""

import ast
import decimal
import operator
import warnings
from bisect import bisect_right
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from league.rules.engine.numbers import LARGEST

Values = Mapping[str, Any]
Step = Callable[[Values], Decimal]

LONGEST = 500
MOST_STEPS = 2000
LARGEST_POWER = 1000
_REMEMBERED = 20_000
_CONTEXT = decimal.Context(prec=40, Emax=999, Emin=-999)


class FormulaError(Exception):
    """A formula can't be read, or can't be worked out for some values."""


class Lookup(str):
    """A call that names something in the rules, such as `on('wins')`. It is one of a formula's `names`."""

    function: str
    arguments: tuple[str, ...]


@dataclass(frozen=True)
class Formula:
    text: str
    # The variables that it reads, through named values too.
    names: tuple[str, ...] = field(compare=False)
    steps: int = field(compare=False)
    run: Step = field(compare=False, repr=False)
    _results: dict[tuple[Any, ...], Decimal] = field(default_factory=dict, compare=False, repr=False)

    def __call__(self, values: Values) -> Decimal:
        key = tuple([values[name] for name in self.names])
        result = self._results.get(key)
        if result is None:
            result = self._work_out(values)
            if len(self._results) < _REMEMBERED:
                self._results[key] = result
        return result

    @property
    def lookups(self) -> list[Lookup]:
        return [name for name in self.names if isinstance(name, Lookup)]

    def _work_out(self, values: Values) -> Decimal:
        try:
            with decimal.localcontext(_CONTEXT):
                result = self.run(values)
        except FormulaError as error:
            cause = str(error)
        except ZeroDivisionError:
            cause = "it divides by zero"
        except ArithmeticError:
            cause = "it has no result that is an ordinary number"
        else:
            if result.is_finite() and abs(result) <= LARGEST:
                return result
            cause = f"its result is beyond {LARGEST:,}"
        raise FormulaError(f"the formula “{self.text}” can't be worked out: {cause}")


def parse_formula(text: str, variables: Collection[str], named: Mapping[str, Formula] | None = None) -> Formula:
    """Read a formula. One with no variables is tried at once."""
    source = " ".join(text.split())
    if len(source) > LONGEST:
        raise FormulaError(f"the formula is longer than {LONGEST} characters")
    compiler = _Compiler(source, variables, named or {})
    try:
        with warnings.catch_warnings(action="ignore"):
            run = compiler.compile(ast.parse(source, mode="eval").body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise FormulaError(f"“{source}” is not a formula") from None
    if compiler.steps > MOST_STEPS:
        raise FormulaError(f"“{source}” is too long once its named values are filled in")
    formula = Formula(source, tuple(sorted(compiler.names)), compiler.steps, run)
    if not formula.names:
        formula({})
    return formula


def _divide(left: Decimal, right: Decimal) -> Decimal:
    if not right:
        raise ZeroDivisionError
    return left / right


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    if abs(exponent) > LARGEST_POWER:
        raise FormulaError(f"it has a power above {LARGEST_POWER}")
    if not base and exponent < 0:
        raise ZeroDivisionError
    return base**exponent if exponent else Decimal(1)


def settled(value: Decimal) -> Decimal:
    """Drop the last digits of working precision, so that 1/3 * 3 is one and not just under it."""
    return decimal.Context(prec=32).plus(value)


def _round(value: Decimal, decimals: Decimal = Decimal(0)) -> Decimal:
    if decimals != int(decimals) or abs(decimals) > 12:
        raise FormulaError("round takes a whole number of decimals, at most 12")
    return settled(value).quantize(Decimal(1).scaleb(-int(decimals)), decimal.ROUND_HALF_UP)


def _logarithm(take: Callable[[Decimal], Decimal]) -> Callable[[Decimal], Decimal]:
    def checked(value: Decimal) -> Decimal:
        if value <= 0:
            raise FormulaError("it takes the logarithm of zero or less")
        return take(value)

    return checked


def _sqrt(value: Decimal) -> Decimal:
    if value < 0:
        raise FormulaError("it takes the square root of a negative number")
    return value.sqrt()


def _nth_score(scores: tuple[Decimal, ...], nth: Decimal) -> Decimal:
    if nth < 1 or nth != int(nth):
        raise FormulaError("score takes a whole number from 1")
    return scores[int(nth) - 1] if nth <= len(scores) else Decimal(0)


# A player's places (best first) and scores are the values of `finishes()` and `score()`. A call picks from them.
_PICKS: dict[str, Callable[[Any, Decimal], Decimal]] = {
    "finishes": lambda places, worst: Decimal(bisect_right(places, worst)),
    "score": _nth_score,
}
_LOOKUP_EXAMPLES = {"on": ("wins",), "led": ("points", "venue"), "pool": ("kitty",)}
# Each with the least and the most arguments that it takes.
FUNCTIONS: dict[str, tuple[Callable[..., Decimal], int, int]] = {
    "sqrt": (_sqrt, 1, 1),
    "ln": (_logarithm(Decimal.ln), 1, 1),
    "log10": (_logarithm(Decimal.log10), 1, 1),
    "abs": (abs, 1, 1),
    "min": (lambda *values: min(values), 1, LONGEST),
    "max": (lambda *values: max(values), 1, LONGEST),
    "floor": (lambda value: settled(value).to_integral_value(decimal.ROUND_FLOOR), 1, 1),
    "ceil": (lambda value: settled(value).to_integral_value(decimal.ROUND_CEILING), 1, 1),
    "round": (_round, 1, 2),
}
_BINARY: dict[type, Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: _divide,
    ast.Pow: _power,
}
_UNARY: dict[type, Callable[[Decimal], Decimal]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: lambda value: Decimal(not value),
}
_COMPARISONS: dict[type, Callable[[Decimal, Decimal], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


class _Compiler:
    def __init__(self, source: str, variables: Collection[str], named: Mapping[str, Formula]) -> None:
        self.source, self.variables, self.named = source, variables, named
        self.names: set[str] = set()
        self.steps = 0

    def compile(self, node: ast.expr) -> Step:
        self.steps += 1
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                number = Decimal(value if isinstance(value, int) else self._text(node))
                return lambda values: number
            case ast.Name(id=name):
                return self._variable(name)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _BINARY:
                combine, first, second = _BINARY[type(op)], self.compile(left), self.compile(right)
                return lambda values: combine(first(values), second(values))
            case ast.UnaryOp(op=sign, operand=operand) if type(sign) in _UNARY:
                apply, inner = _UNARY[type(sign)], self.compile(operand)
                return lambda values: apply(inner(values))
            case ast.IfExp(test=test, body=body, orelse=orelse):
                condition, then, otherwise = self.compile(test), self.compile(body), self.compile(orelse)
                return lambda values: then(values) if condition(values) else otherwise(values)
            case ast.BoolOp():
                return self._logic(node)
            case ast.Compare(ops=ops) if all(type(op) in _COMPARISONS for op in ops):
                return self._comparison(node)
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments)
        hint = " (a power is written **)" if "^" in self._text(node) else ""
        raise FormulaError(f"“{self._text(node)}” is not allowed in a formula{hint}")

    def _text(self, node: ast.expr) -> str:
        return ast.get_source_segment(self.source, node) or self.source

    def _variable(self, name: str) -> Step:
        if name in self.named:
            self.names.update(self.named[name].names)
            self.steps += self.named[name].steps
            return self.named[name].run
        if name not in self.variables:
            known = ", ".join([*self.variables, *self.named])
            raise FormulaError(f"“{name}” is not something a formula can use here (it can use {known})")
        self.names.add(name)

        def read(values: Values) -> Decimal:
            value = values[name]
            if value is None:
                raise FormulaError(f"this finish has no {name}")
            return Decimal(value)

        return read

    def _logic(self, node: ast.BoolOp) -> Step:
        parts, stops_when = [self.compile(value) for value in node.values], isinstance(node.op, ast.Or)

        def decide(values: Values) -> Decimal:
            for part in parts:
                if bool(result := part(values)) == stops_when:
                    break
            return result

        return decide

    def _comparison(self, node: ast.Compare) -> Step:
        first = self.compile(node.left)
        rest = [
            (_COMPARISONS[type(op)], self.compile(side)) for op, side in zip(node.ops, node.comparators, strict=True)
        ]

        def compare(values: Values) -> Decimal:
            left = settled(first(values))
            for holds, side in rest:
                right = settled(side(values))
                if not holds(left, right):
                    return Decimal(0)
                left = right
            return Decimal(1)

        return compare

    def _call(self, name: str, arguments: list[ast.expr]) -> Step:
        if f"{name}()" in self.variables:
            return self._pick(name, arguments) if name in _PICKS else self._lookup(name, arguments)
        if name not in FUNCTIONS:
            known = ", ".join([*FUNCTIONS, *(own[:-2] for own in self.variables if own.endswith("()"))])
            raise FormulaError(f"“{name}” is not a function that a formula can use here ({known})")
        function, least, most = FUNCTIONS[name]
        if not least <= len(arguments) <= most:
            raise FormulaError(f"{name} can't take {len(arguments)} values")
        parts = [self.compile(argument) for argument in arguments]
        return lambda values: function(*[part(values) for part in parts])

    def _pick(self, function: str, arguments: list[ast.expr]) -> Step:
        if len(arguments) != 1:
            raise FormulaError(f"{function} takes one number, as in {function}(3)")
        pick, name, number = _PICKS[function], f"{function}()", self.compile(arguments[0])
        self.names.add(name)
        return lambda values: pick(values[name], settled(number(values)))

    def _lookup(self, function: str, arguments: list[ast.expr]) -> Step:
        example = _LOOKUP_EXAMPLES[function]
        texts = tuple(one.value for one in arguments if isinstance(one, ast.Constant) and isinstance(one.value, str))
        if not len(texts) == len(arguments) == len(example):
            raise FormulaError(f"write {function} with quotes, as in {function}({', '.join(map(repr, example))})")
        lookup = Lookup(f"{function}({', '.join(map(repr, texts))})")
        lookup.function, lookup.arguments = function, texts
        self.names.add(lookup)
        return lambda values: Decimal(values[lookup])
