"""What a league shows in public. Pages, search, downloads, feeds and the API all ask here.

Contact details and the reasons for suspensions are never public, whatever the settings.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from league.access.player_logins import signed_in, signed_in_leagues
from league.access.scope import may_view
from league.core.database.prepared import prepared
from league.core.names import fold, fold_number, tidy
from league.models import League, Player, User
from league.rules.engine.facts import Line
from league.rules.engine.formulas.compiler import Formula
from league.rules.engine.formulas.standings_names import ranking_formula
from league.rules.engine.rules import MEASURES, MONEY_MEASURES, Board, Route, Rules
from league.rules.versions import rulebook

_MONEY_NAMES = MONEY_MEASURES | {"buy_in", "prize", "pot"}
_SUFFIXES = frozenset({"jr", "sr", "jnr", "snr", "ii", "iii", "iv"})
_WORD_BREAK = re.compile(r"[\s_@/]+|(?<=\.)")
# As a card prints it, or as people say it.
_NUMBER_SIGN = re.compile(r"^(?:no|nr|num|number|№|nº|n°)(?:[.:#\s]+|(?=\d))", re.IGNORECASE)


def short_name(name: str) -> str:
    """First name and initial: "Dana Reyes", "Reyes, Dana" and "Dana M. Reyes Jr." all give "Dana R."."""
    before, comma, after = name.partition(",")
    if comma and fold(after) not in _SUFFIXES:
        name = f"{after} {before}"
    words = [word for word in _WORD_BREAK.split(name.replace(",", " ")) if word]
    if len(words) < 2:
        return "".join(words)
    surnames = [word for word in words[1:] if fold(word) not in _SUFFIXES and any(map(str.isalpha, word))]
    initial = [f"{next(filter(str.isalpha, surnames[-1])).upper()}."] if surnames else []
    # As in "Player 12", where the number is all that tells one from another.
    number = [words[-1]] if words[-1].lstrip("#").isdecimal() and len(words[-1]) < 7 else []
    return " ".join([words[0], *initial, *number])


def visible_leagues(user: User | AnonymousUser) -> QuerySet[League]:
    """The leagues that `may_view` opens to this person."""
    if not isinstance(user, User) or not user.is_active:
        return League.objects.filter(private=False)
    if user.is_superuser:
        return League.objects.all()
    return League.objects.filter(Q(private=False) | Q(pk__in=user.roles.values("league")))


def leagues_open_to(request: HttpRequest) -> QuerySet[League]:
    """With the private leagues in which the visitor has signed in as a player."""
    own = [league.pk for league in signed_in_leagues(request)]
    return visible_leagues(request.user) | League.objects.filter(pk__in=own)


class FoundPlayer(NamedTuple):
    id: int
    # The public one.
    name: str
    number: str


@dataclass(frozen=True)
class Privacy:
    """One league's public face. It is the same for everyone who is let in, staff included."""

    league: League

    def admits(self, user: User | AnonymousUser) -> bool:
        return may_view(user, self.league)

    def lets_in(self, request: HttpRequest) -> bool:
        """As `admits`, and a signed-in player too."""
        return self.admits(request.user) or signed_in(request, self.league) is not None

    @cached_property
    def display_names(self) -> dict[int, str]:
        """By player, for those who chose one."""
        return dict(_display_names(self.league.pk))

    def name(self, full_name: str, player: int | None = None) -> str:
        """Give the player's id wherever it is known, or their display name is missed."""
        if player and player in self.display_names:
            return self.display_names[player]
        return short_name(full_name) if self.league.short_names else full_name

    @property
    def shows_money(self) -> bool:
        return not self.league.hide_money

    def measures(self, among: Iterable[str] = MEASURES) -> tuple[str, ...]:
        """Those that may be shown, sorted by or named as a tiebreak."""
        return tuple(one for one in among if self.shows_money or one == "score" or self._shows_ranking_by(one))

    def _shows_ranking_by(self, text: str) -> bool:
        return text not in MONEY_MEASURES and (text in MEASURES or self.shows_formula(ranking_formula(text)))

    def shows_formula(self, formula: Formula | None, _within: frozenset[Board] = frozenset()) -> bool:
        """Whether its text and working may be shown. With them, a score could be solved for the money behind it."""
        if self.shows_money or formula is None:
            return True
        if not _MONEY_NAMES.isdisjoint(formula.names) or any(one.function == "pool" for one in formula.lookups):
            return False
        # The figures of the boards that it reads, in any version of the rules.
        keys = {one.arguments[0] for one in formula.lookups if one.function == "on"}
        versions = rulebook(self.league).versions if keys else ()
        read = {board for _, rules in versions for key, board in rules.boards.items() if key in keys} - _within
        own = (own for board in read for own in (ranking_formula(board.rank_by), board.formula))
        return all(self.shows_formula(one, _within | read) for one in own)

    def shows_board(self, board: Board) -> bool:
        return bool(self.measures([board.rank_by])) and self.shows_formula(board.formula)

    def shows_route(self, route: Route, rules: Rules) -> bool:
        return all(map(self.shows_formula, route.formulas)) and bool(
            route.final or self.shows_board(rules.boards[route.board])
        )

    def boards(self, rules: Rules) -> dict[str, Board]:
        """The public boards by key, the default one first. The rules' own default may be hidden."""
        boards = {key: board for key, board in rules.boards.items() if self.shows_board(board)}
        if not boards:
            return {"games": Board("games", "Games", rank_by="games")}
        scores_points = any(kind.tiers or kind.played.text != "0" for kind in rules.kinds.values())
        wanted = (rules.default_board, "points" if scores_points else "wins", *boards)
        first = next(key for key in wanted if key in boards)
        return {first: boards[first]} | boards

    def lines(self, lines: Iterable[Line]) -> list[Line]:
        """With money hidden, a line that holds only money is left out, and the others lose theirs."""
        if self.shows_money:
            return list(lines)
        pairs = ((line, line._replace(spent=0, prizes=0, bounty_money=0)) for line in lines)
        return [bare for line, bare in pairs if line == bare or bare != Line(line.reason, about=line.about)]

    def search(self, query: str, limit: int | None = None) -> list[FoundPlayer]:
        """Each player whose number is `query` or whose public name holds it."""
        words = fold(tidy(query)).split()[:6]
        numbers = {fold_number(query), fold_number(_NUMBER_SIGN.sub("", tidy(query)))}
        if not words:
            return []
        named = Q(*(Q(key__contains=word) for word in words))
        chosen = [pk for pk, name in self.display_names.items() if all(word in fold(name) for word in words)]
        players = Player.objects.current().filter(named | Q(number__in=numbers) | Q(pk__in=chosen), league=self.league)
        matches = players.values_list("pk", "name", "number")
        rows = (FoundPlayer(pk, self.name(name, pk), own) for pk, name, own in matches)
        if self.league.short_names or self.display_names:
            # The database matched whole names. Only what is shown may match, or a search would spell a surname out.
            rows = (row for row in rows if row.number in numbers or all(word in fold(row.name) for word in words))
        found = sorted(rows, key=lambda row: (not _starts(row.name, words[0]), row.name.lower(), row.id))
        return sorted(found, key=lambda row: row.number not in numbers)[:limit]


@prepared
def _display_names(league: int) -> QuerySet[Any, Any]:
    return Player.objects.filter(league=league, display_name__gt="").values_list("pk", "display_name")


def _starts(name: str, word: str) -> bool:
    return f" {word}" in f" {name.casefold()}"
