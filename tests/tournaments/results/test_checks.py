import datetime
from decimal import Decimal

import pytest

from league.rules.engine.facts import FinishDraft
from league.rules.vocabulary import Vocabulary
from tournaments.results.checks.whole_game import check_game
from tournaments.results.drafts import GameDraft

WORDS = Vocabulary(
    {"regular": "Regular", "sit-n-go": "Turbo"}, {"table": "Table"}, {}, {}, {"sit-n-go": 5}, frozenset(), "", False
)


def check(*finishes, **game):
    return check_game(GameDraft(datetime.date(2026, 3, 3), 1, finishes, **game), WORDS, lambda pk: f"P{pk}")


def placed(*places):
    return [FinishDraft(player, place) for player, place in enumerate(places, 1)]


@pytest.mark.parametrize(
    ("given", "read", "warned"),
    [
        ([1, 2, 2, 4], [1, 2, 2, 4], False),
        ([1, 2, 2, 3], [1, 2, 2, 4], True),
        ([1, 1, 2, 2, 3], [1, 1, 3, 3, 5], True),
        ([1, 2, 4], [1, 2, 4], True),
    ],
)
def test_places_after_a_tie_move_down_and_a_skipped_place_is_kept(given, read, warned):
    checked = check(*placed(*given))
    assert [finish.place for finish in checked.game.finishes] == read
    assert (checked.game.players, bool(checked.warnings), checked.problems) == (read[-1], warned, [])


def test_points_as_given_put_the_players_in_order():
    finishes = [FinishDraft(player, points=Decimal(points)) for player, points in enumerate([5, 9, 5, 1], 1)]
    assert [(f.player, f.place) for f in check(*finishes).game.finishes] == [(2, 1), (1, 2), (3, 2), (4, 4)]


def test_a_key_is_found_by_its_title_or_in_another_spelling():
    assert {check(*placed(1), kind=text, players=5).game.kind for text in ("Sit N Go", "turbo")} == {"sit-n-go"}


@pytest.mark.parametrize(
    ("finishes", "game", "cause"),
    [
        (placed(None, None, None), {"players": 2}, "3 players are listed"),
        (placed(100_001), {"players": 9}, "not from 1 to 100,000"),
        (placed(0), {}, "not from 1 to 100,000"),
        (placed(1), {"kind": "sit-n-go"}, "min_players"),
        (placed(1), {"kind": "omaha"}, "no game kind"),
        (placed(1), {"remaining": 2}, "more than the field"),
        ([FinishDraft(1, 1, eliminated_by=(1,))], {}, "themselves"),
        ([FinishDraft(1, 1, prize=Decimal(-5))], {}, "prize is -5"),
        ([FinishDraft(1, 1, bounties=1), FinishDraft(2, 2, bounty_worn="table")], {}, "both bounty_worn and bounties"),
    ],
)
def test_an_impossible_game_is_refused_with_the_cause(finishes, game, cause):
    [problem] = check(*finishes, **game).problems
    assert cause in problem.message
