"""The geometry of a line chart. parts/chart.html draws it."""

import datetime
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 328, 14, 132
_MOST_DOTS = 16

Series = Sequence[tuple[datetime.date, Decimal]]


@dataclass(frozen=True)
class Chart:
    title: str
    # For those who can't see it.
    description: str
    line: str
    area: str
    # Each with its x, y and text.
    dots: list[tuple[str, str, str]]
    # Each with its y and label.
    grid: list[tuple[str, str]]
    first: datetime.date
    last: datetime.date

    width, height, left, right = 340, 160, _LEFT, _RIGHT


def line_chart(title: str, series: Series, label: Callable[[Decimal], str], *, ranks: bool = False) -> Chart | None:
    """`series` has one value a day, oldest first. With `ranks`, 1 is at the top. None if there is no line to draw."""
    if len(series) < 2:
        return None
    first, last = series[0][0], series[-1][0]
    values = [Decimal(0), *(value for _, value in series)]
    ticks = _ticks(min(values), max(*values, Decimal(4 if ranks else 0)))
    if ranks:
        ticks = sorted({max(tick, 1) for tick in ticks}, reverse=True)

    def y(value: Decimal | int) -> str:
        return f"{_BOTTOM - (_BOTTOM - _TOP) * float(value - ticks[0]) / (ticks[-1] - ticks[0]):.1f}"

    def x(day: datetime.date) -> str:
        return f"{_LEFT + (_RIGHT - _LEFT) * (day - first).days / (last - first).days:.1f}"

    dots = [(x(day), y(value), f"{label(value)} on {day.day} {day:%B}") for day, value in series]
    line = " ".join(f"{across},{down}" for across, down, _ in dots)
    floor = _BOTTOM if ranks else y(0)
    return Chart(
        title=title,
        description=f"{title}, from {dots[0][2]} to {dots[-1][2]}",
        line=line,
        area=f"{_LEFT},{floor} {line} {_RIGHT},{floor}",
        dots=dots if len(dots) <= _MOST_DOTS else dots[-1:],
        grid=[(y(tick), label(Decimal(tick)) if ranks else _short(tick, label)) for tick in ticks],
        first=first,
        last=last,
    )


def _short(tick: int, label: Callable[[Decimal], str]) -> str:
    """The axis has room for about six characters, and some leagues score in millions."""
    size, suffix = (10**6, "M") if abs(tick) >= 10**6 else (1000, "k") if abs(tick) >= 10_000 else (1, "")
    return label(Decimal(tick) / size) + suffix


def _ticks(low: Decimal, high: Decimal) -> list[int]:
    """At most five or so round, whole values that take in the range."""
    rough = max(float(high - low) / 4, 1)
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    bottom = math.floor(low / step)
    return [step * n for n in range(bottom, max(math.ceil(high / step), bottom + 1) + 1)]
