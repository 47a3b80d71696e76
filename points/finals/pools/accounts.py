"""A pool's money and prizes, period by period, since each period starts with what the one before left.

for account in accounts_on(league, "kitty"):     # one for each heat of the period that holds today
    account.balance.money, account.races
"""

import datetime
from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import groupby
from typing import NamedTuple

from django.db.models import Exists, Max, Min, OuterRef

from league.changes.writing import is_writing
from league.core.fixed_point import from_units, to_units
from league.core.revision_cache import RevisionCache
from league.models import League
from league.models.areas import WHOLE_LEAGUE, Area
from league.roster.areas import Areas
from league.rules.engine.pools import Payout
from league.rules.versions import rulebook
from points.engine.payouts import Balance, Prize, award, place_amounts, set_aside
from points.engine.periods import Period
from points.finals.pools.income import from_games_by_night
from points.finals.pools.periods import PoolCalendar, PoolPeriod
from points.finals.pools.races import Lineups
from points.finals.qualifying.inputs import survivors
from points.finals.series import Series
from points.models import FinalPeriod, FrozenPool
from tournaments.models import Game, PoolEntry


class PaidRace(NamedTuple):
    # Its payout's position in the pool's rules.
    row: int
    payout: Payout
    area: Area
    name: str
    # What each place wins, in units, held or not. A frozen race keeps only its prizes.
    amounts: Sequence[int]
    prizes: Sequence[Prize]
    # Whether it is frozen or its final is played, so that its prizes are owed and on the ledger.
    settled: bool


@dataclass(frozen=True)
class Account:
    """One pool, in one heat, over one period."""

    within: PoolPeriod
    area: Area
    # Blank for the whole league.
    heat: str
    balance: Balance
    races: Sequence[PaidRace]
    entries: Sequence[PoolEntry]
    # The fixed amounts of the boards' races.
    set_aside: int


