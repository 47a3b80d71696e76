"""Importing games."""

import datetime
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from league.access.scope import Scope
from league.changes.writing import Write
from league.core.bulk import batches
from league.core.errors import Refused
from league.core.fixed_point import LARGEST, plain
from league.core.names import fold
from tournaments.imports.columns import RESULTS
from tournaments.imports.layouts.known import read_results
from tournaments.imports.layouts.packing import PackedFinishes
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import BadValue
from tournaments.imports.plans.base import CHANGED, NEW, SAME, Ids, Item, Plan, Progress
from tournaments.imports.plans.journal import Journal, pack_game, with_players
from tournaments.models import Game
from tournaments.results.checks import check_game
from tournaments.results.drafts import FinishDraft, GameDraft
from tournaments.results.games import GameSave
from tournaments.results.issues import Issue
from tournaments.results.loading import describe, differences, load_drafts
from tournaments.results.scoring import Earned, preview_game
from tournaments.results.submitting import System, submit_all

Identity = tuple[datetime.date, int, str]
_GAMES_PER_BATCH = 300
_MOST_DIFFERENCES = 40
_JOINED = re.compile(r" ?[,/&+] ?| and ")
_NOT_OUT = {"winner", "won", "champion", "champ", "nobody", "no one"}


class _Packed:
    __slots__ = ("_finishes", "_game")

    def __init__(self, draft: GameDraft) -> None:
        self._game, self._finishes = replace(draft, finishes=()), PackedFinishes(draft.finishes)

    def open(self) -> GameDraft:
        return replace(self._game, finishes=tuple(self._finishes))


@dataclass(frozen=True, slots=True)
class _Stored:
    pk: int
    version: int
    status: str
    by_hand: bool
    draft: GameDraft


