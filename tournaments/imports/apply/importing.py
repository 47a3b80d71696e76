"""Running an import: all of it or none, exactly as planned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Max
from django.utils import timezone

from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.models import League, User
from tournaments.imports.apply.records import keep_files
from tournaments.imports.columns import heading_key
from tournaments.imports.files.sources import Options, Source
from tournaments.imports.plans.base import Plan, Progress
from tournaments.imports.plans.create_players import create_players
from tournaments.imports.plans.journal import Journal
from tournaments.imports.plans.planning import fingerprint, make_plan, no_progress
from tournaments.models import ColumnChoice, Event, Import


class Outdated(Refused):
    """The league has changed since the preview, in a way that changes the plan."""


@dataclass(frozen=True)
class Outcome:
    plan: Plan
    warnings: list[str]
    # None for a dry run, and where a command found nothing to change.
    record: Import | None = None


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
) -> Outcome:
    """Raises `Refused`. Given the fingerprint of a `previewed` plan, no other plan is applied."""

    def planned() -> Plan:
        def checking(done: int, total: int) -> None:
            progress(done, total if dry_run else 4 * total)

        return make_plan(league, what, sources, options, venue_ids, dry_run, checking)

    def accept() -> None:
        if previewed and (plan.findings.problems or fingerprint(plan) != previewed):
            raise Outdated("The league has changed since the preview, so nothing was imported. Check it again.")
        if plan.findings.problems:
            raise Refused(*plan.findings.problems.all())

    # Planned before taking the lock, so that hosts can go on saving while a large file is read.
    plan = planned()
    if dry_run or League.objects.get(pk=league.pk).revision == plan.revision:
        accept()
        if dry_run or (plan.changes_nothing and record is None):
            return Outcome(plan, plan.findings.warnings.all())
    with writing(league, user) as write:
        if record and Import.objects.get(pk=record.pk).state != Import.State.DRAFT:
            raise Refused("This import has already been applied.")
        if plan.revision != league.revision - 1:
            # Dropped first, so that two large plans are never held at once.
            del plan
            plan = planned()
            accept()
        if record is None:
            record = Import.objects.create(league=league, what=what, user=user)
            keep_files(record, sources)
        _apply(write, plan, record, progress)
    return Outcome(plan, plan.findings.warnings.all() + write.warnings, record)


def _apply(write: Write, plan: Plan, record: Import, progress: Progress) -> None:
    journal = Journal()
    last_event = Event.objects.aggregate(last=Max("pk"))["last"] or 0
    ids = create_players(write, plan, journal)
    # Checking was the first quarter of the work, and scoring is the last.
    plan.apply(write, ids, journal, lambda done, total: progress(total + 2 * done, 4 * total))
    write.settle()
    journal.add(Event, Event.objects.filter(league=write.league, pk__gt=last_event).values_list("pk", flat=True))
    if plan.options.in_admin:
        _remember_columns(plan, ids.venues)
    record.state, record.applied_at = Import.State.APPLIED, timezone.now()
    record.summary, record.journal = plan.summary(), vars(journal)
    record.save()
    write.log("imported", record, after={"result": record.summary})
    progress(1, 1)


def _remember_columns(plan: Plan, new_venues: dict[int, int]) -> None:
    for reading in plan.readings:
        venues = {new_venues.get(pk, pk) for pk in reading.venues_used} if plan.hosts_may else {None}
        for heading, column in reading.source.answers.columns.items():
            if any(heading == seen for seen, *_ in reading.columns):
                for venue in venues:
                    key: dict[str, Any] = {
                        "league": plan.league,
                        "venue_id": venue,
                        "what": plan.what,
                        "heading": heading_key(heading),
                    }
                    ColumnChoice.objects.update_or_create(**key, defaults={"column": column})
