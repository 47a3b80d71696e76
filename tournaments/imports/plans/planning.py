"""From files to a plan. Nothing here writes."""

import datetime
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import partial
from pathlib import PurePath
from typing import Any

from league.core.names import fold
from league.models import League
from league.rules.versions import rulebook
from tournaments.imports.files import limits
from tournaments.imports.files.formats import read_sheets
from tournaments.imports.files.limits import Unreadable
from tournaments.imports.files.sources import Options, Sheet, Source
from tournaments.imports.layouts.grids.headings import heading_date, split_heading
from tournaments.imports.layouts.tabs import read_tabs
from tournaments.imports.parsing.dates import Dates, Written, dates_in, proven_orders
from tournaments.imports.parsing.reading import Reading
from tournaments.imports.plans.base import Plan, Progress
from tournaments.imports.plans.kinds import KINDS
from tournaments.models import ColumnChoice
from tournaments.results.checks.whole_game import match_key

_MAY_HOLD_A_DATE = re.compile(r"\d ?[-/._ ] ?\d|\d.{0,6}[^\W\d_]{3}|[^\W\d_]{3}.{0,2}\d")


def no_progress(done: int, total: int) -> None:
    return None


def make_plan(
    league: League,
    what: str,
    sources: Sequence[Source],
    options: Options,
    venue_ids: frozenset[int] | None = None,
    score: bool = True,
    progress: Progress = no_progress,
    region_id: int | None = None,
) -> Plan:
    """`venue_ids` are a host's or, with `region_id`, a regional manager's.

    Without `score`, only applying finds a formula that fails for some finish.
    """
    league.refresh_from_db()
    plan = KINDS[what](league, options, venue_ids)
    if plan.regional_may and region_id:
        plan.venues.region = league.region_set.get(pk=region_id)
    elif venue_ids is not None and not plan.hosts_may:
        plan.findings.problems.add(f"Only a manager of the league can import {what}.")
        return plan
    if len(sources) > limits.FILES:
        plan.findings.problems.add(f"There are more files than the limit of {limits.FILES} for one import.")
        return plan
    remembered: dict[int | None, dict[str, str]] = defaultdict(dict)
    for mapping in ColumnChoice.objects.filter(league=league, what=what):
        remembered[mapping.venue_id][mapping.heading] = mapping.column
    name_orders = proven_orders(date for source in sources for date in dates_in(PurePath(source.name).name))
    for source in sources:
        try:
            _read(plan, source, name_orders, remembered)
        except Unreadable as error:
            plan.findings.problems.add(plan.findings.sentence(source.name, str(error)))
    plan.check(score or bool(plan.findings.problems), progress)
    return plan


def _read(plan: Plan, source: Source, name_orders: set[str], remembered: dict[int | None, dict[str, str]]) -> None:
    sheets = [sheet for sheet in read_sheets(source, plan.league.code_page, plan.league.time_zone) if sheet.head]
    if not sheets:
        raise Unreadable("the file is empty; check that it is the right one, and that it was saved")
    name, order = PurePath(source.name).name, source.answers.date_order
    dates = Dates(partial(_dates, sheets), name, name_orders, order, plan.vocabulary().date_order)
    league: dict[str, Any] = {
        "is_player": lambda name: bool(plan.players.by_key.get(fold(name))),
        "usual_buy_in": partial(_usual_buy_in, plan),
    }
    readings = [
        Reading(source, sheet, dates, plan.venues, plan.findings, remembered, len(sheets) > 1, **league)
        for sheet in sheets
    ]
    plan.readings += readings
    read_tabs(readings, plan.form, KINDS.keys() - {plan.what}, plan.read)
    for reading in readings:
        reading.release()


def _usual_buy_in(plan: Plan, day: datetime.date, kind: str) -> Decimal:
    kinds = rulebook(plan.league).on(day).kinds
    return (kinds.get(match_key(kind, plan.vocabulary(day).kinds)) or next(iter(kinds.values()))).buy_in


def _dates(sheets: list[Sheet]) -> Iterator[Written]:
    for sheet in sheets:
        yield from dates_in(sheet.tab)
        seen: set[str] = set()
        for _, cells in sheet.rows():
            for cell in cells:
                if cell not in seen and _MAY_HOLD_A_DATE.search(cell):
                    seen.add(cell)
                    whole = heading_date(cell) or heading_date(split_heading(cell)[0])
                    # In a row of data, a date inside other text is a note's, and proves nothing about the column.
                    yield from [whole] if whole else dates_in(cell) if sum(map(bool, cells)) == 1 else []


def fingerprint(plan: Plan) -> str:
    """Equal for two plans that would write the same things under the same rules."""
    if plan.fingerprint:
        return plan.fingerprint
    people, venues = plan.players, plan.venues
    new = [(people.name(pk), people.people[pk].number) for pk in people.new]
    digest = hashlib.sha256(str(plan.league.rules_stamp).encode())
    for step in (new, people.numbered, people.renamed, people.aliases, venues.new, venues.aliases):
        digest.update(repr(step).encode())
    for later in plan.steps():
        digest.update(repr(later).encode())
    return digest.hexdigest()