class ResultsPlan(Plan):
    what, noun, form, hosts_may = "results", "game", RESULTS, True

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._a_year_ahead = self.league.today() + datetime.timedelta(days=366)
        self.written: list[SheetGame] = []
        self.saves: list[tuple[_Packed, _Stored | None]] = []
        self._seen: dict[Identity, tuple[_Packed, Reading]] = {}

    def read(self, reading: Reading) -> None:
        self.written += read_results(reading, self.players)

    def check(self, score: bool, progress: Progress) -> None:
        self.players.settle()
        total = len(self.written)
        # Taken off the list as they are checked, so that a large file is never held twice.
        self.written.reverse()
        for batch in batches((self.written.pop() for _ in range(total)), _GAMES_PER_BATCH):
            stored = self._stored(batch)
            for game in batch:
                self._check(game, stored.get((game.date, game.venue, game.label.casefold())), score)
            progress(total - len(self.written), total)
        self._seen.clear()

    def _stored(self, games: list[SheetGame]) -> dict[Identity, _Stored]:
        wanted = {(game.date, game.venue, game.label.casefold()) for game in games if game.venue > 0}
        nearby = Game.objects.filter(
            event__date__in={key[0] for key in wanted}, event__venue_id__in={key[1] for key in wanted}
        ).values_list("event__date", "event__venue_id", "label", "pk", "version", "status", "by_hand")
        found = {key: row[3:] for row in nearby if (key := (row[0], row[1], row[2].casefold())) in wanted}
        drafts = load_drafts(Game.objects.filter(pk__in=[row[0] for row in found.values()]))
        return {key: _Stored(*row, drafts[row[0]]) for key, row in found.items() if row[0] in drafts}

    def _check(self, game: SheetGame, stored: _Stored | None, score: bool) -> None:
        reading, known_problems = game.reading, self.findings.problems.count
        finishes = self._look_up(game)
        typed = {}
        if any(finish.place for finish in finishes):
            typed = {
                f.player: (f.points, row) for f, row in zip(finishes, game.rows, strict=True) if f.points is not None
            }
            finishes = [finish._replace(points=None) for finish in finishes] if typed else finishes
        settings = {column: value for column, (value, _) in game.settings.items()}
        given = GameDraft(
            game.date, game.venue, tuple(finishes), stored.draft.label if stored else game.label, **settings
        )
        tables = stored.draft.tables if stored else None
        checked = check_game(given, self.words(game.date), self.players.name, tables or self.venues.tables(game.venue))
        draft = checked.game
        for issue in checked.problems:
            reading.problem(*self._located(issue, game, draft))
        if self.findings.problems.count > known_problems or self._is_repeat(game, draft):
            return
        packed = _Packed(draft)
        self._seen[draft.identity] = packed, reading
        action = self._compare(game, draft, stored)
        if action != SAME:
            for issue in checked.warnings:
                reading.warn(*self._located(issue, game, draft))
            if draft.date > self._a_year_ahead:
                reading.warn(f"{self._title(draft)} is more than a year ahead; check its date", game.rows[0], "date")
            self.saves.append((packed, stored))
        by_hand = bool(stored and stored.by_hand and action == CHANGED)
        shown = self.tally(action, by_hand)
        earned = self._score(game, draft) if typed or (action != SAME and (score or shown)) else {}
        for player, (points, row) in typed.items():
            if player in earned and abs(points) <= LARGEST and plain(points) != plain(earned[player].points):
                message = f"the sheet says {plain(points)} points, but the rules give {plain(earned[player].points)}"
                reading.warn(message, row, "points", self.players.name(player))
        if shown:
            details = self._differences(stored.draft, draft) if stored and action == CHANGED else []
            lines = [self._line(finish, earned) for finish in draft.finishes[:500]] if action != SAME else []
            self.items.append(Item(self._title(draft), action, details, by_hand, lines))

    def _look_up(self, game: SheetGame) -> list[FinishDraft]:
        players = self.players
        written = list(game.finishes)
        ids = [players.ids[finish.player] for finish in written]
        listed = set(ids)
        finishes = []
        for finish, pk, row in zip(written, ids, game.rows, strict=True):
            if finish.player in players.errors:
                players.settled(finish.player, game.reading, row)

            def other(text: str, row: int = row, pk: int = pk) -> int | None:
                try:
                    return players.among(text, listed)
                except BadValue as error:
                    game.reading.problem(str(error), row, "eliminated_by", players.name(pk))
                    return None

            if finish.eliminated_by and (sharers := self._sharers(finish, listed)) is not finish.eliminated_by:
                finish = finish._replace(eliminated_by=sharers)
            finishes.append(with_players(finish, pk, other))
        return finishes

    def _sharers(self, finish: FinishDraft, listed: set[int]) -> Any:
        """What is nobody's name may be several names, as in `Ann & Bob`, or only say that the winner won."""
        texts: Any = finish.eliminated_by
        parts = tuple(_JOINED.split(texts[0]))
        if len(texts) > 1 or (len(parts) == 1 and finish.place != 1) or self.players.meant_by(texts[0], listed):
            return texts
        if all(self.players.meant_by(part, listed) for part in parts):
            return parts
        return () if finish.place == 1 and fold(texts[0]) in _NOT_OUT else texts

    def _located(self, issue: Issue, game: SheetGame, draft: GameDraft) -> tuple[str, int, str]:
        if issue.index is not None:
            return issue.message, game.rows[issue.index], issue.column
        row = game.settings.get(issue.column, (None, 0))[1] or game.rows[0]
        return f"{self._title(draft)}: {issue.message}", row, issue.column

    def _is_repeat(self, game: SheetGame, draft: GameDraft) -> bool:
        if draft.identity not in self._seen:
            return False
        packed, reading = self._seen[draft.identity]
        first = packed.open()
        if replace(first, label=draft.label) != draft:
            changes = "; ".join(self._differences(first, draft))
            message = f"{self._title(draft)} is also in {reading.name}, with different content ({changes})"
            game.reading.problem(f"{message}. If they are two games, give each its own label", game.rows[0])
        return True

    def _compare(self, game: SheetGame, draft: GameDraft, stored: _Stored | None) -> str:
        if stored is None:
            return NEW
        title, row = self._title(draft), game.rows[0]
        void = stored.status == Game.Status.VOID
        if stored.status == Game.Status.RUNNING:
            game.reading.problem(f"{title} is still being played; finish or void it first", row)
        elif stored.draft == draft:
            if void:
                game.reading.warn(f"{title} is stored but void, and stays void", row)
            return SAME
        elif not self.options.replace:
            how = "was entered or corrected by hand" if stored.by_hand else "is already stored"
            changes = "; ".join(self._differences(stored.draft, draft))
            game.reading.problem(f"{title} {how} with different content ({changes})", row, ask="replace")
        elif void:
            game.reading.warn(f"{title} is void, and counts again once it is replaced", row)
        elif stored.by_hand:
            game.reading.warn(f"{title} was entered or corrected by hand, and this sheet overwrites that", row)
        return CHANGED

    def _differences(self, before: GameDraft, after: GameDraft) -> list[str]:
        def name(pk: int) -> str:
            return self.players.name(pk) if pk in self.players.people else "someone"

        found = differences(describe(before, "", name), describe(after, "", name)) or ["a namesake played instead"]
        more = len(found) - _MOST_DIFFERENCES
        return found[:_MOST_DIFFERENCES] + [f"and {more} more"] * (more > 0)

    def _score(self, game: SheetGame, draft: GameDraft) -> dict[int, Earned]:
        people = self.players.people
        if any(people[finish.player].guest for finish in draft.finishes):
            marked = (f._replace(guest=True) if people[f.player].guest else f for f in draft.finishes)
            draft = replace(draft, finishes=tuple(marked))
        try:
            return preview_game(self.league, draft, self.players.name)
        except Refused as refusal:
            for problem in refusal.problems:
                game.reading.problem(f"{self._title(draft)}: {problem}", game.rows[0])
            return {}

    def _line(self, finish: FinishDraft, earned: dict[int, Earned]) -> tuple[str, str, str]:
        place = "DQ" if finish.disqualified else str(finish.place or "")
        return (
            place,
            self.players.name(finish.player),
            plain(earned[finish.player].points) if finish.player in earned else "",
        )

    def _title(self, draft: GameDraft) -> str:
        return f"{draft.date} at {self.venues.names[draft.venue]}, game {draft.label}"

    def steps(self) -> Iterator[object]:
        for packed, stored in self.saves:
            yield pack_game(packed.open()), stored and (stored.pk, stored.version)

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        total, were_stored = len(self.saves), [stored for _, stored in self.saves]
        self.saves.reverse()
        planned = (self.saves.pop() for _ in range(total))
        actor = Scope(write.user, write.league, self.venues.allowed) if write.user else System(write.league)
        saved = submit_all(actor, _saves(planned, ids), progress=lambda done: progress(done, total))
        journal.add(Game, (pk for pk, stored in zip(saved, were_stored, strict=True) if stored is None))
        journal.replaced_games = [[s.pk, s.version, s.status, s.by_hand, pack_game(s.draft)] for s in were_stored if s]


def _saves(planned: Iterable[tuple[_Packed, _Stored | None]], ids: Ids) -> Iterator[GameSave]:
    for packed, stored in planned:
        draft = packed.open()
        finishes = tuple(with_players(finish, ids.player(finish.player), ids.player) for finish in draft.finishes)
        draft = replace(draft, venue=ids.venue(draft.venue), finishes=finishes)
        yield GameSave(draft, stored.pk, stored.version) if stored else GameSave(draft)
