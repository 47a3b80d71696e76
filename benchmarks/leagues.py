"""Invented leagues of any size. A larger one has more venues and players, and each venue looks the same."""

import calendar
import csv
import datetime
import itertools
import random
from dataclasses import dataclass
from pathlib import Path

SLUG = "bench"
FINAL = "main-event"
BEST_BOARD = "best"
RULES = f"""
extends = "points-league"
name = "Invented National League"

[boards.{BEST_BOARD}]
best = 3
tiebreaks = ["wins"]

[finals.{FINAL}]
routes = [
  {{ name = "Won a game", board = "wins", at_least = 1 }},
  {{ name = "Top points", board = "points", top = 10 }},
  {{ name = "Top average", board = "average", top = 5 }},
  {{ name = "Most games", board = "games", top = 5 }},
  {{ name = "Venue top 3", board = "points", top = 3, per = "venue" }},
]
"""
NEW_RULES = f"{RULES}\n[games.regular]\nplayed = 41\n"
NIGHTS = 100
MEAN_FIELD = 20
PLAYERS_PER_VENUE = 100
# The results run to the end of this month, so that the current period is a full one on any day.
TODAY = datetime.datetime.now(datetime.UTC).date()
FIRST_DAY = TODAY.replace(day=1)
LAST_DAY = TODAY.replace(day=calendar.monthrange(TODAY.year, TODAY.month)[1])

_FIRST_NAMES = """
    Aaron Abby Alan Amy Ben Beth Bruno Carl Cora Dana Dev Earl Elena Farah Fred Gail Gus Hana Hugo Ida Ivan Jack Jo
    Kate Ken Lena Luis Mae Mike Nia Noel Olga Omar Pat Priya Quinn Ray Rosa Sam Sue Tara Tom Uma Vic Wade Wendy Zack
""".split()  # noqa: SIM905
_SYLLABLES = """
    al bar bel cam cor dal den dor el fair fen gar glen hal har ing kel kin lan ley lock mar mon nor ol pen quin ram
    ros sel ston tal thorn ul van wick win yar zel
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Size:
    finishes: int

    @property
    def venues(self) -> int:
        return max(1, self.finishes // (NIGHTS * MEAN_FIELD))

    @property
    def players(self) -> int:
        return self.venues * PLAYERS_PER_VENUE


def write_sheet(path: Path, size: Size) -> None:
    """A weekly game at each venue, of 10 to 30 players: mostly its own, and some from the next venue."""
    chance = random.Random(7)
    surnames = ["".join(parts).title() for parts in itertools.permutations(_SYLLABLES, 3)]
    chance.shuffle(surnames)
    picks = chance.sample(range(len(surnames) * len(_FIRST_NAMES)), size.players)
    names = [f"{_FIRST_NAMES[pick % len(_FIRST_NAMES)]} {surnames[pick // len(_FIRST_NAMES)]}" for pick in picks]
    with path.open("w", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["date", "venue", "player", "place", "knockouts", "bounties"])
        for night, venue in itertools.product(range(NIGHTS), range(size.venues)):
            date = LAST_DAY - datetime.timedelta(days=7 * (NIGHTS - 1 - night) + venue % 7)
            # Each pair of nights has two mean fields between them, so the total comes out exact.
            field = MEAN_FIELD + (night // 2 + venue) % 11 * (1 if night % 2 else -1)
            first = venue * PLAYERS_PER_VENUE
            near = sorted({player % size.players for player in range(first, first + PLAYERS_PER_VENUE + 10)})
            knockouts = [0] * field
            for place in range(1, field):
                knockouts[chance.randrange(place)] += 1
            for place, player in enumerate(chance.sample(near, field)):
                bounty = "1" if knockouts[place] and chance.random() < 0.2 else ""
                sheet.writerow(
                    [date, f"The {surnames[venue]} Arms", names[player], place + 1, knockouts[place], bounty]
                )
