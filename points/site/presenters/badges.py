"""The small badges beside a player's name."""

import zlib

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

_HUES = 8


def avatar(name: str) -> SafeString:
    """Initials on a colour. Give it the public name, as both come from it."""
    parts = name.split()
    initials = "".join(part[0] for part in parts[:1] + parts[1:][-1:]).upper()
    hue = zlib.crc32(name.encode()) % _HUES
    return mark_safe(f'<span class="avatar hue-{hue:d}" aria-hidden="true" data-initials="{escape(initials)}"></span>')


def rank_badge(rank: int | None) -> SafeString:
    """The first three places wear a chip."""
    if rank is None:
        return mark_safe('<span class="rank">–</span>')
    return mark_safe(f'<span class="rank{f" chip chip-{rank:d}" if rank <= 3 else ""}">{rank:d}</span>')


def movement(places: int | str | None) -> SafeString:
    """Places gained since the week before, or "new"."""
    if isinstance(places, str):
        return mark_safe('<span class="move new">new</span>')
    if not places:
        return mark_safe("")
    way = "up" if places > 0 else "down"
    return mark_safe(f'<span class="move {way}"><span class="sr">{way} </span>{abs(places):d}</span>')
