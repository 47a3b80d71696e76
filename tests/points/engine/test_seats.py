from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from league.rules.engine.chips import break_into_chips
from league.rules.engine.formulas.compiler import parse_formula
from league.rules.engine.numbers import UNIT
from league.rules.engine.rules import MEASURES
from points.engine.boards import Totals
from points.engine.seats import work_out_stack


def test_a_stack_shows_its_formula_with_the_players_figures():
    formula = parse_formula("15000 + 500 * (wins - 1)", MEASURES)
    assert work_out_stack(formula, Totals(wins=12)) == (20_500 * UNIT, "15,000 + 500 × (12 wins − 1)")


def test_a_stack_is_never_negative():
    assert work_out_stack(parse_formula("100 * profit", MEASURES), Totals(profit=-5 * UNIT))[0] == 0


def test_a_stack_has_enough_small_chips_to_post_the_blinds():
    assert break_into_chips(15_500, [100, 500, 1000, 5000]) == ({100: 10, 500: 9, 1000: 10}, 0)
    assert break_into_chips(514_000, [100, 500, 1000, 5000]) == ({100: 10, 500: 10, 1000: 8, 5000: 100}, 0)


def test_what_no_chip_can_make_is_left_over():
    assert break_into_chips(Decimal("250.5"), [100, 500]) == ({100: 2}, Decimal("50.5"))


@given(st.integers(0, 10**9), st.sets(st.sampled_from([1, 5, 20, 25, 50, 100, 250, 500, 1000, 25_000]), min_size=1))
def test_chips_add_up_to_the_stack(stack, sizes):
    chips, odd = break_into_chips(stack, list(sizes))
    assert sum(size * count for size, count in chips.items()) + odd == stack
    assert 0 <= odd < min(sizes)
    assert all(count > 0 for count in chips.values())
