"""Prize pools and their payouts. A league that hides money shows neither."""

import datetime
from typing import Any

from django.http import HttpRequest
from ninja import Field, Query, Router
from ninja.errors import HttpError
from pydantic import BaseModel

from league.access.privacy import Privacy
from league.core.errors import Refused
from league.core.fixed_point import from_units
from points.api import schemas
from points.api.common import Paging, admitted, number
from points.api.serializers import player
from points.finals.pools.accounts import Account
from points.finals.pools.payments import Winning, winnings
from points.finals.pools.sheets import FIGURES, every_account_on

router = Router(tags=["pools"])


class _OnDay(Paging):
    date: datetime.date | None = Field(None, description="Any day of the period. Default: today.")


class Pool(BaseModel):
    key: str
    name: str
    heat: str = Field(description="Blank for the whole league.")
    start: datetime.date
    end: datetime.date
    closed: bool
    carried_in: float
    added: float
    from_games: float
    by_hand: float
    prizes: float
    carried_out: float


class Payout(BaseModel):
    payout: str
    heat: str
    race: str
    place: int
    player: schemas.Player
    amount: float
    item: str
    settled: bool = Field(description="False while it is only as things stand on an open board.")
    paid_on: datetime.date | None


def _with_money(request: HttpRequest, league: str) -> Privacy:
    privacy = admitted(request, league)
    if not privacy.shows_money:
        raise HttpError(404, "This league keeps money private.")
    return privacy


@router.get("/{league}/pools", response=schemas.Page[Pool])
def list_pools(request: HttpRequest, league: str, asked: Query[_OnDay]) -> Any:
    """Each pool's money over one period, for each of its heats."""
    found = _with_money(request, league).league

    def serialized(account: Account) -> dict[str, Any]:
        within = account.within
        about = {"key": within.pool.key, "name": within.pool.name, "heat": account.heat, "closed": within.closed}
        figures = {name: number(from_units(getattr(account.balance, name))) for name in FIGURES}
        return {**about, "start": within.period.start, "end": within.period.end, **figures}

    return asked.of(request, every_account_on(found, asked.date or found.today()), lambda page: map(serialized, page))


@router.get("/{league}/pools/{pool}/payouts", response=schemas.Page[Payout])
def list_payouts(request: HttpRequest, league: str, pool: str, asked: Query[_OnDay]) -> Any:
    """Who wins what from a pool over one period."""
    privacy = _with_money(request, league)
    try:
        found = [one for one in winnings(privacy.league, pool, asked.date) if one.is_won]
    except Refused as refusal:
        raise HttpError(404, str(refusal)) from None

    def serialized(one: Winning) -> dict[str, Any]:
        who = player(privacy, one.player.pk, one.player.name, one.player.number)
        return vars(one) | {"player": who, "amount": number(one.amount), "paid_on": one.paid_on}

    return asked.of(request, found, lambda page: map(serialized, page))
