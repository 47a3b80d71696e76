"""Importing games."""

import datetime
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from league.access.scope import Scope
from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.core.fixed_point import plain
from league.core.names import fold
from league.rules.engine.facts import FinishDraft
from league.rules.versions import rulebook
from tournaments.imports.columns import RESULTS
from tournaments.imports.layouts.known import read_results
from tournaments.imports.layouts.packing import PackedFinishes
from tournaments.imports.layouts.sheet_games import SheetGame
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.values import BadValue
from tournaments.imports.plans.base import CHANGED, NEW, SAME, Ids, Item, Plan, Progress
from tournaments.imports.plans.early_dates import _check_early_dates
from tournaments.imports.plans.journal import Journal, game_digest, pack_game, with_players
from tournaments.imports.plans.typed_points import disagreements, likely_slips
from tournaments.imports.plans.wearers import read_wearers
from tournaments.models import Award, Game
from tournaments.results.checks.heats import heat_as_stored
from tournaments.results.checks.issues import Issue
from tournaments.results.checks.whole_game import check_game
from tournaments.results.drafts import GameDraft, Wearing
from tournaments.results.games import GameSave
from tournaments.results.loading import describe, differences, load_drafts
from tournaments.results.scoring import Earned, earned_in_game, preview_game
from tournaments.results.submitting import System, submit_all

Identity = tuple[datetime.date, int, str]
_GAMES_PER_BATCH = 300
_MOST_DIFFERENCES = 40
_MOST_LINES = 500
_JOINED = re.compile(r" ?[,/&+] ?| and ")
_NOT_OUT = {"winner", "won", "champion", "champ", "nobody", "no one"}


class _Packed:
    __slots__ = ("_finishes", "_game")

    def __init__(self, draft: GameDraft) -> None:
        self._game, self._finishes = replace(draft, finishes=()), PackedFinishes(draft.finishes)

    def open(self) -> GameDraft:
        return replace(self._game, finishes=tuple(self._finishes))


@dataclass(frozen=True, slots=True)
class _SavedGame:
    pk: int
    version: int
    status: str
    by_hand: bool
    draft: GameDraft

    def matches(self, draft: GameDraft) -> bool:
        """Wearers and a final's period that are left out stay as they are stored."""
        return self.draft == draft and draft.wearers is None and draft.final_period in (None, self.draft.final_period)


@dataclass(frozen=True, slots=True)
class _Unscored:
    """A game whose points are known only once it is stored, after the games that decide who wears its bounties."""

    item: Item | None
    reading: Reading
    typed: Mapping[int, Decimal]
    rows: Mapping[int, int]


