"""Invents results: players who keep to a bar or two, and finish higher the more skilled they are."""

import datetime
import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from league.rules.engine.facts import FinishDraft
from league.rules.engine.rules import Rules
from tournaments.results.drafts import AwardDraft, GameDraft

_HANDS = ("JJJ44", "QQQ99", "KKK22", "AAA77", "6666K", "9999A")


@dataclass(frozen=True)
class Regular:
    player: int
    skill: float
    joined: datetime.date
    # How keen they are on each venue.
    habits: Mapping[int, float]


class Inventor:
    def __init__(self, dice: random.Random, rules: Rules, regulars: list[Regular], official: int) -> None:
        self.dice, self.rules, self.regulars, self.official = dice, rules, regulars, official

    def night(self, day: datetime.date, venue: int, field: int, games: int) -> list[GameDraft]:
        members = [regular for regular in self.regulars if regular.joined <= day]
        members.sort(key=lambda regular: self.dice.expovariate(regular.habits[venue]))
        present = members[: max(7, round(self.dice.gauss(field, field / 7)))]
        return [self.game(day, venue, present, str(label)) for label in range(1, games + 1)]

    def game(self, day: datetime.date, venue: int, present: list[Regular], label: str) -> GameDraft:
        order = [one.player for one in sorted(present, key=lambda one: self.dice.gauss(-one.skill, 1))]
        usual, for_staff = self.bounty_keys()
        worn = {self.dice.choice(order): usual} if usual else {}
        if self.dice.random() < 0.2:
            order.insert(self.dice.randrange(5, len(order)), self.official)
            worn[self.official] = for_staff
        tables = 1 + (len(order) - 1) // 12
        winners = next(iter(self.rules.kinds.values())).winning_places(tables, len(order))
        finishes = (
            FinishDraft(
                player,
                place,
                bounty_worn=worn.get(player, ""),
                eliminated_by=(self.dice.choice(order[: place - 1]),) if place > winners else (),
            )
            for place, player in enumerate(order, 1)
        )
        return GameDraft(day, venue, tuple(finishes), label, tables=tables)

    def bounty_keys(self) -> tuple[str, str]:
        """The bounty drawn among the players, if the league has one, and the one that an official wears."""
        return ("table", "staff") if "table" in self.rules.bounties else ("", "team" * ("team" in self.rules.bounties))

    def awards(self, game: GameDraft) -> Iterator[AwardDraft]:
        chances = {"league-hand": 0.3, "bonus-chips": 0.6, "straight-flush": 0.03, "food": 0.8, "drink": 0.9}
        if game.label == "1":
            chances["high-hand"] = 0.4
        members = [finish.player for finish in game.finishes if finish.player != self.official]
        for key, chance in chances.items():
            if key in self.rules.awards and self.dice.random() < chance:
                hand = self.dice.choice(_HANDS) if self.rules.awards[key].best_hand_from else ""
                yield AwardDraft(game.date, game.venue, self.dice.choice(members), key, game.label, hand=hand)
