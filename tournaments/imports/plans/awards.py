"""Importing and exporting awards."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from import_export.fields import Field

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.rules.versions import rulebook
from tournaments.imports.columns import AWARDS
from tournaments.imports.parsing.fill_down import FillDown
from tournaments.imports.parsing.table import BAD
from tournaments.imports.parsing.values import read_label, read_optional, read_text
from tournaments.imports.plans.base import Ids, Progress
from tournaments.imports.plans.counted import CountedResource
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.resources import Row, RowsPlan, number_field, text_field
from tournaments.models import Award, Finish, Game
from tournaments.results.award_warnings import award_warnings
from tournaments.results.awards import check_award, save_awards
from tournaments.results.checks.whole_game import Issue
from tournaments.results.drafts import AwardDraft

_GAME: dict[str, Any] = {
    "date": F("event__date"),
    "venue_id": F("event__venue"),
    "label": Coalesce("game__label", Value("")),
}


def _draft(row: Row) -> AwardDraft:
    return AwardDraft(**{name: value for name, value in row.items() if name != "number"})


class AwardResource(CountedResource):
    figures, required = ("count",), (["award"],)

    game = text_field("label", read_label)
    award = text_field("award", read_text)
    count = number_field("count")
    hand = text_field("hand", read_optional)
    note = Field("note")

    class Meta:
        model, import_id_fields = Award, ("player", "date", "venue", "game", "award", "hand")
        export_order = ("date", "venue", "game")

    def get_queryset(self) -> QuerySet[Any]:
        return super().get_queryset().annotate(**_GAME)

    def key(self, row: Row) -> tuple[Any, ...]:
        return row["player"], row["date"], row["venue"], row["game"].casefold(), row["award"], row["hand"]

    def identify(self, row: Row, fill_down: FillDown) -> bool:
        row["date"], row["venue"] = fill_down.day(row), fill_down.place(row, row.number)
        named = super().identify(row, fill_down)
        if "award" not in row:
            row.reading.problem("the row names no award", row.number, "award", row.get("player") or "")
        return named and "award" in row and not any(value is BAD for value in row.values())

    def check_row(self, row: Row) -> list[Issue]:
        draft, issues = check_award(_draft(row), self.plan.vocabulary(row["date"]))
        row.update(game=draft.game, award=draft.award, count=draft.count, hand=draft.hand)
        return issues

    def contradiction(self, row: Row, first: Row) -> str:
        return f"{self._title_of(row)} is {row['count']} here, but {first['count']} in {first.reading.name}"

    def combine(self, rows: list[Row]) -> list[Row]:
        """Without the awards for a game that their player was not in."""
        kept = []
        for batch in batches(super().combine(rows)):
            players, dates = ({row[name] for row in batch} for name in ("player", "date"))
            finishes = Finish.objects.filter(player__in=players, game__event__date__in=dates)
            found = finishes.values_list("player", "game__event__date", "game__event__venue", "game__label")
            played = {(*where, label.casefold()) for *where, label in found}
            for row in batch:
                if row["game"] and row["count"] and self.key(row)[:4] not in played:
                    row.problem(f"they did not play in game {row['game']} on {self._event_of(row)}", "game")
                else:
                    kept.append(row)
        return kept

    def describe(self, instance: Any) -> Iterator[str]:
        row, was = instance.row, 0 if instance.is_new else instance.count
        instance.before = [was, instance.note]
        yield self._title_of(row)
        if was != row["count"]:
            if was and not self.plan.options.replace:
                message = f"{self._title_of(row)} is already stored with a count of {was}, not {row['count']}"
                row.problem(message, "count", ask="replace")
            yield f"count: was {was}, now {row['count']}" if was else f"count: {row['count']}"

    def _event_of(self, row: Row) -> str:
        return f"{row['date']} at {self.plan.venues.names[row['venue']]}"

    def _title_of(self, row: Row) -> str:
        return f"{row['award']} for {row.name}, {self._event_of(row)}" + (row["game"] and f", game {row['game']}")

    def store(self, write: Write, ids: Ids, journal: Journal) -> None:
        drafts = [
            replace(_draft(each.row), player=ids.player(each.player_id), venue=ids.venue(each.venue_id), note=each.note)
            for each in self.queued
        ]
        save_awards(write, drafts)
        journal.awards = [
            [d.date.isoformat(), d.venue, d.player, d.award, d.game, d.hand, each.before, [d.count, d.note]]
            for d, each in zip(drafts, self.queued, strict=True)
        ]

    def filter_export(self, queryset: Any, **kwargs: Any) -> Any:
        """In the order recorded, which settles limits and equal hands. Without those whose game doesn't count."""
        played = Exists(Finish.objects.filter(game=OuterRef("game"), player=OuterRef("player")))
        counting = queryset.filter(Q(game=None) | Q(played, game__status=Game.Status.FINISHED))
        return super().filter_export(counting).annotate(**_GAME, venue_name=F("event__venue__name")).order_by("pk")


class AwardsPlan(RowsPlan):
    what, noun, form, hosts_may, resource_class = "awards", "award", AWARDS, True, AwardResource

    def check(self, score: bool, progress: Progress) -> None:
        super().check(score, progress)
        scoring = (each.row for each in self.resource.queued if not self.players.people[each.player_id].guest)
        rows = {_draft(row): row for row in scoring}
        for draft, warning in award_warnings(rulebook(self.league), list(rows)):
            rows[draft].reading.warn(warning, rows[draft].number, player=rows[draft].name)
            self.foreseen.add(f", {rows[draft].name}: {warning}")