class ResultsPlan(Plan):
    what, noun, form, hosts_may = "results", "game", RESULTS, True

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._a_year_ahead = self.league.today() + datetime.timedelta(days=366)
        self.written: list[SheetGame] = []
        self.saves: list[tuple[_Packed, _SavedGame | None]] = []
        self._replacing: dict[int, tuple[Item, _Packed]] = {}
        # By position in `saves`.
        self._unscored: dict[int, _Unscored] = {}
        self._seen: dict[Identity, tuple[_Packed, Reading]] = {}

    def read(self, reading: Reading) -> None:
        self.written += read_results(reading, self.players)

    def check(self, score: bool, progress: Progress) -> None:
        self.players.settle()
        total = len(self.written)
        _check_early_dates(self.league, ((game.date, game.reading, game.rows[0]) for game in self.written), asks=True)
        # Taken off the list as they are checked, so that a large file is never held twice.
        self.written.reverse()
        for batch in batches((self.written.pop() for _ in range(total)), _GAMES_PER_BATCH):
            old = self._saved_games(batch)
            for game in batch:
                self._check(game, old.get((game.date, game.venue, game.label.casefold())), score)
            progress(total - len(self.written), total)
        self._seen.clear()
        # Only storing tells what these games' awards are worth, and no points are better than wrong ones.
        for _, item, draft in self._with_awards():
            item.lines = self._lines(draft, {})

    def _with_awards(self) -> Iterator[tuple[int, Item, GameDraft]]:
        """The listed games that replace one with awards, which they keep."""
        for batch in batches(self._replacing):
            for pk in set(Award.objects.filter(game__in=batch).values_list("game", flat=True)):
                item, packed = self._replacing[pk]
                yield pk, item, packed.open()

    def _saved_games(self, games: list[SheetGame]) -> dict[Identity, _SavedGame]:
        wanted = {(game.date, game.venue, game.label.casefold()) for game in games if game.venue > 0}
        nearby = Game.objects.filter(
            event__date__in={key[0] for key in wanted}, event__venue_id__in={key[1] for key in wanted}
        ).values_list("event__date", "event__venue_id", "label", "pk", "version", "status", "by_hand")
        found = {key: row[3:] for row in nearby if (key := (row[0], row[1], row[2].casefold())) in wanted}
        drafts = load_drafts(Game.objects.filter(pk__in=[row[0] for row in found.values()]))
        return {key: _SavedGame(*row, drafts[row[0]]) for key, row in found.items() if row[0] in drafts}

    def _check(self, game: SheetGame, old: _SavedGame | None, score: bool) -> None:
        reading, known_problems = game.reading, self.findings.problems.count
        finishes = self._look_up(game)
        typed = {}
        if any(finish.place for finish in finishes):
            typed = {finish.player: finish.points for finish in finishes if finish.points is not None}
            finishes = [finish._replace(points=None) for finish in finishes] if typed else finishes
        settings = {column: value for column, (value, _) in game.settings.items()}
        if "wearers" in settings:
            settings["wearers"] = self._wearers(game, finishes, old)
        given = GameDraft(game.date, game.venue, tuple(finishes), old.draft.label if old else game.label, **settings)
        tables = (old and old.draft.tables) or self.venues.tables(game.venue)
        checked = check_game(given, self.vocabulary(game.date), self.players.name, tables)
        draft = replace(checked.game, heat=heat_as_stored(self.league, checked.game)) if given.heat else checked.game
        for issue in checked.problems:
            reading.problem(*self._located(issue, game, draft))
        if self.findings.problems.count > known_problems or self._is_repeat(game, draft):
            return
        packed = _Packed(draft)
        self._seen[draft.identity] = packed, reading
        action = self._compare(game, draft, old)
        if action != SAME:
            for issue in checked.warnings:
                reading.warn(*self._located(issue, game, draft))
            if draft.date > self._a_year_ahead:
                reading.warn(f"{self._title(draft)} is more than a year ahead; check its date", game.rows[0], "date")
            self.saves.append((packed, old))
        by_hand = bool(old and old.by_hand and action == CHANGED)
        listed = self.tally(action, by_hand)
        scored = replace(draft, wearers=old.draft.wearers) if old and old.draft.wearers and action == SAME else draft
        earned = self._score(game, scored) if typed or (action != SAME and (score or listed)) else {}
        later = action != SAME and rulebook(self.league).places_bounties
        odd = [] if later else list(disagreements(typed, earned, old.pk if old else None))
        if action != SAME and draft.finishes[0].points is not None:
            odd += likely_slips(self.league, draft, self.players.name)
        for player, message in odd:
            row = game.rows[[finish.player for finish in finishes].index(player)]
            reading.warn(message, row, "points", self.players.name(player))
        if listed:
            details = self._differences(old.draft, draft) if old and action == CHANGED else []
            lines = self._lines(draft, earned) if action != SAME else []
            self.items.append(Item(self._title(draft), action, details, by_hand, lines))
            if old and lines:
                self._replacing[old.pk] = self.items[-1], packed
        if later and (listed or typed):
            rows = {finish.player: row for finish, row in zip(finishes, game.rows, strict=True)}
            self._unscored[len(self.saves) - 1] = _Unscored(self.items[-1] if listed else None, reading, typed, rows)

    def _wearers(self, game: SheetGame, finishes: list[FinishDraft], old: _SavedGame | None) -> Any:
        """None where the sheet says what is stored, which may hold absent players too."""
        (text, row), listed = game.settings["wearers"], {finish.player for finish in finishes}
        with game.reading.noting_problems(row, "wearers"):
            vocabulary = self.vocabulary(game.date)
            given = read_wearers(text, vocabulary, lambda name: self.players.among(name, listed))
            kept = (old.draft.wearers if old else None) or ()
            if not old or set(given) != {w for w in kept if w.player in listed and w.bounty in vocabulary.bounties}:
                return given
        return None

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

    def _compare(self, game: SheetGame, draft: GameDraft, old: _SavedGame | None) -> str:
        if old is None:
            return NEW
        title, row = self._title(draft), game.rows[0]
        void = old.status == Game.Status.VOID
        if old.status == Game.Status.RUNNING:
            game.reading.problem(f"{title} is still being played; finish or void it first", row)
        elif old.matches(draft):
            if void:
                game.reading.warn(f"{title} is stored but void, and stays void", row)
            return SAME
        elif not self.options.replace:
            how = "was entered or corrected by hand" if old.by_hand else "is already stored"
            changes = "; ".join(self._differences(old.draft, draft))
            game.reading.problem(f"{title} {how} with different content ({changes})", row, ask="replace")
        elif void:
            game.reading.warn(f"{title} is void, and counts again once it is replaced", row)
        elif old.by_hand:
            game.reading.warn(f"{title} was entered or corrected by hand, and this sheet overwrites that", row)
        return CHANGED

    def _differences(self, before: GameDraft, after: GameDraft) -> list[str]:
        def name(pk: int) -> str:
            return self.players.name(pk) if pk in self.players.people else "someone"

        after = replace(after, wearers=before.wearers) if after.wearers is None else after
        after = replace(after, final_period=after.final_period or before.final_period)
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

    def _lines(self, draft: GameDraft, earned: Mapping[int, Earned | None]) -> list[tuple[str, str, str]]:
        return [
            (
                "DQ" if finish.disqualified else str(finish.place or ""),
                self.players.name(finish.player),
                plain(own.points) if (own := earned.get(finish.player)) else "",
            )
            for finish in draft.finishes[:_MOST_LINES]
        ]

    def _title(self, draft: GameDraft) -> str:
        return f"{draft.date} at {self.venues.names[draft.venue]}, game {draft.label}"

    def steps(self) -> Iterator[object]:
        for packed, old in self.saves:
            yield pack_game(packed.open()), old and (old.pk, old.version)

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        total, replaced = len(self.saves), [old for _, old in self.saves]
        unscored = {index: self.saves[index][0] for index in self._unscored}
        self.saves.reverse()
        planned = (self.saves.pop() for _ in range(total))
        actor = Scope(write.user, write.league, self.venues.allowed) if write.user else System(write.league)
        digests: list[str] = []
        saved = submit_all(actor, _saves(planned, ids, digests), progress=lambda done: progress(done, total))
        journal.add(Game, (pk for pk, old in zip(saved, replaced, strict=True) if old is None))
        journal.replaced_games = [[s.pk, s.version, s.status, s.by_hand, pack_game(s.draft)] for s in replaced if s]
        journal.digests = dict(zip(map(str, saved), digests, strict=True))
        for index, packed in unscored.items():
            self._score_as_stored(self._unscored[index], packed.open(), saved[index], ids)
        for pk, item, draft in self._with_awards():
            earned = earned_in_game(self.league, pk)
            item.lines = self._lines(draft, {f.player: earned.get(ids.player(f.player)) for f in draft.finishes})

    def _score_as_stored(self, unscored: _Unscored, draft: GameDraft, pk: int, ids: Ids) -> None:
        guests = {ids.player(f.player) for f in draft.finishes if self.players.people[f.player].guest}
        stored = load_drafts(Game.objects.filter(pk=pk))[pk]
        finishes = tuple(f._replace(guest=f.guest or f.player in guests) for f in stored.finishes)
        by_id = preview_game(self.league, replace(stored, finishes=finishes))
        earned = {f.player: own for f in draft.finishes if (own := by_id.get(ids.player(f.player)))}
        if unscored.item:
            unscored.item.lines = self._lines(draft, earned)
        for player, message in disagreements(unscored.typed, earned, pk):
            unscored.reading.warn(message, unscored.rows[player], "points", self.players.name(player))


def _saves(planned: Iterable[tuple[_Packed, _SavedGame | None]], ids: Ids, digests: list[str]) -> Iterator[GameSave]:
    for packed, old in planned:
        draft = packed.open()
        finishes = tuple(with_players(finish, ids.player(finish.player), ids.player) for finish in draft.finishes)
        draft = replace(draft, venue=ids.venue(draft.venue), finishes=finishes)
        if draft.wearers:
            draft = replace(draft, wearers=tuple(Wearing(key, ids.player(pk)) for key, pk in draft.wearers))
        digests.append(game_digest(draft))
        yield GameSave(draft, old.pk, old.version) if old else GameSave(draft)
