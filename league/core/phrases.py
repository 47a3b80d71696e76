"""Counts, places and lists in words."""

from collections.abc import Iterable
from gettext import NullTranslations

import humanize


def counted(number: int, noun: str) -> str:
    return f"{number:,} {NullTranslations().ngettext(noun, f'{noun}s', abs(number))}"


def ordinal(number: int) -> str:
    return humanize.ordinal(number)


def listed(items: Iterable[object], last: str = "and") -> str:
    *most, final = [str(item) for item in items] or [""]
    return f"{', '.join(most)} {last} {final}" if most else final
