"""The awards of the wins-league preset."""

import datetime
from collections import Counter

import pytest

from league.rules.engine.event import PlayedEvent, score_event
from league.rules.engine.facts import Claim, FinishDraft, Played
from league.rules.engine.rulebook import Rulebook
from league.rules.files import read_source

DAY = datetime.date(2026, 3, 3)
BOOK = Rulebook(((DAY, read_source("wins-league").rules),))
ANN, BOB = 1, 2


def night(*claims, fields=((ANN, BOB), (ANN, BOB))):
    """Nobody is placed, so all that is earned comes from the claims. Games are numbered from 1."""
    games = [Played(n, DAY, 1, "regular", 9, [FinishDraft(p) for p in field]) for n, field in enumerate(fields, 1)]
    return score_event(BOOK, PlayedEvent(DAY, 1, games, claims))


def total(scored, figure):
    sums = Counter()
    for score in scored.scores:
        sums[score.player] += sum(getattr(line, figure) for line in score.lines)
    return {player: amount for player, amount in sums.items() if amount}


ONE_A_GAME = {
    1000: "food dealer-drink dealer-meal owner",
    500: "extra-food apparel coin list-keeper off-duty-dealer email birthday chip-card other-card coupon",
}


@pytest.mark.parametrize(
    ("award", "chips", "allowed"),
    [
        *((award, chips, 1) for chips, awards in ONE_A_GAME.items() for award in awards.split()),
        ("snack", 500, 2),
        ("pitcher", 2000, 3),
        ("smitcher", 1000, 3),
        ("drink", 500, 3),
    ],
)
def test_bonus_chips_stop_at_their_limit_with_a_warning(award, chips, allowed):
    scored = night(Claim(ANN, award, 1, count=3))
    assert (total(scored, "chips"), len(scored.warnings)) == ({ANN: chips * allowed}, int(allowed < 3))


def test_a_games_limit_starts_again_with_the_next_game_and_a_nights_does_not():
    assert total(night(Claim(ANN, "food", 1), Claim(ANN, "food", 2)), "chips") == {ANN: 2000}
    coupons = night(Claim(ANN, "coupon", 1), Claim(ANN, "coupon", 2), Claim(BOB, "coupon", 2))
    assert total(coupons, "chips") == {ANN: 500, BOB: 500}


def test_of_two_awards_that_exclude_each_other_the_first_recorded_stands():
    card, coupon = Claim(ANN, "chip-card", 1), Claim(ANN, "coupon", 1)
    assert (total(night(card, coupon), "chips"), total(night(card, coupon), "cards")) == ({ANN: 500}, {ANN: -1})
    assert (total(night(coupon, card), "chips"), total(night(coupon, card), "cards")) == ({ANN: 500}, {})


def test_a_coupon_that_was_refused_can_be_used_in_a_later_game():
    scored = night(Claim(ANN, "other-card", 1), Claim(ANN, "coupon", 1), Claim(ANN, "coupon", 2))
    assert total(scored, "chips") == {ANN: 1000}


@pytest.mark.parametrize(
    ("first", "second", "winner"),
    [("QQQ44", "2222A", BOB), ("KKK22", "QQQAA", ANN), ("QQQ44", "QQQ55", BOB), ("QQQ44", "QQQ44", ANN)],
)
def test_only_the_nights_best_hand_wins_and_the_earliest_of_equals(first, second, winner):
    scored = night(Claim(BOB, "high-hand", 2, hand=second), Claim(ANN, "high-hand", 1, hand=first))
    assert total(scored, "wins") == {winner: 1}


@pytest.mark.parametrize(("hand", "wins"), [("JJJ22", {ANN: 1}), ("TTTAA", {}), ("AAAKQ", {}), ("AKQJT", {})])
def test_a_high_hand_needs_jacks_full_or_better(hand, wins):
    assert total(night(Claim(ANN, "high-hand", 1, hand=hand)), "wins") == wins


@pytest.mark.parametrize(("games", "missed", "winner"), [(6, 5, BOB), (6, 6, ANN), (3, 3, BOB)])
def test_a_high_hand_counts_only_for_those_who_played_the_first_five_games(games, missed, winner):
    fields = [(BOB,) if number == missed else (ANN, BOB) for number in range(1, games + 1)]
    scored = night(Claim(ANN, "high-hand", 1, hand="AAAAK"), Claim(BOB, "high-hand", 1, hand="JJJ22"), fields=fields)
    assert total(scored, "wins") == {winner: 1}


def test_straight_flushes_and_a_night_with_no_game_earn_wins():
    assert total(night(Claim(ANN, "straight-flush", 1, count=2)), "wins") == {ANN: 2}
    assert total(night(Claim(BOB, "no-game"), fields=()), "wins") == {BOB: 2}
