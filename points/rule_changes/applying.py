"""Starting a league, and changing its rules. The command and the admin both come through here."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction

from league.changes.writing import Write, snapshot, writing
from league.core.errors import Refused
from league.models import AuditEntry, League, Season, User
from league.models.rules import FROM_THE_START, Promotion
from league.roster.finding import venue_named
from league.roster.saving import add_venue
from league.rules.engine import rules as engine
from league.rules.engine.keys import title
from league.rules.files import RulesFile
from league.rules.versions import document_on, documents, rulebook, store_version
from points.models import ScoreBook
from points.scores.rebuild import Progress, rebuild


def create_league(slug: str, file: RulesFile, user: User | None = None, **details: Any) -> League:
    """`details` are further fields of the league, such as its time zone."""
    league = League(**{"slug": slug, "name": file.name or title(slug), **details})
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
                write.rules_changed()
    except IntegrityError:
        raise Refused(f"There is already a league “{slug}”.") from None
    return league


def has_results(league: League) -> bool:
    return league.games.exists() or league.awards.exists() or league.adjustments.exists()


def proposed_rulebook(league: League, file: RulesFile, start: datetime.date | None) -> engine.Rulebook:
    """The rulebook as it would be with this file in force from `start` or, with None, for all history."""
    current, first_day = rulebook(league), start or FROM_THE_START
    versions = (*(version for version in current.versions if version[0] < first_day), (first_day, file.rules))
    promotions = list(current.promotions)
    for spec in file.promotions:
        venue = venue_named(league, spec.venue) if spec.venue else None
        # A venue that is yet to be made has no games to promote.
        if venue or not spec.venue:
            promotions.append(
                engine.Promotion(spec.start, spec.end, venue.pk if venue else None, spec.points, spec.wins)
            )
    return replace(current, versions=versions, promotions=tuple(promotions))


def change_rules(
    league: League,
    file: RulesFile,
    start: datetime.date | None,
    user: User | None = None,
    progress: Progress | None = None,
) -> None:
    """Put a file in force from `start` or, with None, for all history. Rules and scores switch together."""

    def install(write: Write) -> None:
        before = dict(_flattened(document_on(league, start)))
        rule_set = store_version(league, start or FROM_THE_START, file.document)
        write.log("changed", rule_set, before, dict(_flattened(file.document)))
        if file.name and file.name != league.name:
            write.log("renamed", league, {"name": league.name}, {"name": file.name})
            league.name = file.name
            league.save(update_fields=["name"])
        _add_dated_records(write, file)

    rebuild(league, user, propose=lambda: proposed_rulebook(league, file, start), install=install, progress=progress)


def changed_settings(league: League, file: RulesFile, start: datetime.date | None) -> list[tuple[str, str, str]]:
    """(setting, now, new) for each that the file would change, in any of the versions that it takes the place of."""
    versions, after = documents(league), dict(_flattened(file.document))
    first = max(day for day in versions if day <= (start or FROM_THE_START))
    replaced = [(day, document) for day, document in versions.items() if day >= first]
    found: dict[tuple[str, str, str], list[datetime.date]] = defaultdict(list)
    for day, document in replaced:
        for row in AuditEntry(before=dict(_flattened(document)), after=after).differences():
            found[row].append(day)

    def where(days: list[datetime.date]) -> str:
        named = ("the first rules" if day == FROM_THE_START else f"the rules from {day}" for day in days)
        return f", in {' and '.join(named)}" if len(days) < len(replaced) else ""

    return [(setting, f"{now or 'not set'}{where(days)}", new) for (setting, now, new), days in found.items()]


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
        terms = {"start": offer.start, "end": offer.end, "venue": venue, "points": offer.points, "wins": offer.wins}
        if not league.promotions.filter(**terms).exists():
            promotion = Promotion.objects.create(league=league, name=offer.name, **terms)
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
