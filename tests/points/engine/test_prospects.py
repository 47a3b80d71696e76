"""Doing what "Am I in?" asks is enough, if nobody else's results change."""

import math
import re
from collections import Counter
from decimal import Decimal

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from league.rules.engine.numbers import units
from league.rules.files import read_text
from points.engine.finals import SCORE_COLUMNS, Race, Results
from tests.support.examples import examples

BOARDS = """
[games.regular]
[boards.plain]
[boards.by_wins]
tiebreaks = ["wins"]
[boards.by_average]
tiebreaks = ["average"]
min_games = 2
[boards.average]
rank_by = "average"
min_games = 3
tiebreaks = ["games"]
[boards.best]
best = 2
tiebreaks = ["wins"]
[boards.most]
rank_by = "games"
tiebreaks = ["points"]
[boards.wins]
rank_by = "wins"
[boards.dropping]
drop = 1
"""
VENUES = {1: "The Anchor", 2: "The Bell"}
LIMITS = [
    "top = 1",
    "top = 2",
    "top = 1, pass_down = false",
    "top_percent = 30",
    "at_least = 2.5",
    "top = 1, at_least = 4",
]
LIMITS += ['top = 1, per = "venue"']
KEEPING = ["plain", "by_wins", "by_average", "average", "best", "most", "wins"]
players = st.integers(1, 5)
scores = st.dictionaries(players, st.sampled_from([0, 5, 10, 10, Decimal("12.5"), 30]), min_size=2)
games = st.tuples(st.sampled_from(list(VENUES)), scores)


def routes(boards):
    return st.tuples(st.sampled_from(boards), st.sampled_from(LIMITS))


def asked(prospect):
    """Read the words as a player would, and return the points and wins of each game that they then play."""
    text = prospect.hint if prospect.text.startswith("Level") else prospect.text

    def figure(pattern):
        return max((Decimal(found.replace(",", "")) for found in re.findall(rf"([\d,.]+) {pattern}", text)), default=0)

    count, wins = math.ceil(figure("(?:more )?games?")), math.ceil(figure("(?:more )?wins?"))
    if "with at least" in text:
        return [(figure("points?"), 0)] * count
    points = figure("(?:more )?points?")
    return [(points * (n == 0), int(n < wins)) for n in range(max(count, wins, bool(points)))]


class Season(RuleBasedStateMachine):
    @initialize(
        first=st.lists(routes(KEEPING) | routes(["dropping"]), max_size=2),
        last=routes([*KEEPING, "dropping"]),
        played=st.lists(games),
    )
    def begin(self, first, last, played):
        written = (
            f'{{ name = "R{n}", board = "{board}", {limit} }}' for n, (board, limit) in enumerate([*first, last])
        )
        self.rules = read_text(f"{BOARDS}[finals.cup]\nmonths = 1\nroutes = [{', '.join(written)}]").rules
        self.rows, self.held = [], Counter()
        for game in played:
            self.play(game)

    def race(self):
        return Race(
            self.rules, self.rules.finals["cup"], Results(self.rows[:], {}, self.held.copy(), {"venue": VENUES})
        )

    def record(self, venue, results):
        self.held[venue, "regular"] += 1
        for player, (points, wins) in results.items():
            row = {"player_id": player, "game_id": 1, "points": units(points), "games": 1, "wins": wins}
            self.rows.append(tuple((row | {"venue_id": venue, "kind": "regular"}).get(c, 0) for c in SCORE_COLUMNS))

    @rule(game=games)
    def play(self, game):
        venue, points = game
        self.record(venue, {player: (own, int(n == 0)) for n, (player, own) in enumerate(points.items())})

    @rule()
    def everyone_tries_each_thing_asked(self):
        race, rows, held = self.race(), self.rows, self.held
        for player in set(range(1, 7)) - {seat.player for seat in race.selection().seats}:
            for prospect in race.prospects(player):
                assert not prospect.met
                self.rows, self.held = rows[:], held.copy()
                for result in asked(prospect):
                    self.record(2 if prospect.where == VENUES[2] else 1, {player: result})
                assert player in {seat.player for seat in self.race().selection().seats}, prospect
        self.rows, self.held = rows, held


def test_doing_what_is_asked_earns_a_seat():
    run_state_machine_as_test(Season, settings=settings(max_examples=examples(100), stateful_step_count=6))
