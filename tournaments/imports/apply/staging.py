"""Imports in the admin, where the files are kept and previewed before anything is applied."""

import datetime
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from league.access.scope import Scope
from tournaments.imports.apply.importing import Outcome, Outdated, run_import
from tournaments.imports.apply.records import keep_files, options_of, sources_of
from tournaments.imports.files.limits import MEGABYTE
from tournaments.imports.files.sources import Source
from tournaments.imports.plans.base import CHANGED, MOST_SHOWN, NEW, REMOVED, SAME, Plan, Progress
from tournaments.imports.plans.planning import fingerprint, make_plan, no_progress
from tournaments.models import Import

# Above this, previewing, applying and undoing run as jobs. A workbook is packed, so it counts several times.
LARGE_BYTES = MEGABYTE // 2
DRAFTS_KEPT_FOR = datetime.timedelta(days=7)
_ACTION_ORDER = (CHANGED, REMOVED, NEW, SAME)


def stage(scope: Scope, what: str, sources: Sequence[Source]) -> Import:
    with transaction.atomic():
        drafts = Import.objects.filter(league=scope.league, state=Import.State.DRAFT)
        drafts.filter(created_at__lt=timezone.now() - DRAFTS_KEPT_FOR).delete()
        record = Import.objects.create(league=scope.league, user=scope.user, what=what)
        keep_files(record, sources)
    return record


def is_large(record: Import) -> bool:
    workbooks = record.files.filter(Q(name__iendswith=".xlsx") | Q(name__iendswith=".ods"))
    sizes = [*record.files.values_list("size", flat=True), *workbooks.values_list("size", flat=True)]
    return sum(sizes) > LARGE_BYTES


def preview(record: Import, scope: Scope, progress: Progress = no_progress) -> Plan:
    """Work out the plan, and keep what the preview page shows of it."""
    sources = sources_of(record)
    plan = make_plan(scope.league, record.what, sources, options_of(record), scope.venue_ids, progress=progress)
    record.preview = _page_content(plan, record, sources) | {
        "fingerprint": "" if plan.findings.problems else fingerprint(plan)
    }
    Import.objects.filter(pk=record.pk, state=Import.State.DRAFT).update(preview=record.preview)
    return plan


def apply(record: Import, scope: Scope, previewed: str, progress: Progress = no_progress) -> Outcome:
    """Raises `Refused`. If the plan is no longer the one previewed, the preview is brought up to date first."""
    try:
        outcome = run_import(
            scope.league,
            record.what,
            sources_of(record),
            options_of(record),
            user=scope.user,
            venue_ids=scope.venue_ids,
            record=record,
            previewed=previewed,
            progress=progress,
        )
    except Outdated as outdated:
        refusal = Outdated(*outdated.problems)
    else:
        # Scoring adds warnings of its own, such as an award past its limit.
        Import.objects.filter(pk=record.pk).update(preview=record.preview | {"warnings": outcome.warnings})
        return outcome
    preview(record, scope, progress)
    raise refusal


def _page_content(plan: Plan, record: Import, sources: list[Source]) -> dict[str, Any]:
    files = {}
    for pk, source in zip(record.files.order_by("pk").values_list("pk", flat=True), sources, strict=True):
        readings = [reading for reading in plan.readings if reading.source is source]
        columns = {heading: [column, sample] for reading in readings for heading, column, sample in reading.columns}
        files[str(pk)] = {
            "layouts": list(dict.fromkeys(reading.layout for reading in readings if reading.layout)),
            "columns": [[heading, *taken] for heading, taken in columns.items()][:MOST_SHOWN],
            "choices": list(dict.fromkeys(choice for reading in readings for choice in reading.choices)),
            "tabs": [reading.sheet.tab for reading in readings if reading.among_others],
            "asks": sorted({ask for reading in readings for ask in reading.asks if ask}),
        }
    items = sorted(plan.items, key=lambda item: (not item.by_hand, _ACTION_ORDER.index(item.action)))
    new_players = [plan.players.name(pk) for pk in plan.players.new]
    near = {"players": plan.players.near, "venues": plan.venues.near}
    return {
        "summary": plan.summary(),
        "changes_nothing": plan.changes_nothing,
        "problems": plan.findings.problems.all(),
        "warnings": plan.findings.warnings.all(),
        "files": files,
        "records": list(map(asdict, items)),
        "more_records": sum(plan.counts.values()) - len(items),
        "noun": plan.noun,
        "new_players": new_players[: 3 * MOST_SHOWN],
        "more_players": max(len(new_players) - 3 * MOST_SHOWN, 0),
        "new_venues": list(plan.venues.new.values())[: 10 * MOST_SHOWN],
        "near": [
            {"sort": sort, "name": found.name, "known": [list(known) for known in found.known]}
            for sort, listed in near.items()
            for found in listed[:MOST_SHOWN]
        ],
    }
