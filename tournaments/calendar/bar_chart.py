"""The geometry of a bar chart. Widths are percentages, so that it fits any screen and its text keeps its size."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

_BASELINE, _TALLEST = 150, 130


@dataclass(frozen=True)
class Bar:
    label: str
    # The sum of the parts, to the nearest whole number, as written over the bar.
    figure: str
    # In percent of the chart's width.
    left: float
    width: float
    middle: float
    # The top and height, in pixels, of each part from the bottom up.
    parts: list[tuple[float, float]]
    top: float


def bars(labels: Sequence[str], stacks: Sequence[Sequence[Decimal | int]]) -> list[Bar]:
    """One bar for each label, all to one scale that starts at zero."""
    scale = _TALLEST / float(max(map(sum, stacks)) or 1)
    slot, drawn = 100 / len(labels), []
    for index, (label, stack) in enumerate(zip(labels, stacks, strict=True)):
        top, parts = float(_BASELINE), []
        for part in stack:
            top -= float(part) * scale
            parts.append((round(top, 1), round(float(part) * scale, 1)))
        left, width, middle = (round(slot * share, 2) for share in (index + 0.16, 0.68, index + 0.5))
        drawn.append(Bar(label, _short(Decimal(sum(stack))), left, width, middle, parts, round(top, 1)))
    return drawn


def _short(figure: Decimal) -> str:
    """At most four characters or so, which is what fits over a bar on a phone."""
    unit, step, suffix = (1000, "1" if figure >= 10_000 else "0.1", "k") if figure >= 1000 else (1, "1", "")
    return f"{(figure / unit).quantize(Decimal(step), ROUND_HALF_UP)}{suffix}" if figure else ""
