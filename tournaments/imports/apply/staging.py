"""Imports in the admin, where the files are kept and previewed before anything is applied."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from league.access.scope import Scope
from tournaments.imports.apply.grid import file_grid
from tournaments.imports.apply.importing import _LARGE_BYTES, Outcome, Outdated, Unfit, run_import
from tournaments.imports.apply.records import keep_files, options_of, sources_of
from tournaments.imports.files.sources import Source
from tournaments.imports.plans.base import CHANGED, MOST_SHOWN, NEW, REMOVED, SAME, Plan, Progress
from tournaments.imports.plans.planning import no_progress
from tournaments.models import Import

# Above this, previewing, applying and undoing run as jobs. A workbook is packed, so it counts several times.
LARGE_BYTES = _LARGE_BYTES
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
    """Make a dry run, and keep what the preview page shows of it."""
    sources = sources_of(record)
    try:
        outcome = _run(record, scope, sources, progress, dry_run=True)
    except Unfit as unfit:
        outcome = Outcome(unfit.plan, unfit.plan.findings.warnings.all())
    plan = outcome.plan
    record.preview = _report(outcome) | _questions(plan, record, sources)
    record.preview["fingerprint"] = "" if plan.findings.problems else outcome.fingerprint
    Import.objects.filter(pk=record.pk, state=Import.State.DRAFT).update(preview=record.preview)
    return plan


def apply(record: Import, scope: Scope, previewed: str, progress: Progress = no_progress) -> Outcome:
    """Raises `Refused`. If the plan is no longer the one previewed, the preview is brought up to date first."""
    try:
        outcome = _run(record, scope, sources_of(record), progress, record=record, previewed=previewed)
    except Outdated as outdated:
        refusal = Outdated(*outdated.problems)
    else:
        Import.objects.filter(pk=record.pk).update(preview=_report(outcome))
        return outcome
    preview(record, scope, progress)
    raise refusal


def _run(draft: Import, scope: Scope, sources: list[Source], progress: Progress, **more: Any) -> Outcome:
    who: dict[str, Any] = {"user": scope.user, "venue_ids": scope.venue_ids, "region_id": scope.region_id}
    return run_import(scope.league, draft.what, sources, options_of(draft), progress=progress, **who, **more)


def _report(outcome: Outcome) -> dict[str, Any]:
    """What the import does, as its page shows it both before and after."""
    plan = outcome.plan
    items = sorted(plan.items, key=lambda item: (not item.by_hand, _ACTION_ORDER.index(item.action)))
    new_players = [plan.players.name(pk) for pk in plan.players.new]
    return {
        "summary": plan.summary(),
        "changes_nothing": plan.changes_nothing,
        "problems": plan.findings.problems.all(),
        "warnings": outcome.warnings,
        "renumbered": outcome.renumbered,
        "records": list(map(asdict, items)),
        "more_records": sum(plan.counts.values()) - len(items),
        "noun": plan.noun,
        "new_players": new_players[: 3 * MOST_SHOWN],
        "more_players": max(len(new_players) - 3 * MOST_SHOWN, 0),
        "new_venues": list(plan.venues.new.values())[: 10 * MOST_SHOWN],
    }


def _questions(plan: Plan, record: Import, sources: list[Source]) -> dict[str, Any]:
    """What a person may answer on the preview."""
    files = {}
    for pk, source in zip(record.files.order_by("pk").values_list("pk", flat=True), sources, strict=True):
        readings = [reading for reading in plan.readings if reading.source is source]
        choices = [column for reading in readings for column in reading.choices] or plan.form.columns
        files[str(pk)] = file_grid(readings) | {
            "layouts": list(dict.fromkeys(reading.layout for reading in readings if reading.layout)),
            "choices": list(dict.fromkeys(choices)),
            "tabs": [reading.sheet.tab for reading in readings if reading.among_others],
            "asks": sorted({ask for reading in readings for ask in reading.asks if ask}),
        }
    near: dict[tuple[str, str], dict[int, str]] = defaultdict(dict)
    for sort, listed in (("players", plan.players.near), ("venues", plan.venues.near)):
        for found in listed[:MOST_SHOWN]:
            near[sort, found.name].update(found.known)
    new = {"players": list(map(plan.players.name, plan.players.new)), "venues": list(plan.venues.new.values())}
    return {
        "files": files,
        "near": [{"sort": sort, "name": name, "known": list(known.items())} for (sort, name), known in near.items()],
        "matchable": {sort: names for sort, names in new.items() if names},
    }
