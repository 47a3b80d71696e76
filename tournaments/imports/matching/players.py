"""Which player a sheet means, and which are new.

Rows only mention players. All mentions are settled together, numbered ones first, so that the order of rows and
files can't change who is who.
"""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from league.core.database.bulk import raw_rows
from league.core.names import NUMBER_LENGTH, fold, fold_number
from league.models import League, Player, PlayerAlias
from league.roster.similar_names import NameIndex
from tournaments.imports.files.sources import Options
from tournaments.imports.matching.venues import Near, followed, near_pairs
from tournaments.imports.parsing.findings import MOST_LISTED
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Values
from tournaments.imports.parsing.values import BadValue, quoted

_A_NUMBER = re.compile(r"#\s*\S+\Z|\d+\Z")
# As in "Eve Park (new)".
_REMARK = re.compile(r" ?\([^()]*\)")


@dataclass(slots=True)
class Person:
    name: str
    number: str
    provisional: bool
    guest: bool = False


class Mention(NamedTuple):
    name: str
    number: str
    # Where it first appears.
    reading: Reading
    row: int


class PlayerDirectory:
    """New players get negative ids."""

    def __init__(self, league: League, options: Options) -> None:
        self.options = options
        self.people: dict[int, Person] = {}
        self.by_key: dict[str, list[int]] = defaultdict(list)
        self.by_number: dict[str, int] = {}
        players = Player.objects.current().filter(league=league).order_by("pk")
        for pk, name, key, number, provisional, guest in raw_rows(
            players, "pk", "name", "key", "number", "provisional", "guest"
        ):
            self.people[pk] = Person(name, number, bool(provisional), bool(guest))
            self.by_key[key].append(pk)
            self.by_number[number] = pk
        for pk, key, number in raw_rows(PlayerAlias.objects.filter(league=league), "player_id", "key", "number"):
            if pk in self.people and key and pk not in self.by_key[key]:
                self.by_key[key].append(pk)
            if pk in self.people and number:
                self.by_number.setdefault(number, pk)
        # Those of merged duplicates, which are aliases now and still give way.
        self._lent = set(PlayerAlias.objects.filter(league=league, provisional=True).values_list("number", flat=True))
        self.matches: dict[str, int] = {}
        # New spellings of a name that is itself new, or is shared.
        self._respelt: dict[str, str] = {}
        for key, target in followed(options.same_players).items():
            found = self.meant_by(target, self.people) if isinstance(target, str) else [target]
            if len(found) == 1 and found[0] in self.people:
                self.matches[key] = found[0]
            elif isinstance(target, str):
                self._respelt[key] = target
        self.mentions: list[Mention] = []
        self._mentioned: dict[tuple[str, str], int] = {}
        # By mention, once settled.
        self.ids: list[int] = []
        self.errors: dict[int, BadValue] = {}
        self.new: dict[int, Mention] = {}
        self.numbered: dict[int, str] = {}
        self.renamed: dict[int, str] = {}
        # (player, name, number)
        self.aliases: list[tuple[int, str, str]] = []
        self.near: list[Near] = []

    def name(self, pk: int) -> str:
        return self.people[pk].name

    def mention(self, name: str, number: str, reading: Reading, row: int) -> int:
        found = self._mentioned.get((name, number))
        if found is None:
            found = self._mentioned[name, number] = len(self.mentions)
            self.mentions.append(Mention(name, number, reading, row))
        return found

    def mention_in(self, values: Values, reading: Reading, row: int) -> int | None:
        """The row's player, or None if its problem has been noted."""
        name, number = values.get("player", ""), values.get("number", "")
        if name is BAD or number is BAD:
            return None
        if not name and not number:
            reading.problem("the row names no player", row, "player")
            return None
        return self.mention(name, number, reading, row)

    def settled(self, mention: int, reading: Reading, row: int) -> int:
        """The player's id. One who can't be told gets a stand-in, and a problem on each of their rows."""
        if error := self.errors.get(mention):
            reading.problem(str(error), row, "player" if self.mentions[mention].name else "number", ask=error.ask)
        return self.ids[mention]

    def settle(self, may_rename: bool = False) -> None:
        self.ids = [0] * len(self.mentions)
        self._release_numbers()
        self._written = {fold(mention.name) for mention in self.mentions} if self._respelt else set()
        for index in sorted(range(len(self.mentions)), key=self._turn):
            mention = self.mentions[index]
            try:
                self.ids[index] = self._identify(mention, may_rename)
            except BadValue as error:
                self.ids[index] = stand_in = self._next_id()
                self.errors[index] = error
                self.people[stand_in] = Person(mention.name or f"#{mention.number}", "", True)
            if "?" in mention.name and index not in self.errors:
                message = f"{quoted(mention.name)} looks unsure, and every row with that name counts for one player"
                mention.reading.warn(f"{message}; if they are different people, give fuller names", mention.row)
        self._point_out_near_names()

    def among(self, text: str, players: Collection[int] | None = None) -> int:
        """The player that a name or `#number` means, of those given or of the whole league. Nobody is created."""
        found = self.meant_by(text, self.people if players is None else players)
        if not found:
            raise BadValue(f"{quoted(text)} is not {'a known player' if players is None else 'listed in this game'}")
        if len(found) > 1:
            raise self._namesakes(text, found, "#")
        return found[0]

    def meant_by(self, text: str, players: Collection[int]) -> list[int]:
        key = fold(text)
        found = self.by_key.get(key) or self.by_key.get(fold(self._respelt.get(key, ""))) or [self.matches.get(key, 0)]
        numbered = self.by_number.get(fold_number(text), 0)
        if numbered and (text.startswith("#") or not any(found)):
            found = [numbered]
        return [pk for pk in found if pk in players]

    def add_alias(self, pk: int, name: str) -> None:
        if pk not in self.by_key[fold(name)]:
            self.by_key[fold(name)].append(pk)
            self.aliases.append((pk, name, ""))

    def _turn(self, index: int) -> tuple[bool, bool]:
        name, number, *_ = self.mentions[index]
        return not (name and number), number not in self.by_number

    def _release_numbers(self) -> None:
        """A provisional number gives way when a sheet assigns it to someone else."""
        for name, number, *_ in self.mentions:
            holder = self.by_number.get(number) if name and number else None
            person = self.people[holder] if holder else None
            if person and (number in self._lent or (person.provisional and person.number == number)):
                key = fold(name)
                if holder not in self.by_key.get(key, ()) and self.matches.get(key) != holder:
                    del self.by_number[number]

    def _identify(self, mention: Mention, may_rename: bool) -> int:
        name, number, reading, row = mention
        key = fold(name) if name else ""
        if key in self.matches and not self.by_key.get(key):
            self.add_alias(self.matches[key], name)
        if (other := self._respelt.get(key)) and not self.by_key.get(key):
            if not self.by_key.get(fold(other)) and fold(other) not in self._written:
                raise BadValue(f"{quoted(name)} is matched to {quoted(other)}, who is neither known nor in the file")
            self.add_alias(pk := self._identify(mention._replace(name=other), may_rename), name)
            return pk
        named = self.by_key.get(key, [])
        if not number and not named and _A_NUMBER.match(name) and len(name) <= NUMBER_LENGTH:
            name, number = "", fold_number(name)
        if not number:
            if len(named) > 1:
                raise self._namesakes(name, named)
            return named[0] if named else self._add(mention)
        holder = self.by_number.get(number)
        if not name:
            if holder is None:
                raise BadValue(f"no player has the number {number}; give the name too")
            return holder
        if holder is not None:
            if holder not in named:
                self._contradicted(holder, mention, may_rename)
            if self.people[holder].provisional and self.people[holder].number == number:
                self._give_number(holder, number)
            return holder
        waiting = [pk for pk in named if self.people[pk].provisional]
        if len(waiting) > 1:
            raise BadValue(
                f"{len(waiting)} players called {quoted(name)} have no number yet; give one of them {number}"
            )
        if waiting:
            return self._give_number(waiting[0], number)
        if named:
            theirs = self.people[named[0]].number
            reading.warn(f"number {number} makes a second player called {quoted(name)}; the first is {theirs}", row)
        return self._add(mention)

    def _contradicted(self, holder: int, mention: Mention, may_rename: bool) -> None:
        renamable = may_rename and holder > 0 and holder not in self.renamed
        if not (renamable and self.options.replace):
            if holder > 0 and not self.by_key.get(fold(mention.name)):
                self.near.append(Near(mention.name, ((holder, self.name(holder)),)))
            message = f"number {mention.number} is {self.name(holder)}, not {quoted(mention.name)}"
            raise BadValue(message, "replace" if renamable else "")
        self.aliases.append((holder, self.name(holder), ""))
        self.renamed[holder] = self.people[holder].name = mention.name
        self.by_key[fold(mention.name)].append(holder)

    def _give_number(self, pk: int, number: str) -> int:
        person = self.people[pk]
        person.number, person.provisional = number, False
        self.by_number[number], self.numbered[pk] = pk, number
        return pk

    def _next_id(self) -> int:
        return -len(self.new) - len(self.errors) - 1

    def _add(self, mention: Mention) -> int:
        pk = self._next_id()
        self.people[pk] = Person(mention.name, mention.number, not mention.number)
        self.new[pk] = mention
        self.by_key[fold(mention.name)].append(pk)
        if mention.number:
            self.by_number[mention.number] = pk
        return pk

    def _namesakes(self, name: str, found: list[int], prefix: str = "") -> BadValue:
        numbers = " or ".join(prefix + self.people[pk].number for pk in found)
        return BadValue(f"{len(found)} players are called {quoted(name)}; give the number, {numbers}")

    def _point_out_near_names(self) -> None:
        if not self.new:
            return
        index = NameIndex((pk, key) for key, ids in self.by_key.items() for pk in ids if pk > 0)
        pointed_out = 0
        for pk, (name, number, reading, row) in self.new.items():
            bare = _REMARK.sub("", name) or name
            # Two real numbers are two people, however alike their names.
            close = [] if pointed_out > MOST_LISTED else index.close_to(bare)
            close = [other for other in close if not number or self.people[other].provisional][:3]
            self.near += near_pairs((pk, name), [(other, self.name(other)) for other in close])
            likeness = f" is close to {' and '.join(quoted(self.name(other)) for other in close)}" if close else ""
            if self.options.no_new:
                message = f"{quoted(name)} is not a known player{likeness and ', but'}{likeness}"
                reading.problem(message, row, "player", ask="no_new")
            elif close:
                reading.warn(f"the new player {quoted(name)}{likeness}", row)
            pointed_out += bool(close)
            if pointed_out <= MOST_LISTED:
                index.add(pk, bare)
