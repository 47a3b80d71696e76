"""The engine adds points and money as whole millionths, called units, so that no sum depends on its order."""

from decimal import ROUND_HALF_UP, Decimal

UNIT = 1_000_000
LARGEST = 1_000_000_000


def units(value: Decimal | int) -> int:
    return int((Decimal(value) * UNIT).to_integral_value(ROUND_HALF_UP))


def decimal(amount: int) -> Decimal:
    return Decimal(amount) / UNIT


def divide(amount: int, by: int) -> int:
    """Whole-number division by a positive number, with halves rounded away from zero."""
    size = (2 * abs(amount) + by) // (2 * by)
    return size if amount >= 0 else -size


def cents(amount: int) -> int:
    """Units at the two decimals that boards show and compare."""
    return divide(amount, UNIT // 100)
