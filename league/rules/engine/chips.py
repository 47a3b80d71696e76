"""Making up a stack from the league's chips."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import pairwise


def break_into_chips(stack: Decimal | int, denominations: Sequence[int]) -> tuple[dict[int, int], Decimal]:
    """A playable set of chips, smallest first, and what is left that no chip can make.

    Each smaller chip gets about ten before the rest goes in the largest, so that a player can post the first blinds.
    """
    sizes = sorted(denominations)
    chips = dict.fromkeys(sizes, 0)
    left = int(stack)
    for size, larger in pairwise(sizes):
        # The fewest of this chip that leave a sum which larger chips can make.
        fits = (n for n in range(min(left // size, larger) + 1) if (left - n * size) % larger < sizes[0])
        count = next(fits, 0)
        step = next(n for n in range(1, larger + 1) if n * size % larger == 0)
        while count + step <= 10 and (count + step) * size <= left:
            count += step
        chips[size] = count
        left -= count * size
    for size in reversed(sizes):
        chips[size] += left // size
        left %= size
    return {size: count for size, count in chips.items() if count}, Decimal(stack - int(stack) + left)
