"""Starting a league, and changing its rules. The command and the admin both come through here."""

import datetime
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from league.changes.writing import Write, snapshot, writing
from league.core.errors import Refused
from league.core.phrases import listed
from league.models import AuditEntry, League, Season, User
from league.models.rules import FROM_THE_START, Promotion, weekdays_as_text
from league.roster.finding import venue_named
from league.roster.saving import add_venue
from league.rules.engine import rulebook as engine
from league.rules.engine.keys import Document, title
from league.rules.engine.stages import overlapping_seasons
from league.rules.files import RulesFile
from league.rules.versions import documents, rulebook, store_version
from points.finals.seasons import finals_follow_rules, seasons_changed
from points.models import ScoreBook
from points.rule_changes.descriptions import version_name
from points.scores.rebuild import Progress, rebuild

# What becomes of the versions that start after a change. With None, the change takes their place. Otherwise they
# stay as they are, except that each one named here gets these rules or, for None, is removed.
LaterVersions = Mapping[datetime.date, RulesFile | None] | None
_Differences = list[tuple[str, str, str]]


def create_league(slug: str, file: RulesFile, user: User | None = None, **details: Any) -> League:
    """`details` are further fields of the league, such as its time zone."""
    limits = {"host_edit_days": 3, "closed_periods_locked": True}
    league = League(**{"slug": slug, "name": file.name or title(slug), **limits, **details})
    try:
        league.full_clean()
    except ValidationError as error:
        raise Refused(*(f"“{slug}” can't be used for a league: {message}" for message in error.messages)) from None
    try:
        with transaction.atomic():
            league.save()
            ScoreBook.objects.create(league=league, live=True)
            with writing(league, user) as write:
                rule_set = store_version(league, FROM_THE_START, file.document)
                write.log("added", rule_set, after=dict(_flattened(file.document)))
                _add_dated_records(write, file)
                seasons_changed(write)
    except IntegrityError:
        raise Refused(f"There is already a league “{slug}”.") from None
    return league


def has_results(league: League) -> bool:
    return league.games.exists() or league.awards.exists() or league.adjustments.exists()


def _new_versions(
    league: League, file: RulesFile, start: datetime.date | None, later: LaterVersions
) -> dict[datetime.date, RulesFile | None]:
    """Each version that a change stores or, for None, removes."""
    first_day = start or FROM_THE_START
    if later is None:
        later = {day: None for day, _ in rulebook(league).versions if day > first_day}
    return {first_day: file, **later}


def proposed_rulebook(
    league: League, file: RulesFile, start: datetime.date | None, later: LaterVersions = None
) -> engine.Rulebook:
    """The rulebook as it would be with this file in force from `start` or, with None, for all history."""
    current, changed = rulebook(league), _new_versions(league, file, start, later)
    by_day = {day: rules for day, rules in current.versions if day not in changed}
    versions = tuple(sorted((by_day | {day: new.rules for day, new in changed.items() if new}).items()))
    promotions = list(current.promotions)
    for spec in file.promotions:
        venue = venue_named(league, spec.venue) if spec.venue else None
        # A venue that is yet to be made has no games to promote.
        if venue or not spec.venue:
            offer = spec.points, spec.wins, spec.weekdays or ()
            promotions.append(engine.Promotion(spec.start, spec.end, venue.pk if venue else None, *offer))
    seasons = {season.name: season for season in current.seasons}
    for dates in file.seasons:
        known = seasons.get(dates.name)
        seasons[dates.name] = engine.Season(dates.start, dates.end, dates.name, known.id if known else 0)
    book = replace(current, versions=versions, promotions=tuple(promotions), seasons=tuple(seasons.values()))
    if problems := list(overlapping_seasons(book)):
        raise Refused(*problems)
    return book


def change_rules(
    league: League,
    file: RulesFile,
    start: datetime.date | None,
    user: User | None = None,
    progress: Progress | None = None,
    later: LaterVersions = None,
) -> None:
    """Put a file in force from `start` or, with None, for all history. Rules and scores switch together."""

    def install(write: Write) -> None:
        old = documents(league)
        for day, new in _new_versions(league, file, start, later).items():
            before = dict(_flattened(old[max(first for first in old if first <= day)]))
            if new:
                rule_set = store_version(league, day, new.document, keep_later=True)
                write.log("changed", rule_set, before, dict(_flattened(new.document)))
            elif removed := league.rule_sets.filter(start=day).first():
                write.log("removed", removed, before)
                removed.delete()
        if file.name and file.name != league.name:
            write.log("renamed", league, {"name": league.name}, {"name": file.name})
            league.name = file.name
            league.save(update_fields=["name"])
        _add_dated_records(write, file)
        seasons_changed(write)
        finals_follow_rules(write)

    propose = partial(proposed_rulebook, league, file, start, later)
    rebuild(league, user, propose=propose, install=install, progress=progress)


def _differences_by_key(before: Document, after: Document) -> _Differences:
    rows = AuditEntry(before=dict(_flattened(before)), after=dict(_flattened(after))).differences()
    return [(setting, now or "not set", new) for setting, now, new in rows]


def changed_settings(
    league: League,
    file: RulesFile,
    start: datetime.date | None,
    later: LaterVersions = None,
    differences: Callable[[Document, Document], _Differences] = _differences_by_key,
) -> _Differences:
    """(setting, now, new) for each that the file would change, in any of the versions that it takes the place of."""
    versions, changed = documents(league), _new_versions(league, file, start, later)
    found: dict[tuple[str, str, str], list[str]] = defaultdict(list)
    for day, replacement in changed.items():
        first = max(first for first in versions if first <= day)
        for row in differences(versions[first], (replacement or file).document):
            found[row].append(version_name(first))
    return [
        (setting, f"{now}, in {listed(names)}" if len(names) < len(changed) else now, new)
        for (setting, now, new), names in found.items()
    ]


def _add_dated_records(write: Write, file: RulesFile) -> None:
    league = write.league
    for spec in file.seasons:
        season = league.seasons.filter(name=spec.name).first()
        if season is None or (season.start, season.end) != (spec.start, spec.end):
            before = snapshot(season) if season else None
            season = season or Season(league=league, name=spec.name)
            season.start, season.end = spec.start, spec.end
            season.save()
            write.log("changed" if before else "added", season, before, snapshot(season))
    for offer in file.promotions:
        venue = (venue_named(league, offer.venue) or add_venue(write, offer.venue)) if offer.venue else None
        weekdays = weekdays_as_text(offer.weekdays or ())
        values = {
            "start": offer.start,
            "end": offer.end,
            "weekdays": weekdays,
            "venue": venue,
            "points": offer.points,
            "wins": offer.wins,
        }
        if not league.promotions.filter(**values).exists():
            promotion = Promotion.objects.create(league=league, name=offer.name, **values)
            write.log("added", promotion, after=snapshot(promotion))


def _flattened(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each setting under its dotted path, for the log."""
    if isinstance(value, Mapping) and value:
        for key, item in value.items():
            yield from _flattened(item, f"{path}.{key}" if path else key)
    elif isinstance(value, list) and value and isinstance(value[0], Mapping):
        for position, item in enumerate(value, 1):
            yield from _flattened(item, f"{path}[{position}]")
    elif value != {}:
        yield path, f"[{', '.join(map(str, value))}]" if isinstance(value, list) else str(value)
