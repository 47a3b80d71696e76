"""Why something was earned. What is stored is a code with its values, and the words are made when it is read."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from league.core.phrases import counted, ordinal


class Reason(str):
    """It shows as its words. Code that needs its meaning reads `data`: the code, then the values."""

    data: tuple[Any, ...]
    __hash__ = str.__hash__

    def __eq__(self, other: object) -> bool:
        # An award that is named "Prize" is not the prize.
        return self.data == other.data if isinstance(other, Reason) else super().__eq__(other)


def code_of(reason: str) -> str:
    """Blank for plain text, which is how the first release stored reasons."""
    return reason.data[0] if isinstance(reason, Reason) else ""


def wording(**sentences: Callable[..., str]) -> Callable[..., Reason]:
    """Given a sentence for each code, returns the function that makes a reason of a code and its values."""

    @lru_cache(maxsize=20_000)
    def make(code: str, *values: Any) -> Reason:
        reason = Reason(sentences[code](*values))
        reason.data = (code, *values)
        return reason

    return make


def _award(name: str, hand: str, count: int = 1) -> str:
    return name + f" ({hand})" * bool(hand) + f" × {count}" * (count != 1)


def _tie(place: int, players: int, first: int, last: int) -> str:
    scored = f"scored as {ordinal(last)}" if first == last else f"the mean of {ordinal(first)} to {ordinal(last)}"
    return f"Tied {ordinal(place)} of {players}" + f", {scored}" * (last != place)


# Stored scores hold these codes, so a code keeps its name and the order of its values.
line_reason: Callable[..., Reason] = wording(
    played="Played".format,
    place=lambda place, players: f"{ordinal(place)} of {players}",
    tie=_tie,
    as_given=lambda *place: f"{line_reason(*place)}, points as given",
    disqualified="Disqualified".format,
    points_promotion="Promotion: points × {}".format,
    knockouts=lambda count: counted(count, "knockout"),
    bounty="{} bounty on".format,
    bounty_share=lambda name, sharers: f"1/{sharers} of the {name.lower()} bounty on",
    bounty_kept="{} bounty, kept by winning".format,
    bounties="{} bounty × {}".format,
    adjustment="Adjustment".format,
    note=str,
    prize="Prize".format,
    final_prize="Prize at {}".format,
    payout=lambda pool, name, place, item: f"{pool}: {name}, {ordinal(place)}" + f" ({item})" * bool(item),
    paid="Paid in".format,
    buy_in="Buy-in".format,
    rebuys=lambda count: counted(count, "rebuy"),
    addons=lambda count: counted(count, "add-on"),
    win=lambda winners, players: "Won the game" if winners == 1 else f"Win: the top {winners} of {players} win",
    lone_survivor=lambda wins: f"Lone survivor: {'both' if wins == 2 else f'all {wins}'} wins",
    wins_promotion="Promotion: wins × {}".format,
    cards=lambda cards, place: f"{counted(cards, 'card')} for {ordinal(place)}",
    early_win="Win: closed early, so the top {} stacks win".format,
    still_in="Still in when the venue closed".format,
    referral="{} of".format,
    award=_award,
    award_refused=lambda name, hand, *why: f"{_award(name, hand)}: {line_reason(*why)}",
    best_hand_once="only one a night".format,
    excluded=lambda rival: f"not together with {rival.lower()}",
    limit="the limit is {} a {}".format,
    missed_games=lambda count: f"did not play the night's first {counted(count, 'game')}",
    not_best_hand="not the night's best hand".format,
    weak_hand="needs {} or better".format,
)
