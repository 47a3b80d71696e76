"""The kinds, bounties, awards and finals that a result may name."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass, field

from league.models import League
from league.rules.versions import rulebook


@dataclass(frozen=True)
class Vocabulary:
    """What results may name on one day. Each mapping gives the title of a key, in the rules' order."""

    kinds: Mapping[str, str]
    bounties: Mapping[str, str]
    awards: Mapping[str, str]
    finals: Mapping[str, str]
    min_players: Mapping[str, int]
    awards_with_hand: frozenset[str]
    date_order: str
    uses_money: bool
    # Of the finals that score, the kind of game that each scores as.
    final_kinds: Mapping[str, str] = field(default_factory=dict)
    has_heats: bool = False


def vocabulary(league: League, day: datetime.date | None = None) -> Vocabulary:
    """The keys in force on a day, or in the newest rules."""
    rules = rulebook(league).on(day)
    return Vocabulary(
        kinds={key: kind.name for key, kind in rules.kinds.items()},
        bounties={key: bounty.name for key, bounty in rules.bounties.items()},
        awards={key: award.name for key, award in rules.awards.items()},
        finals={key: final.name for key, final in rules.finals.items()},
        min_players={key: kind.min_players for key, kind in rules.kinds.items()},
        awards_with_hand=frozenset(key for key, award in rules.awards.items() if award.best_hand_from),
        date_order=rules.date_order,
        uses_money=rules.uses_money,
        final_kinds={key: final.kind for key, final in rules.finals.items() if final.kind},
        has_heats=any(final.per != "league" for final in rules.finals.values()),
    )
