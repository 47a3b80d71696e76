"""A prize pool: its running balance, and what each place would win now."""

import datetime
from collections.abc import Iterator, Mapping
from typing import Any

from django.http import Http404, HttpResponse

from league.core.errors import Refused
from league.core.fixed_point import from_units
from league.core.names import fold
from league.roster.finding import player_names
from points.finals.pools.accounts import Account, PaidRace, accounts_on
from points.finals.pools.periods import PoolCalendar, PoolPeriod
from points.site.requests.league_request import LeagueRequest, public, query_string

_HEATS_PER_PAGE = 10


@public()
def pool(request: LeagueRequest, key: str) -> HttpResponse:
    if not request.privacy.shows_money:
        raise Http404
    notices: list[str] = []
    try:
        calendar = PoolCalendar(request.league, key)
    except Refused:
        raise Http404 from None
    within = _asked_for(request, calendar, notices) or calendar.nearest(request.today)
    if within is None:
        raise Http404
    accounts, query = accounts_on(request.league, key, within.period.end), request.query.get("q", "")
    page = request.page([account for account in accounts if fold(query) in fold(account.heat)], _HEATS_PER_PAGE)
    winners = player_names(prize.player for account in page for race in account.races for prize in race.prizes)
    names = {pk: request.privacy.name(name, pk) for pk, name in winners.items()}
    context = {
        "section": "final",
        "notices": notices,
        "within": within,
        "total": from_units(sum(account.balance.money for account in accounts)),
        "searchable": len(accounts) > _HEATS_PER_PAGE,
        "q": query,
        "page": page,
        "accounts": [_account(account, names) for account in page],
        **_neighbours(request, calendar, within),
    }
    return request.render("finals/pool", context)


def _asked_for(request: LeagueRequest, calendar: PoolCalendar, notices: list[str]) -> PoolPeriod | None:
    """`period` is any one of its days."""
    if "period" in request.query:
        try:
            return calendar.holding(datetime.date.fromisoformat(request.query["period"]))
        except ValueError:
            notices.append(f"“{request.query['period']}” is not a date such as 2026-03-31.")
        except Refused as refusal:
            notices.append(str(refusal))
    return None


def _neighbours(request: LeagueRequest, calendar: PoolCalendar, within: PoolPeriod) -> dict[str, tuple[str, str]]:
    """The title and the query of the periods on either side, as far as there is anything to see."""
    first, periods = request.catalogue.first_day or request.today, within.series.calendar
    last = max(request.today, request.catalogue.last_day or first)
    sides = {"earlier": periods.ended_before(within.period.start), "later": periods.after(within.period)}
    return {
        side: (period.title, query_string({"period": period.end}))
        for side, period in sides.items()
        if period and period.end >= first and period.start <= last and calendar.over(within.series, period)
    }


def _account(account: Account, names: Mapping[int, str]) -> dict[str, Any]:
    balance = account.balance
    figures = {name: from_units(getattr(balance, name)) for name in (*balance._fields, "money", "carried_out")}
    races = [(race, list(_places(race, names))) for race in account.races]
    return {"heat": account.heat, "entries": account.entries, "races": races, **figures}


def _places(race: PaidRace, names: Mapping[int, str]) -> Iterator[dict[str, Any]]:
    """Each winner, and each paid place that nobody holds."""
    covered: set[int] = set()
    lines = []
    for prize in sorted(race.prizes, key=lambda one: (one.place, names[one.player].casefold())):
        covered.add(max(prize.place, max(covered, default=0) + 1))
        lines.append((prize.place, prize.player, prize.amount, prize.item))
    for place, amount in enumerate(race.amounts, 1):
        item = "".join(race.payout.items[place - 1 : place])
        if place not in covered and (amount or item):
            lines.append((place, 0, amount, item))
    for place, player, amount, item in sorted(lines, key=lambda line: line[0]):
        yield {"place": place, "player": player, "name": names.get(player), "amount": from_units(amount), "item": item}
