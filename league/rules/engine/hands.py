"""Comparing hands written as five ranks. Suits are not recorded, so there are no flushes."""

from collections import Counter

RANKS = "23456789TJQKA"
_SHAPES = {(1, 1, 1, 1, 1): 0, (2, 1, 1, 1): 1, (2, 2, 1): 2, (3, 1, 1): 3, (3, 2): 5, (4, 1): 6}
_STRAIGHT = 4
_WHEEL = [12, 3, 2, 1, 0]


def is_hand(text: str) -> bool:
    return len(text) == 5 and set(text) <= set(RANKS) and len(set(text)) > 1


def strength(hand: str) -> tuple[int, ...]:
    """A key by which the better hand is the greater."""
    groups = sorted(((count, RANKS.index(rank)) for rank, count in Counter(hand).items()), reverse=True)
    ranks = [rank for _, rank in groups]
    if ranks == _WHEEL:
        return _STRAIGHT, 3
    if len(ranks) == 5 and ranks[0] - ranks[4] == 4:
        return _STRAIGHT, ranks[0]
    return _SHAPES[tuple(count for count, _ in groups)], *ranks
