"""What a player brings to every game without being asked: a bounty, standing awards, and a birthday.

They are filled in as the player is checked in or listed, where the host can still take them off. So a game records
what happened in it, and changing a player's facts changes no result.
"""

import datetime
from dataclasses import dataclass

from league.models import Player
from league.rules.engine.rules import REFERRAL, Rules

# The key of the award that is given by itself on a player's birthday.
BIRTHDAY = "birthday"
# Less than a year, as last year's may have been given by hand some weeks late.
_BETWEEN_BIRTHDAYS = datetime.timedelta(days=300)


@dataclass(frozen=True)
class StandingFacts:
    bounty: str
    awards: tuple[str, ...]


def wearable_bounties(rules: Rules) -> dict[str, str]:
    """By key, the names of those that don't place themselves."""
    return {key: bounty.name for key, bounty in rules.bounties.items() if not bounty.on}


def standing_awards(rules: Rules) -> dict[str, str]:
    """By key, the names of those that need no hand, cost nothing, and are not given by a rule of their own."""
    return {
        key: award.name
        for key, award in rules.awards.items()
        if key not in (REFERRAL, BIRTHDAY)
        and not award.best_hand_from
        and award.worth.cards >= 0
        and award.worth.money >= 0
    }


def standing_facts(player: Player, rules: Rules, day: datetime.date) -> StandingFacts:
    """For an ordinary game on that day. What its rules don't have is passed over."""
    awards = [key for key in standing_awards(rules) if key in player.standing_award_keys]
    if BIRTHDAY in rules.awards and player.has_birthday_on(day) and not _had_birthday(player, day):
        awards.append(BIRTHDAY)
    return StandingFacts(player.wears_bounty if player.wears_bounty in wearable_bounties(rules) else "", tuple(awards))


def _had_birthday(player: Player, day: datetime.date) -> bool:
    given = player.awards.filter(award=BIRTHDAY).exclude(game__status="void")
    return any(abs(day - date) < _BETWEEN_BIRTHDAYS for date in given.values_list("event__date", flat=True))
