"""Versions of the rules, and their settings, in the words of the editor."""

import datetime
from collections.abc import Iterator, Mapping
from typing import Any

from django.utils.formats import date_format

from league.core.phrases import counted
from league.models.rules import FROM_THE_START
from league.rules.engine.keys import Document, Key, keys_of, title
from league.rules.engine.rules import Rules, Tier

# By section and key.
_Names = Mapping[tuple[str, str], str]
# The keys that lead to a setting, each with its words.
_Path = tuple[tuple[object, str], ...]


def day_in_words(day: datetime.date) -> str:
    return date_format(day, "j F Y")


def version_name(start: datetime.date) -> str:
    return "the first rules" if start == FROM_THE_START else f"the rules from {day_in_words(start)}"


def differences_in_words(before: Document, after: Document) -> list[tuple[str, str, str]]:
    """(setting, before, after) for each that differs."""
    names = {
        (section, key): table["name"]
        for document in (after, before)
        for section, entries in document.items()
        if isinstance(entries, dict)
        for key, table in entries.items()
        if "name" in table
    }
    old, new = (dict(_settings(Rules, document, names, ())) for document in (before, after))
    paths = (path for path in old | new if old.get(path) != new.get(path))
    return [(_label(path), old.get(path, "not set"), new.get(path, "not set")) for path in paths]


def _label(path: _Path) -> str:
    first, *others = (text for _, text in path)
    return f"{first}: {', '.join(others)}" if others else first


def _settings(cls: type, table: Document, names: _Names, within: _Path) -> Iterator[tuple[_Path, str]]:
    for name, written in table.items():
        key = keys_of(cls)[name]
        label = key.label[0].lower() + key.label[1:] if within else key.label
        path: _Path = (*within, (name, label))
        if not key.holds_tables or written == []:
            yield path, _value(key, written, names)
        elif key.shape == "one":
            yield from _settings(key.item, written, names, path)
        elif key.shape == "named":
            for entry, own in written.items():
                named = (*path, (entry, names.get((name, entry), title(entry))))
                yield from _settings(key.item, own, names, named) if own else [(named, "all defaults")]
        elif key.item is Tier:
            for tier in map(dict, written):
                size = int(tier.pop("from_players", 1))
                named = (*within, (size, f"{label} from {counted(size, 'player')}"))
                yield from _settings(Tier, tier, names, named) if tier else [(named, "no points")]
        else:
            for position, row in enumerate(written, 1):
                yield from _settings(key.item, row, names, (*path, (position, f"row {position}")))


def _value(key: Key, written: Any, names: _Names) -> str:
    if isinstance(written, dict):
        return "; ".join(f"{name} = {formula}" for name, formula in written.items()) or "none"
    if isinstance(written, list):
        return ", ".join(_value(key, item, names) for item in written) or "none"
    if isinstance(written, bool):
        return "yes" if written else "no"
    if not key.choices or not written:
        return str(written) or "none"
    return names.get((key.choices, written), title(written)) if isinstance(key.choices, str) else key.choices[written]
