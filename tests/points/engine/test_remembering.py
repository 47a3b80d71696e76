"""The engine remembers the scores of equal finishes. That must never change one."""

import datetime
import random
from dataclasses import replace
from decimal import Decimal

from league.rules.engine.facts import FinishDraft, Line, Played
from league.rules.engine.game import score_game
from league.rules.engine.rulebook import Promotion, Rulebook
from league.rules.files import read_text

RULES = """
[games.regular]
played = "%d + pot / 100 + buy_in + spent / 7"
ties = "share"
knockout = 3
buy_in = 10
tiers = [{ from_players = 1, places = [30, 20, 5], formula = "table + players" }]
winners = [{ tables = 1, from_players = 1, wins = 1 }, { tables = 2, from_players = 1, wins = 2 }]
[games.side]
played = 2
buy_in = 10
[bounties.table]
points = 50
"""
DAYS = [datetime.date(2026, month, 1) for month in range(1, 5)]


def test_a_game_scores_the_same_after_many_like_it_as_it_does_alone():
    versions = ((DAYS[0], read_text(RULES % 1).rules), (DAYS[3], read_text(RULES % 2).rules))
    promotions = (Promotion(DAYS[1], DAYS[1], None, Decimal(2), None), Promotion(DAYS[2], DAYS[2], None, None, 2))
    book, chance = Rulebook(versions, promotions), random.Random(5)

    def mostly(usual, *others):
        return usual if chance.random() < 0.85 else chance.choice(others)

    games = []
    for number in range(600):
        entries = [
            FinishDraft(1, 1, rebuys=mostly(0, 1), points=mostly(None, Decimal(9))),
            FinishDraft(2, mostly(2, 1), bounty_worn=mostly("", "table"), eliminated_by=mostly((), (1,), (3,))),
            FinishDraft(3, 3),
        ]
        setting = (mostly("regular", "side"), mostly(3, 4), entries, mostly(1, 2), mostly(None, 2))
        games.append(Played(number, mostly(*DAYS), 1, *setting, mostly(None, Decimal(20))))
    alone = [score_game(replace(book), game) for game in games]
    for game, expected in zip(games, alone, strict=True):
        scores = score_game(book, game)
        assert scores == expected
        # As an award does.
        scores[0].lines.append(Line("Extra"))
