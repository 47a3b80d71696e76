"""Running an import: all of it or none, exactly as planned."""

import hashlib
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

from django.db.models import Max
from django.utils import timezone

from league.changes.writing import Write, is_writing, writing
from league.core.database.rehearsals import _on_a_copy
from league.core.errors import Refused
from league.models import League, User
from tournaments.imports.apply.records import keep_files
from tournaments.imports.columns import heading_key
from tournaments.imports.files.limits import MEGABYTE
from tournaments.imports.files.sources import Options, Source
from tournaments.imports.plans.base import Ids, Plan, Progress
from tournaments.imports.plans.create_players import create_players
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.planning import fingerprint, make_plan, no_progress
from tournaments.models import ColumnChoice, Event, Import

_LARGE_BYTES = MEGABYTE // 2
_OUTDATED = "The league has changed since the preview, so nothing was imported. Check it again."


class Outdated(Refused):
    """The league has changed since the preview, in a way that changes what the import would do."""


class Unfit(Refused):
    """The files have problems. The plan holds them, with whatever else was made of the files."""

    def __init__(self, plan: Plan) -> None:
        super().__init__(*plan.findings.problems.all())
        self.plan = plan


class _Rehearsed(Exception):
    """Rolls a dry run back."""


class _Unstorable(Exception):
    """Carries the write's own refusal out of the transaction."""


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    warnings: list[str]
    # None for a dry run, and where a command found nothing to change.
    record: Import | None = None
    # In words, each known player whose number changes.
    renumbered: list[str] = field(default_factory=list)

    @property
    def fingerprint(self) -> str:
        """Of a dry run: given as `previewed`, it holds the import to the same plan, points and warnings."""
        return f"{fingerprint(self.plan)}:{self.effects}"

    @property
    def effects(self) -> str:
        seen = sorted(self.warnings), self.renumbered, [item.lines for item in self.plan.items]
        return hashlib.sha256(repr(seen).encode()).hexdigest()


def run_import(
    league: League,
    what: str,
    sources: Sequence[Source],
    options: Options,
    *,
    user: User | None = None,
    venue_ids: frozenset[int] | None = None,
    dry_run: bool = False,
    record: Import | None = None,
    previewed: str = "",
    progress: Progress = no_progress,
    region_id: int | None = None,
) -> Outcome:
    """Raises `Refused`. Given the fingerprint of what was `previewed`, nothing else is applied.

    A dry run is the import itself, rolled back at the end, so the two can't disagree. A long one runs on a copy of
    the database, where it holds up nobody.
    """
    # A workbook is packed, so it counts twice.
    size = sum(len(source.data) * (1 + source.data.startswith(b"PK")) for source in sources)
    with _on_a_copy() if dry_run and size > _LARGE_BYTES else nullcontext():
        return _run(league, what, sources, options, user, venue_ids, region_id, dry_run, record, previewed, progress)


def _run(
    league: League,
    what: str,
    sources: Sequence[Source],
    options: Options,
    user: User | None,
    venue_ids: frozenset[int] | None,
    region_id: int | None,
    dry_run: bool,
    record: Import | None,
    previewed: str,
    progress: Progress,
) -> Outcome:
    previewed_plan, _, previewed_effects = previewed.partition(":")

    def planned(score: bool = False) -> Plan:
        return make_plan(
            league, what, sources, options, venue_ids, score, lambda done, total: progress(done, 4 * total), region_id
        )

    def accept() -> None:
        if previewed and (plan.findings.problems or fingerprint(plan) != previewed_plan):
            raise Outdated(_OUTDATED)
        if plan.findings.problems:
            raise Unfit(plan)

    # Planned before taking the lock, so that hosts can go on saving while a large file is read.
    plan = planned()
    if dry_run or League.objects.get(pk=league.pk).revision == plan.revision:
        accept()
        # Inside someone else's write, a dry run could not be rolled back by itself.
        if (plan.changes_nothing and record is None) or (dry_run and is_writing()):
            return Outcome(plan, plan.findings.warnings.all())
    try:
        with writing(league, user) as write:
            if record and Import.objects.get(pk=record.pk).state != Import.State.DRAFT:
                raise Refused("This import has already been applied.")
            if plan.revision != league.revision - 1:
                # Dropped first, so that two large plans are never held at once.
                del plan
                plan = planned()
                accept()
            plan.fingerprint = fingerprint(plan) if dry_run else ""
            outcome, journal, ids = _store(write, plan, progress)
            if dry_run:
                raise _Rehearsed
            if previewed_effects and outcome.effects != previewed_effects:
                raise Outdated(_OUTDATED)
            if record is None:
                record = Import.objects.create(league=league, what=what, user=user)
                keep_files(record, sources)
            _keep(write, plan, record, journal, ids)
    except _Rehearsed:
        league.refresh_from_db()
        return outcome
    except _Unstorable as unstorable:
        if previewed:
            raise Outdated(_OUTDATED) from None
        # Trying the rules on every game is slower, but can name the file and the row.
        plan = planned(score=True)
        for problem in () if plan.findings.problems else unstorable.args:
            plan.findings.problems.add(problem)
        raise Unfit(plan) from None
    progress(1, 1)
    return replace(outcome, record=record)


def _store(write: Write, plan: Plan, progress: Progress) -> tuple[Outcome, Journal, Ids]:
    journal, known_warnings = Journal(), len(write.warnings)
    last_event = Event.objects.aggregate(last=Max("pk"))["last"] or 0
    try:
        ids = create_players(write, plan, journal)
        # Checking was the first quarter of the work, and scoring is the last.
        plan.apply(write, ids, journal, lambda done, total: progress(total + 2 * done, 4 * total))
        write.settle()
    except Refused as refusal:
        raise _Unstorable(*refusal.problems) from None
    # The events that a schedule expects come and go with it.
    if not journal.venue_terms:
        journal.add(Event, Event.objects.filter(league=write.league, pk__gt=last_event).values_list("pk", flat=True))
    later = [text for text in write.warnings[known_warnings:] if not text.endswith(tuple(plan.foreseen))]
    return Outcome(plan, plan.findings.warnings.all() + later, None, _renumbered(plan, journal)), journal, ids


def _renumbered(plan: Plan, journal: Journal) -> list[str]:
    return sorted(
        f"{plan.players.name(pk)}: was {before['number']}, now {after['number']}"
        + ("" if pk in plan.players.numbered else f", as the file gives {before['number']} to someone else")
        for _, pk, before, after in journal.changed
        if "number" in before
    )


def _keep(write: Write, plan: Plan, record: Import, journal: Journal, ids: Ids) -> None:
    if plan.options.in_admin:
        _remember_columns(plan, ids.venues)
    record.state, record.applied_at = Import.State.APPLIED, timezone.now()
    record.summary, record.journal = plan.summary(), vars(journal)
    record.save()
    write.log("imported", record, after={"result": record.summary})


def _remember_columns(plan: Plan, new_venues: dict[int, int]) -> None:
    for reading in plan.readings:
        venues = {new_venues.get(pk, pk) for pk in reading.venues_used} if plan.hosts_may else {None}
        answers = reading.source.answers
        for heading, column, _ in reading.columns:
            # With the columns of a marked row remembered, the same row is found next time.
            if heading in answers.columns or (answers.heading_row and column):
                key: dict[str, Any] = {"league": plan.league, "what": plan.what, "heading": heading_key(heading)}
                meaning = {"column": answers.columns.get(heading, column)}
                for venue in venues:
                    key["venue_id"] = venue
                    ColumnChoice.objects.update_or_create(**key, defaults=meaning)
