"""Importing awards."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from league.changes.writing import Write
from league.core.bulk import batches
from league.rules.versions import rulebook
from tournaments.imports.columns import AWARDS
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.parsing.table import BAD, Table
from tournaments.imports.parsing.values import read_label, read_name, read_optional, read_text
from tournaments.imports.plans.base import CHANGED, NEW, REMOVED, SAME, Ids, Plan, Progress
from tournaments.imports.plans.journal import Journal
from tournaments.models import Award, Finish
from tournaments.results.award_warnings import award_warnings
from tournaments.results.awards import check_award, load_awards, save_awards
from tournaments.results.drafts import AwardDraft

Located = tuple[AwardDraft, Reading, int]


class AwardsPlan(Plan):
    what, noun, form, hosts_may = "awards", "award", AWARDS, True

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        # Until they are checked, a draft's player is the number of a mention.
        self.written: list[Located] = []
        # Each with what is stored, which has a count of 0 if nothing is.
        self.saves: list[tuple[AwardDraft, AwardDraft]] = []

    def read(self, reading: Reading) -> None:
        table = Table(reading, AWARDS)
        if not (table.sound and table.require(*AWARDS.keys) and table.require("award")):
            return
        carried = FillDown(table)
        parsers = {"date": table.date, "venue": read_name, "game": read_label, "count": table.numbers.count}
        for row, values in table.records({**parsers, "award": read_text, "hand": read_optional, "note": str}):
            date, venue = carried.day(values), carried.place(values, row)
            mention = self.players.mention_in(values, reading, row)
            if "award" not in values:
                reading.problem("the row names no award", row, "award", values.get("player") or "")
            elif date and venue and mention is not None and not any(value is BAD for value in values.values()):
                own = {
                    column: values[column] for column in ("award", "game", "count", "hand", "note") if column in values
                }
                self.written.append((AwardDraft(date, venue, mention, **own), reading, row))

    def check(self, score: bool, progress: Progress) -> None:
        self.players.settle()
        located = self._added_up()
        for batch in batches(located):
            nights = {
                "event__date__in": {d.date for d, *_ in batch},
                "event__venue_id__in": {d.venue for d, *_ in batch},
            }
            players = {draft.player for draft, *_ in batch}
            stored = {a.identity: a for a in load_awards(Award.objects.filter(player__in=players, **nights)).values()}
            finishes = Finish.objects.filter(player__in=players, **{f"game__{key}": ids for key, ids in nights.items()})
            rows = finishes.values_list("game__event__date", "game__event__venue_id", "game__label", "player_id")
            played = {(date, venue, label.casefold(), player) for date, venue, label, player in rows}
            for draft, reading, row in batch:
                if draft.game and draft.count and draft.identity[:4] not in played:
                    message = (
                        f"they did not play in game {draft.game} on {draft.date} at {self.venues.names[draft.venue]}"
                    )
                    reading.problem(message, row, "game", self.players.name(draft.player))
                else:
                    self._compare((draft, reading, row), stored.get(draft.identity) or replace(draft, count=0))
        if score:
            self._try_limits({draft.identity: (reading, row) for draft, reading, row in located})

    def _try_limits(self, places: dict[Any, tuple[Reading, int]]) -> None:
        drafts = [draft for draft, _ in self.saves if not self.players.people[draft.player].guest]
        for draft, doubt in award_warnings(rulebook(self.league), drafts):
            reading, row = places[draft.identity]
            reading.warn(doubt, row, player=self.players.name(draft.player))

    def _added_up(self) -> list[Located]:
        """Equal rows of one file add up. Another file may repeat the award, but not contradict it."""
        by_file: dict[tuple[int, object], Located] = {}
        for written, reading, row in self.written:
            player = self.players.settled(written.player, reading, row)
            draft, issues = check_award(replace(written, player=player), self.words(written.date))
            key = id(reading.source), draft.identity
            if key in by_file and not issues:
                first, reading, row = by_file[key]
                summed = replace(first, count=first.count + draft.count, note=first.note or draft.note)
                draft, issues = check_award(summed, self.words(draft.date))
            for issue in issues:
                reading.problem(issue.message, row, issue.column, self.players.name(player))
            if not issues and written.player not in self.players.errors:
                by_file[key] = draft, reading, row
        found: dict[object, Located] = {}
        for draft, reading, row in by_file.values():
            first, other, _ = found.setdefault(draft.identity, (draft, reading, row))
            if first.count != draft.count:
                reading.problem(f"{self._title(draft)} is {draft.count} here, but {first.count} in {other.name}", row)
        return list(found.values())

    def _compare(self, located: Located, old: AwardDraft) -> None:
        draft, reading, row = located
        if draft.count == old.count:
            self.note(self._title(draft), SAME)
            return
        if old.count and not self.options.replace:
            message = f"{self._title(draft)} is already stored with a count of {old.count}, not {draft.count}"
            reading.problem(message, row, "count", ask="replace")
        action = NEW if not old.count else CHANGED if draft.count else REMOVED
        self.note(
            self._title(draft),
            action,
            f"count: was {old.count}, now {draft.count}" if old.count else f"count: {draft.count}",
        )
        self.saves.append((replace(draft, note=draft.note or old.note), old))

    def _title(self, draft: AwardDraft) -> str:
        title = f"{draft.award} for {self.players.name(draft.player)}, {draft.date} at {self.venues.names[draft.venue]}"
        return title + (f", game {draft.game}" if draft.game else "")

    def steps(self) -> Iterator[object]:
        return iter(self.saves)

    def apply(self, write: Write, ids: Ids, journal: Journal, progress: Progress) -> None:
        drafts = [replace(new, player=ids.player(new.player), venue=ids.venue(new.venue)) for new, _ in self.saves]
        save_awards(write, drafts)
        journal.awards = [
            [d.date.isoformat(), d.venue, d.player, d.award, d.game, d.hand, [old.count, old.note], [d.count, d.note]]
            for d, (_, old) in zip(drafts, self.saves, strict=True)
        ]
