"""Keeping the payouts that boards and ledgers read in step with the facts."""

from collections import Counter
from typing import Any

from league.changes.writing import Write
from league.core.bulk import batches
from league.core.errors import Refused
from league.models import League
from league.rules.versions import rulebook
from points.finals.pools.accounts import Books
from points.finals.pools.periods import pool_names
from points.models import LedgerPayout

_COLUMNS = ("player_id", "region_id", "venue_id", "weekday", "date", "pool", "payout", "place", "amount", "item")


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


def post_payouts(write: Write) -> None:
    """For the `BEFORE_COMMIT` setting. A late game, an entry, a suspension or a closing can each move a payout."""
    try:
        rulebook(write.league)
    except Refused:
        # A league that has no rules yet.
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
