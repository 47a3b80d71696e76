"""What an import would do. A plan is worked out without writing, and is all that applying it uses."""

import datetime
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import ClassVar

from import_export.results import RowResult

from league.changes.writing import Write
from league.core.phrases import counted
from league.models import League
from league.rules.vocabulary import Vocabulary, vocabulary
from tournaments.imports.columns import Form
from tournaments.imports.files.sources import Options
from tournaments.imports.matching.players import PlayerDirectory
from tournaments.imports.matching.venues import VenueDirectory
from tournaments.imports.parsing.findings import Findings
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.plans.journal import Journal

Progress = Callable[[int, int], None]
NEW, CHANGED, REMOVED, SAME = "new", "changed", "removed", "unchanged"
IMPORT_TYPES = {
    NEW: RowResult.IMPORT_TYPE_NEW,
    CHANGED: RowResult.IMPORT_TYPE_UPDATE,
    REMOVED: RowResult.IMPORT_TYPE_DELETE,
    SAME: RowResult.IMPORT_TYPE_SKIP,
}
# How many records of each sort a preview shows in full.
MOST_SHOWN = 100


@dataclass
class Item:
    """One record in a preview."""

    title: str
    action: str
    details: list[str] = field(default_factory=list)
    by_hand: bool = False
    # For a game: each player's place, name and points.
    lines: list[tuple[str, str, str]] = field(default_factory=list)


@dataclass
class Ids:
    """The stored ids of the players and venues that a plan knew by negative ones."""

    players: dict[int, int] = field(default_factory=dict)
    venues: dict[int, int] = field(default_factory=dict)

    def player(self, pk: int) -> int:
        return self.players.get(pk, pk)

    def venue(self, pk: int) -> int:
        return self.venues.get(pk, pk)


class Plan(ABC):
    """There is a subclass for each kind of sheet."""

    what: ClassVar[str]
    noun: ClassVar[str]
    form: ClassVar[Form]
    hosts_may: ClassVar[bool] = False
    # Whether a regional manager may import it, although a host may not.
    regional_may: ClassVar[bool] = False

    def __init__(self, league: League, options: Options, venue_ids: frozenset[int] | None) -> None:
        self.league, self.options = league, options
        self.revision = league.revision
        self.findings = Findings(options.in_admin)
        self.players = PlayerDirectory(league, options)
        self.venues = VenueDirectory(league, options, venue_ids)
        self.readings: list[Reading] = []
        self.counts: Counter[str] = Counter()
        self.items: list[Item] = []
        # How the warnings end that scoring will give again, without their file and row.
        self.foreseen: set[str] = set()
        # Once a dry run has used the plan up, the fingerprint that it had.
        self.fingerprint = ""
        # Once it is applied, the token of each new invitation, by address. They are never stored.
        self.invited: dict[str, str] = {}
        self._vocabularies: dict[datetime.date | None, Vocabulary] = {}

    @abstractmethod
    def read(self, reading: Reading) -> None:
        """Take in one sheet."""

    @abstractmethod
    def check(self, score: bool, progress: Progress) -> None:
        """Once every sheet is read: check it all against what is stored. With `score`, try the rules on it too."""

    @abstractmethod
    def steps(self) -> Iterator[object]:
        """Everything that `apply` would write, as values whose `repr` is the same in every process."""

    @abstractmethod
    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None: ...

    def vocabulary(self, day: datetime.date | None = None) -> Vocabulary:
        if day not in self._vocabularies:
            self._vocabularies[day] = vocabulary(self.league, day)
        return self._vocabularies[day]

    def tally(self, action: str, by_hand: bool = False) -> bool:
        """Count a record, and say whether the preview has room to show it."""
        self.counts[action] += 1
        return by_hand or self.counts[action] <= MOST_SHOWN

    def note(self, title: str, action: str, *details: str) -> None:
        if self.tally(action):
            self.items.append(Item(title, action, list(details)))

    @property
    def changes_nothing(self) -> bool:
        people, venues = self.players, self.venues
        others = (people.new, people.numbered, people.renamed, people.aliases, venues.new, venues.aliases)
        return not any(others) and not any(count for action, count in self.counts.items() if action != SAME)

    def summary(self) -> str:
        """Such as "3 new games, 1 unchanged"."""
        tallies = [(self.counts[action], action) for action in (NEW, CHANGED, REMOVED, SAME) if self.counts[action]]
        if not tallies:
            return f"No {self.noun}s"
        (first, action), *others = tallies
        start = counted(first, f"{action} {self.noun}")
        return ", ".join([start, *(f"{count:,} {action}" for count, action in others)])