class Books:
    """Works out one pool's accounts. It remembers what it has read, so make a new one after a change."""

    def __init__(self, league: League, key: str) -> None:
        self.league, self.calendar = league, PoolCalendar(league, key)
        self._areas = Areas(league)
        self._frozen: dict[tuple[str, Period], dict[Area, list[FrozenPool]]] = defaultdict(lambda: defaultdict(list))
        frozen = FrozenPool.objects.filter(period__league=league, pool=key).select_related("period")
        for row in frozen.defer("period__rules").prefetch_related("payouts").order_by("pk"):
            self._frozen[row.period.final, row.period.period][row.area].append(row)
        pools = [rules.pools[key] for _, rules in rulebook(league).versions if key in rules.pools]
        finals = {payout.final for pool in pools for payout in pool.payouts if payout.final}
        # The last days of the periods that are closed, and of those whose finals are played.
        self._settled = [period.end for _, period in self._frozen]
        self._settled += [period.end for final in finals for period, _ in Series(league, final).games_by_heat()]

    def settled(self) -> Iterator[Account]:
        """Every account up to the last that can have a prize on the ledger."""
        if self._settled:
            yield from self.through(max(self._settled))

    def through(self, day: datetime.date) -> Iterator[Account]:
        """Every account up to those of the period that holds a day, or to the league's last record."""
        if periods := self._periods(day):
            yield from self._accounts(periods)

    def of(self, within: PoolPeriod) -> list[Account]:
        earlier = [one for one in self._periods(within.period.end) if one.period.end < within.period.end]
        return [account for account in self._accounts([*earlier, within]) if account.within is within]

    def _periods(self, last: datetime.date) -> list[PoolPeriod]:
        """Leaves out the periods before and after the league's records, through which money passes untouched."""
        league, days = self.league, list(self._settled)
        for rows in (league.events, league.adjustments, league.pool_entries):
            days += filter(None, rows.aggregate(Min("date"), Max("date")).values())
        return self.calendar.between(min(days), min(last, max(days))) if days else []

    def _accounts(self, periods: Sequence[PoolPeriod]) -> Iterator[Account]:
        last = periods[-1].period.end
        entries = deque(self.league.pool_entries.filter(pool=self.calendar.key, date__lte=last).order_by("date", "pk"))
        carried: dict[Area, int] = {}
        for within, by_night in zip(periods, from_games_by_night(self.league, periods), strict=True):
            from_games: Counter[Area] = Counter()
            for night, amount in by_night.items():
                if heat := self._areas.holding(night, within.per):
                    from_games[heat] += amount
            # An entry that a change of dates has left between two periods counts in the later one.
            by_hand: dict[Area, list[PoolEntry]] = defaultdict(list)
            while entries and entries[0].date <= within.period.end:
                entry = entries.popleft()
                by_hand[self._heat_of(entry.area, within)].append(entry)
            carried_in: Counter[Area] = Counter()
            for area, amount in carried.items():
                carried_in[self._heat_of(area, within)] += amount
            heats = {*from_games, *by_hand, *carried_in, *self._frozen[within.series.key, within.period]}
            carried, lineups = {}, Lineups(within, self._areas)
            for heat in sorted({WHOLE_LEAGUE} if within.per == "league" else heats, key=self._by_name):
                added = to_units(within.pool.added) if heat in from_games else 0
                entered = sum(to_units(entry.amount) for entry in by_hand[heat])
                balance = Balance(carried_in[heat], added, from_games[heat], entered)
                account = self._account(within, heat, balance, lineups, heat in from_games, by_hand[heat])
                if account.balance.carried_out:
                    carried[heat] = account.balance.carried_out
                yield account

    def _heat_of(self, area: Area, within: PoolPeriod) -> Area:
        """After a change of `per`, money joins the heat that holds it. If none does, it keeps a line of its own."""
        return self._areas.holding(area, within.per) or area

    def _by_name(self, area: Area) -> str:
        return self._areas.name(area).casefold()

    def _account(
        self, within: PoolPeriod, heat: Area, balance: Balance, lineups: Lineups, played: bool, entries: list[PoolEntry]
    ) -> Account:
        pool, frozen = within.pool, self._frozen[within.series.key, within.period].get(heat, [])
        running = heat.per == within.per and (played or heat == WHOLE_LEAGUE)
        rows = [
            (row, payout, lineups.of(payout, heat))
            for row, payout in enumerate(pool.payouts)
            if (heat.per == within.per if payout.final else running and not within.closed)
        ]
        for_boards = sum(to_units(one.set_aside) for one in frozen)
        for_boards += sum(set_aside(payout, len(found)) for _, payout, found in rows if payout.board)
        left = balance.money - for_boards - sum(set_aside(p, len(found)) for _, p, found in rows if p.final)
        races = list(self._frozen_races(within, frozen))
        for row, payout, found in rows:
            amounts = place_amounts(payout, len(found), left, pool.rounding) if found else []
            for area, finishers in found:
                prizes = list(award(amounts, payout.items, finishers or ()))
                settled = bool(payout.final) and finishers is not None
                races.append(PaidRace(row, payout, area, self._areas.name(area), amounts, prizes, settled))
        races.sort(key=lambda race: race.row)
        balance = balance._replace(prizes=sum(prize.amount for race in races for prize in race.prizes))
        return Account(within, heat, self._areas.name(heat), balance, races, entries, for_boards)

    def _frozen_races(self, within: PoolPeriod, frozen: list[FrozenPool]) -> Iterator[PaidRace]:
        stored = [payout for one in frozen for payout in one.payouts.all()]
        now = survivors(payout.player_id for payout in stored)
        stored.sort(key=lambda one: (one.row, self._by_name(one.area), one.place, one.pk))
        for (row, area), own in groupby(stored, lambda one: (one.row, one.area)):
            prizes = [Prize(one.place, now[one.player_id], to_units(one.amount), one.item) for one in own]
            yield PaidRace(row, within.pool.payouts[row], area, self._areas.name(area), (), prizes, True)


def last_settled_day(league: League, key: str) -> datetime.date:
    """The end of the last period that can have a prize on the ledger."""
    pools = [rules.pools[key] for _, rules in rulebook(league).versions if key in rules.pools]
    finals = {payout.final for pool in pools for payout in pool.payouts if payout.final}
    played = FinalPeriod.objects.filter(Exists(Game.objects.filter(period=OuterRef("pk"))), final__in=finals)
    frozen = FinalPeriod.objects.filter(pools__pool=key)
    ends = [rows.filter(league=league).aggregate(last=Max("end"))["last"] for rows in (played, frozen)]
    if (day := max(filter(None, ends), default=None)) is None:
        return datetime.date.min
    return max([day, *(one.period.end for one in PoolCalendar(league, key).between(day, day))])


_accounts: RevisionCache[list[Account]] = RevisionCache(20_000)


def accounts_on(league: League, key: str, day: datetime.date | None = None) -> list[Account]:
    """Each heat's account for the period that holds a day (default today). Raises `Refused` if none does."""
    # Read before the rest: a write that lands in between is then picked up again next time.
    stamp, revision = League.objects.values_list("rules_stamp", "standings_revision").get(pk=league.pk)
    league.rules_stamp = stamp
    within = PoolCalendar(league, key).holding(day or league.today())
    if is_writing():
        return Books(league, key).of(within)
    # A rolling board moves with the day.
    version = revision, league.today()
    if (found := _accounts.get((stamp, key, within.period), version)) is None:
        found = Books(league, key).of(within)
        _accounts.put((stamp, key, within.period), version, found, 50 + sum(1 + len(one.races) for one in found))
    return found


def pool_money(league: League, key: str, period: Period) -> Decimal:
    """What a league-wide pool holds before prizes."""
    return from_units(sum(account.balance.money for account in accounts_on(league, key, period.end)))
