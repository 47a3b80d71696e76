import datetime
from decimal import Decimal

import pytest

from league.rules.engine.facts import FinishDraft, Played, ScoringError
from league.rules.engine.game import score_game
from league.rules.engine.numbers import decimal
from league.rules.engine.rulebook import Promotion, Rulebook
from league.rules.files import read_text

DAY = datetime.date(2026, 3, 3)
POINTS = 'extends = "points-league"\n'


def scores(rules, *entries, players=None, promotions=(), **game):
    book = Rulebook(((datetime.date.min, read_text(rules).rules),), promotions)
    return score_game(book, Played(1, DAY, 1, "regular", players or len(entries), entries, **game))


def sums(figure, rules, *entries, **game):
    return [decimal(sum(getattr(line, figure) for line in s.lines)) for s in scores(rules, *entries, **game)]


@pytest.mark.parametrize(("players", "first"), [(20, 140), (21, 190), (40, 190), (41, 240)])
def test_the_tier_follows_the_field_not_the_rows_listed(players, first):
    assert sums("points", POINTS, FinishDraft(1, 1), FinishDraft(2, 11), FinishDraft(3), players=players) == [
        first,
        40,
        40,
    ]


@pytest.mark.parametrize(("ties", "each"), [("higher", 120), ("lower", 100), ("share", 110)])
def test_three_tied_for_second_score_by_the_tie_policy(ties, each):
    entries = (
        FinishDraft(1, 1),
        FinishDraft(2, 2),
        FinishDraft(3, 2),
        FinishDraft(4, 2, guest=True),
        FinishDraft(5, 5),
    )
    assert sums("points", f'{POINTS}games.regular.ties = "{ties}"', *entries) == [140, each, each, 90]


def test_a_tie_is_not_scored_beyond_the_field():
    rules = 'extends = "pub-league"\ngames.regular.ties = "lower"'
    assert sums("points", rules, FinishDraft(1, 1), FinishDraft(2, 3), FinishDraft(3, 3)) == [3, 1, 1]


def test_a_guests_share_of_a_bounty_goes_to_nobody():
    entries = (
        FinishDraft(1, 1),
        FinishDraft(2, 2, guest=True),
        FinishDraft(3, 3, bounty_worn="staff", eliminated_by=(2, 1)),
    )
    assert sums("points", POINTS, *entries) == [140 + 50, 110]


def test_a_bust_before_a_rebuy_is_a_knockout_and_can_pay_a_bounty():
    entries = (
        FinishDraft(1, 1, prize=Decimal(90)),
        FinishDraft(2, 2, rebuys=1, eliminated_by=(1,), earlier_busts=(((1,), "paid"),)),
    )
    winner, _ = scores('extends = "bounty-game"', *entries)
    assert (winner.knockouts, winner.bounties) == (2, 1)
    assert sums("money", 'extends = "bounty-game"', *entries) == [90 - 30 + 5, -60]


def test_a_disqualified_player_pays_but_earns_nothing():
    rules = POINTS + "games.regular.buy_in = 10"
    entries = (
        FinishDraft(1, 1),
        FinishDraft(2, disqualified=True),
        FinishDraft(3, 2, bounty_worn="table", eliminated_by=(2,)),
    )
    assert (sums("points", rules, *entries)[1], sums("spent", rules, *entries)[1]) == (0, 10)


def test_the_pot_is_what_everyone_listed_spent_guests_included():
    rules = '[games.regular]\nbuy_in = 10\nrebuy = 4\nplayed = "pot"'
    assert sums(
        "points", rules, FinishDraft(1, 1, rebuys=2, addons=1), FinishDraft(2, 2, guest=True, spent=Decimal(7))
    ) == [35]


def test_a_promotion_multiplies_played_and_place_points_but_not_points_as_given():
    double = (Promotion(DAY, DAY, None, Decimal(2), None), Promotion(DAY, DAY, 99, Decimal(5), None))
    assert sums("points", POINTS, FinishDraft(1, 1, bounties=1, adjustment=Decimal(3)), promotions=double) == [280 + 53]
    assert sums("points", POINTS, FinishDraft(1, 1, points=Decimal(33)), promotions=double) == [33]


def test_a_named_value_is_only_worked_out_where_it_is_used():
    rules = '[games.regular]\nlet = { beaten = "players - place" }\ntiers = [{ formula = "beaten" }]'
    assert sums("points", rules, FinishDraft(1, 1), FinishDraft(2)) == [1, 0]
    with pytest.raises(ScoringError, match="has no place"):
        scores(rules + '\nplayed = "beaten"', FinishDraft(1, 1), FinishDraft(2))
