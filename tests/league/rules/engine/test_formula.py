from decimal import Decimal

import pytest

from league.rules.engine.formulas.compiler import FormulaError, parse_formula


def work_out(text, **values):
    return parse_formula(text, values)(values)


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("45 * 0.7", "31.5"),
        ("0.1 + 0.2 == 0.3", "1"),
        ("round(10.5) + round(-0.5)", "10"),
        ("round(2.675, 2)", "2.68"),
        ("floor(1/3 * 3) + ceil(2/3 * 3)", "3"),
        ("-2 ** 2 + 16 ** 0.5", "0"),
        ("sqrt(9) + log10(1000) + ln(1) + abs(-1)", "7"),
        ("min(3, 1, 2) + max(4, 5)", "6"),
        ("5 if 1 < 2 <= 2 and not 0 else 1/0", "5"),
        ("0 or 7", "7"),
    ],
)
def test_arithmetic_is_decimal_and_rounds_half_up(text, result):
    assert work_out(text) == Decimal(result)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("open('x').read()", "open"),
        ("__import__('os')", "not a function"),
        ("(1).real", "not allowed"),
        ("'a' * 9", "not allowed"),
        ("2 ^ 3", r"written \*\*"),
        ("plaec", "plaec"),
        ("9 ** 9 ** 9", "power above"),
        ("10 ** 10", "beyond"),
        ("1e999999 * 10", "ordinary number"),
        ("0 / 0", "divides by zero"),
        ("sqrt(-1)", "negative"),
        ("ln(0)", "logarithm"),
        ("round(1, 2, 3)", "can't take 3"),
        ("1 +" * 200 + "1", "longer than"),
        ("(" * 240 + "1" + ")" * 240, "not a formula"),
        ("1\0", "not a formula"),
    ],
)
def test_anything_else_is_refused_with_the_cause(text, cause):
    with pytest.raises(FormulaError, match=cause):
        work_out(text)


def test_named_values_cannot_double_without_end():
    def doubled(times):
        formula = parse_formula("place", ["place"])
        for _ in range(times):
            formula = parse_formula("x + x", [], {"x": formula})
        return formula

    assert doubled(3)({"place": 2}) == 16
    with pytest.raises(FormulaError, match="too long"):
        doubled(60)
