"""The wins and cards of the wins-league preset."""

import datetime
from dataclasses import replace

import pytest

from league.rules.engine.facts import FinishDraft, Played
from league.rules.engine.game import score_game
from league.rules.engine.rulebook import Promotion, Rulebook
from league.rules.files import read_text

DAY = datetime.date(2026, 3, 3)
WIN, NOTHING = (1, 0), (0, 0)


def earned(*finishes, players=9, change="", double=False, **game):
    """(wins, cards) of each finish, given as a place or as an entry's fields. Players are numbered from 1."""
    rules = read_text(f'extends = "wins-league"\n[games.regular]\n{change}').rules
    book = Rulebook(((DAY, rules),), (Promotion(DAY, DAY, None, None, 2),) * double)
    entries = [
        FinishDraft(n, **(one if isinstance(one, dict) else {"place": one})) for n, one in enumerate(finishes, 1)
    ]
    scores = score_game(book, replace(Played(1, DAY, 1, "regular", players, entries), **game))
    return [(sum(line.wins for line in score.lines), sum(line.cards for line in score.lines)) for score in scores]


@pytest.mark.parametrize(
    ("tables", "players", "winners"),
    [
        *((1, players, winners) for players, winners in ((5, 2), (11, 2), (12, 3), (14, 3), (15, 4), (17, 4), (18, 5))),
        *((2, players, winners) for players, winners in ((10, 3), (22, 3), (23, 4), (30, 4), (31, 5))),
        (5, 22, 3),
    ],
)
def test_winners_follow_tables_and_field_and_the_next_two_get_cards(tables, players, winners):
    found = earned(*range(1, winners + 4), players=players, tables=tables)
    assert found == [*[WIN] * winners, (0, 2), (0, 1), NOTHING]


def test_a_lone_survivor_takes_all_the_wins_and_the_tie_gets_the_first_cards():
    assert earned(1, 2, 2, 4, 5) == [(2, 0), (0, 2), (0, 2), (0, 1), NOTHING]
    assert earned(1, 2, 2, 2, 5, players=12) == [(3, 0), (0, 2), (0, 2), (0, 2), (0, 1)]


def test_a_tie_inside_the_winning_places_takes_nothing_away():
    assert earned(1, 2, 2, 4, players=12) == [WIN, WIN, WIN, (0, 2)]


def test_with_two_ahead_of_it_a_tie_for_the_last_winning_place_all_win():
    assert earned(1, 2, 3, 3, 5, players=12) == [WIN, WIN, WIN, WIN, (0, 1)]


def test_without_the_lone_survivor_rule_tied_players_win():
    assert earned(1, 2, 2, 4, change="lone_survivor_takes_all = false") == [WIN, WIN, WIN, (0, 1)]


def test_cards_can_start_at_a_fixed_place():
    assert earned(1, 2, 3, 4, 5, players=12, change="cards_from_place = 3") == [WIN, WIN, (1, 2), (0, 1), NOTHING]


def test_at_bar_closing_twice_as_many_win_and_the_rest_still_in_get_cards():
    assert earned(*range(1, 14), players=13, remaining=11) == [*[WIN] * 6, *[(0, 2)] * 5, NOTHING, NOTHING]


def test_at_bar_closing_only_those_still_in_win():
    assert earned(1, 2, 3, 4, 5, remaining=3) == [WIN, WIN, WIN, NOTHING, NOTHING]


def test_double_wins_cover_game_wins_only():
    official = {"place": 4, "bounty_worn": "team", "eliminated_by": (1,)}
    assert earned(1, 2, 3, official, double=True) == [(3, 0), (2, 0), (0, 2), (0, 1)]
    assert earned(1, 2, 2, double=True) == [(4, 0), (0, 2), (0, 2)]
    assert earned(1, 2, remaining=5, double=True) == [WIN, WIN]


def test_a_shared_bountys_cards_go_to_the_first_player_named():
    dealer = {"place": 5, "guest": True, "bounty_worn": "dealer", "eliminated_by": (2, 1)}
    assert earned(1, 2, dealer) == [WIN, (1, 2)]


def test_a_guest_holds_a_winning_place_and_nobody_moves_up():
    assert earned({"place": 1, "guest": True}, 2, 3) == [WIN, (0, 2)]


def test_no_place_and_disqualification_earn_nothing():
    assert earned(1, {}, {"disqualified": True}) == [WIN, NOTHING, NOTHING]


def test_a_kind_with_no_winners_gives_no_win():
    assert earned(1, 2, change="winners = []\nrunner_up_cards = []") == [NOTHING, NOTHING]
