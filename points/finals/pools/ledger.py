"""Keeping the payouts that boards and ledgers read in step with the facts."""

import datetime
from collections import Counter
from typing import Any

from league.changes.writing import Write
from league.core.database.bulk import batches
from league.core.errors import Refused
from league.models import League
from league.rules.versions import rulebook
from points.finals.pools.accounts import Books, last_settled_day
from points.finals.pools.periods import pool_names
from points.models import LedgerPayout
from tournaments.models import Event

_COLUMNS = ("player_id", "region_id", "venue_id", "weekday", "date", "pool", "payout", "place", "amount", "item")
_ENTERING_RESULTS = {
    *((action, "tournaments.game") for action in ("added", "changed", "voided", "restored", "reopened")),
    *((action, "tournaments.award") for action in ("added", "changed", "removed")),
    ("added", "league.player"),
}


def _differences(league: League) -> tuple[list[int], list[tuple[Any, ...]]]:
    """The ids of the stored rows that the facts don't give, and the rows that are missing."""
    due = Counter(
        (player, *race.area, account.within.period.end, account.within.pool.name, race.payout.name, place, amount, item)
        for key in pool_names(league)
        for account in Books(league, key).settled()
        for race in account.races
        if race.settled
        for place, player, amount, item in race.prizes
    )
    stale = []
    for pk, *values in LedgerPayout.objects.filter(league=league).values_list("pk", *_COLUMNS):
        if due[tuple(values)]:
            due[tuple(values)] -= 1
        else:
            stale.append(pk)
    return stale, list(due.elements())


def note_days(write: Write) -> None:
    """For the `AFTER_WRITE` setting."""
    if not any(rules.pools for _, rules in rulebook(write.league).versions):
        return
    for batch in batches(write.events):
        for day, final in Event.objects.filter(pk__in=batch).values_list("date", "games__final"):
            write.days.add(datetime.date.min if final else day)
    if write.finals or write.regraded:
        write.days.add(datetime.date.min)


def _moves_no_payout(write: Write) -> bool:
    """The usual write: results that were played after every period that has a payout on the ledger."""
    if not (write.days and write.logged and write.logged <= _ENTERING_RESULTS) or write.has_new_rules:
        return False
    return all(last_settled_day(write.league, key) < min(write.days) for key in pool_names(write.league))


def post_payouts(write: Write) -> None:
    """For the `BEFORE_COMMIT` setting. A late game, an entry, a suspension or a closing can each move a payout."""
    try:
        rulebook(write.league)
    except Refused:
        # A league that has no rules yet.
        return
    if _moves_no_payout(write):
        return
    stale, missing = _differences(write.league)
    for batch in batches(stale):
        LedgerPayout.objects.filter(pk__in=batch).delete()
    rows = (LedgerPayout(league=write.league, **dict(zip(_COLUMNS, values, strict=True))) for values in missing)
    LedgerPayout.objects.bulk_create(rows)


def misposted_payouts(league: League) -> int:
    """How many payouts on the ledger differ from what the facts give."""
    stale, missing = _differences(league)
    return max(len(stale), len(missing))
