"""Saying, on an import's preview, that a new name is someone or somewhere already named."""

from typing import Any

from django import forms

from league.access.scope import Scope
from league.core.errors import Refused
from league.core.names import NAME_LENGTH, fold
from league.roster.finding import find_player, players_named, venue_named
from tournaments.models import Import

# A longer list would slow the page. Any name can still be typed.
_MOST_SUGGESTED = 2000


def _name_field(label: str, suggestions: str) -> forms.CharField:
    widget = forms.TextInput({"list": suggestions, "autocomplete": "off"})
    return forms.CharField(label=label, required=False, max_length=NAME_LENGTH, widget=widget)


class MatchForm(forms.Form):
    """A match leads to a known player's or venue's id, or to another new name as it is written."""

    new_name = _name_field("The name in the file", "new-names")
    same_as = _name_field("Is the same as", "all-names")

    def __init__(self, data: Any, record: Import, scope: Scope) -> None:
        super().__init__(data)
        self.record, self.scope = record, scope
        self._new: dict[str, list[str]] = record.preview.get("matchable", {})
        self._known: dict[str, Any] = {"players": scope.players(), "venues": scope.venues()}
        self._typed: tuple[str, str, int | str] | None = None
        # Each as (sort, the sheet's spelling, what it was matched to).
        self.matched = [
            (sort, name, target if isinstance(target, str) else rows.filter(pk=target).first())
            for sort, rows in self._known.items()
            for name, target in record.options.get(f"same_{sort}", {}).items()
        ]

    def new_names(self) -> list[str]:
        return [name for names in self._new.values() for name in names[:_MOST_SUGGESTED]]

    def all_names(self) -> list[str]:
        known = (self._known[sort].values_list("name", flat=True)[:_MOST_SUGGESTED] for sort in self._new)
        return sorted({*self.new_names(), *(name for names in known for name in names)}, key=fold)

    def clean(self) -> dict[str, Any]:
        name, other = (self.cleaned_data.get(field, "") for field in self.fields)
        if (name or other) and not self.errors:
            sort = next((sort for sort in self._new if self._as_written(sort, name)), "")
            try:
                if sort:
                    self._typed = sort, self._as_written(sort, name), self._target(sort, name, other)
                else:
                    self.add_error("new_name", "Choose one of the new names.")
            except Refused as refusal:
                self.add_error("same_as", str(refusal))
        return self.cleaned_data

    def _as_written(self, sort: str, name: str) -> str:
        key = fold(name)
        return next((new for new in self._new[sort] if fold(new) == key), "")

    def _target(self, sort: str, name: str, other: str) -> int | str:
        league = self.scope.league
        if fold(other) in ("", fold(name)):
            raise Refused("Give the other name.")
        if sort == "players":
            if new := not players_named(league, other) and self._as_written(sort, other):
                return new
            return find_player(league, other).pk
        if (venue := venue_named(league, other)) and self.scope.covers(venue.pk):
            return venue.pk
        if new := self._as_written(sort, other):
            return new
        raise Refused(f"“{other}” is neither one of your venues nor a new one in the file.")

    def options(self) -> dict[str, Any]:
        """The import's matches, after the button that was pressed and the names that were typed."""
        matches = {sort: dict(self.record.options.get(f"same_{sort}", {})) for sort in self._known}
        for near in self.record.preview.get("near", ()):
            for pk, other in near["known"]:
                if self.data.get("match") == f"{near['sort']}:{pk}:{near['name']}":
                    matches[near["sort"]][near["name"]] = pk if pk > 0 else other
        for sort, name, _ in self.matched:
            if self.data.get("unmatch") == f"{sort}:{name}":
                del matches[sort][name]
        if self._typed:
            sort, name, target = self._typed
            matches[sort][name] = target
        return {f"same_{sort}": pairs for sort, pairs in matches.items()}
