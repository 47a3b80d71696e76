from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from league.rules.engine.numbers import decimal, units
from league.rules.engine.pools import Payout
from points.engine.payouts import Finisher, award, in_paying_order, place_amounts


def split(left, percent, share=100, races=1, rounding="0.01", **more):
    payout = Payout(share=Decimal(share), percent=tuple(map(Decimal, percent)), **more)
    return [str(decimal(one)) for one in place_amounts(payout, races, units(Decimal(left)), Decimal(rounding))]


def won(amounts, places, skipped=(), items=()):
    finishers = [Finisher(place, player, player not in skipped) for player, place in enumerate(places)]
    prizes = award([units(amount) for amount in amounts], items, finishers)
    return [(place, player, str(decimal(amount)), *[item] * bool(item)) for place, player, amount, item in prizes]


def test_first_place_takes_what_rounding_leaves_down_to_the_cent():
    # Half of 1,000 among three races is 166.666...: 80, exactly 50, and 30 in tens, with 6.66 over.
    assert split(1000, [50, 30, 20], share=50, races=3, rounding=10) == ["86.66", "50", "30"]


def test_a_share_of_less_than_nothing_is_nothing_and_fixed_amounts_stand():
    assert split(-40, [60, 40], amounts=(Decimal(9),), items=("a", "b", "c")) == ["9", "0", "0"]


def test_tied_players_split_the_places_they_cover_and_each_has_the_items():
    assert won([10, 6, 4], [1, 2, 2, 2], items=["Cup", "Pen", "Hat"]) == [
        (1, 0, "10", "Cup"),
        *((2, player, "3.33", "Pen; Hat") for player in (1, 2, 3)),
    ]


def test_those_behind_a_skipped_player_move_up():
    assert won([10, 6, 4], [1, 2, 2, 4, 5, 6], skipped={0, 2}) == [(1, 1, "10"), (2, 3, "6"), (3, 4, "4")]


def test_a_prize_of_nothing_has_no_row_unless_it_has_an_item():
    assert won([0, 0, 5], [1, 2, 3], items=["Cup"]) == [(1, 0, "0", "Cup"), (3, 2, "5")]


def test_a_place_that_nobody_holds_is_closed_up_only_for_a_disqualification():
    placed = [Finisher(5, 30), Finisher(1, 10), Finisher(3, 20)]
    assert [[one.place for one in in_paying_order(placed, out)] for out in range(4)] == [
        [1, 3, 5],
        [1, 2, 4],
        [1, 2, 3],
        [1, 2, 3],
    ]


@given(
    st.decimals(0, 10**6, places=6),
    st.lists(st.integers(0, 100), max_size=5),
    st.integers(1, 7),
    st.sampled_from(["0.01", "0.25", "5", "100"]),
)
def test_a_race_pays_out_all_of_its_money_but_for_part_of_a_cent(left, cuts, races, rounding):
    edges = [0, *sorted(cuts), 100]
    amounts = list(map(Decimal, split(left, map(int.__sub__, edges[1:], edges), 100, races, rounding)))
    assert 0 <= left - races * sum(amounts) < races * Decimal("0.01")
    assert not any(amount % Decimal(rounding) for amount in amounts[1:])
