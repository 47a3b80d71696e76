"""Which venue a sheet means, and which are new."""

from collections.abc import Mapping
from dataclasses import dataclass

from league.core.names import fold
from league.models import League, Region, Venue, VenueAlias
from league.roster.similar_names import VENUE_FILLERS, NameIndex
from tournaments.imports.files.sources import Options
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import BadValue, quoted

FIRST_VENUE = "Home"


@dataclass(frozen=True)
class Near:
    """A new name, and the players or venues that it may be, each as (id, name). A new one's id is negative."""

    name: str
    known: tuple[tuple[int, str], ...]


def near_pairs(new: tuple[int, str], close: list[tuple[int, str]]) -> list[Near]:
    """Of two new names, either may be the misspelt one."""
    return [Near(new[1], tuple(close))] * bool(close) + [Near(name, (new,)) for pk, name in close if pk < 0]


def followed(matches: Mapping[str, int | str]) -> dict[str, int | str]:
    """By key, where each match ends: Jon may be matched to John, and John to someone known. A circle is dropped."""
    by_key, ends = {fold(name): target for name, target in matches.items()}, {}
    for key, target in by_key.items():
        for _ in by_key:
            target = by_key.get(fold(target), target) if isinstance(target, str) else target
        if isinstance(target, int) or fold(target) not in by_key:
            ends[key] = target
    return ends


class VenueDirectory:
    """New venues get negative ids."""

    def __init__(self, league: League, options: Options, allowed: frozenset[int] | None) -> None:
        self.options, self.allowed = options, allowed
        # Set where a regional manager may add venues, which then belong to it.
        self.region: Region | None = None
        self.existing = Venue.objects.filter(league=league).in_bulk()
        self.names = {pk: venue.name for pk, venue in self.existing.items()}
        self.by_key = dict(VenueAlias.objects.filter(league=league).values_list("key", "venue_id"))
        self.by_key |= {venue.key: pk for pk, venue in self.existing.items()}
        same = {
            key: self.by_key.get(fold(target), target) if isinstance(target, str) else target
            for key, target in followed(options.same_venues).items()
        }
        self.matches = {key: pk for key, pk in same.items() if isinstance(pk, int) and pk in self.existing}
        self._respelt = {key: name for key, name in same.items() if isinstance(name, str)}
        self.new: dict[int, str] = {}
        self.aliases: list[tuple[int, str]] = []
        self.near: list[Near] = []
        self.similar = NameIndex(((pk, key) for key, pk in self.by_key.items() if self.covers(pk)), VENUE_FILLERS)

    def covers(self, pk: int) -> bool:
        return self.allowed is None or pk in self.allowed or (pk < 0 and self.region is not None)

    def known(self, name: str) -> int | None:
        pk = self.by_key.get(fold(name)) or self.matches.get(fold(name))
        return pk if pk in self.existing else None

    def only_name(self) -> str:
        """The venue of rows that name none, or "" if there is a choice."""
        own = [venue.name for pk, venue in self.existing.items() if self.covers(pk)]
        return own[0] if len(own) == 1 else "" if self.existing else FIRST_VENUE

    def tables(self, pk: int) -> int:
        return self.existing[pk].tables if pk > 0 else 1

    def id_of(self, name: str, reading: Reading, row: int) -> int:
        key = fold(name)
        if not key:
            raise BadValue("the venue has no name", ask="venue")
        if key not in self.by_key and key in self.matches:
            self.add_alias(self.matches[key], name)
        if key not in self.by_key and key in self._respelt:
            self.add_alias(self.id_of(self._respelt[key], reading, row), name)
        pk = self.by_key.get(key) or self._add(name, reading, row)
        if not self.covers(pk):
            raise BadValue(f"{quoted(name)} is not one of your venues")
        return pk

    def add_alias(self, pk: int, name: str) -> None:
        self.by_key[fold(name)] = pk
        self.aliases.append((pk, name))

    def _add(self, name: str, reading: Reading, row: int) -> int:
        close = self.similar.close_to(name)[:3]
        pk = self.by_key[fold(name)] = -len(self.new) - 1
        self.near += near_pairs((pk, name), [(other, self.names[other]) for other in close])
        likeness = f" is close to {' and '.join(quoted(self.names[pk]) for pk in close)}" if close else ""
        if self.options.no_new:
            reading.problem(f"the venue {quoted(name)} is not known{likeness and ', but'}{likeness}", row, ask="no_new")
        elif close and self.covers(pk):
            reading.warn(f"the new venue {quoted(name)}{likeness}", row)
        self.new[pk] = self.names[pk] = name
        self.similar.add(pk, name)
        return pk
