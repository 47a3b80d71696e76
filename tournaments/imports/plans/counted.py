"""What awards and adjustments share: each is a player's figures on a date, and equal rows add up."""

from operator import attrgetter
from typing import Any, ClassVar

from django.db.models import F
from import_export.fields import Field

from tournaments.imports.parsing.values import read_league_number, read_name
from tournaments.imports.plans.resources import CellWidget, Row, RowResource, text_field
from tournaments.results.checks.whole_game import Issue


class CountedResource(RowResource):
    figures: ClassVar[tuple[str, ...]]

    date = Field("date", widget=CellWidget(lambda table, cell: table.date(cell)))
    venue = text_field("venue_id", read_name, dehydrate_method=attrgetter("venue_name"))
    player = text_field("player_id", read_name, dehydrate_method=attrgetter("name"))
    number = text_field("number", read_league_number, readonly=True)

    def check_row(self, row: Row) -> list[Issue]:
        """Put its values as they would be stored, and say what is wrong with them."""
        raise NotImplementedError

    def contradiction(self, row: Row, first: Row) -> str:
        raise NotImplementedError

    def combine(self, rows: list[Row]) -> list[Row]:
        """Equal rows of one file add up. Another file may repeat the record, but not contradict it."""
        by_file: dict[object, Row] = {}
        for row in filter(self._is_sound, rows):
            first = by_file.setdefault(key := (id(row.reading.source), self.key(row)), row)
            if first is not row:
                first.update({name: first[name] + row[name] for name in self.figures})
                first.update(row | first)
                if not self._is_sound(first):
                    del by_file[key]
        combined: dict[object, Row] = {}
        for row in by_file.values():
            first = combined.setdefault(self.key(row), row)
            if any(first[name] != row[name] for name in self.figures):
                row.problem(self.contradiction(row, first))
        return list(combined.values())

    def _is_sound(self, row: Row) -> bool:
        issues = self.check_row(row)
        for issue in issues:
            row.problem(issue.message, issue.column)
        return not issues and row.mention not in self.plan.players.errors

    def for_delete(self, row: Row, instance: Any) -> bool:
        return not any(row[name] for name in self.figures)

    def filter_export(self, queryset: Any, **kwargs: Any) -> Any:
        return queryset.annotate(name=F("player__name"), number=F("player__number"))
