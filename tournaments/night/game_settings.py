"""What the host's screen needs from the rules, for a game that is not stored yet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from functools import cache

from league.access.privacy import Privacy
from league.core.errors import Refused
from league.models import League
from league.rules.engine.chips import break_into_chips
from league.rules.engine.event import objection
from league.rules.engine.facts import Claim, FinishDraft
from league.rules.engine.formulas.compiler import FormulaError
from league.rules.engine.pools import GameTotals, Pool
from league.rules.engine.rules import REFERRAL, Rules
from league.rules.night import night_rules
from tournaments.models import Event
from tournaments.night.state.settings import AwardJudge, AwardSettings, GameSettings
from tournaments.results.drafts import GameDraft
from tournaments.results.pool_entries import pool_is_per
from tournaments.results.scoring import UNSAVED, event_with


def game_settings(league: League, rules: Rules, kind_key: str, final: str) -> GameSettings:
    if kind_key not in rules.kinds or (final and final not in rules.finals):
        raise Refused(f"The rules have no “{final if kind_key in rules.kinds else kind_key}” on this date.")
    kind, night = rules.kinds[kind_key], night_rules(rules, kind_key, final)
    scores = not final or bool(rules.finals[final].kind)
    awards = {
        key: AwardSettings(
            award.name, award.worth.chips, bool(award.best_hand_from), max(0, -award.worth.cards), award.max_per_game
        )
        for key, award in rules.awards.items()
        if key not in (REFERRAL, night.no_game_award)
    }
    return GameSettings(
        name=rules.finals[final].name if final else kind.name,
        rules=replace(night, no_game_award="") if final else night,
        denominations=rules.denominations,
        min_players=0 if final else kind.min_players,
        buy_in=kind.buy_in,
        rebuy=kind.buy_in if kind.rebuy is None else kind.rebuy,
        addon=kind.buy_in if kind.addon is None else kind.addon,
        awards=awards if scores else {},
        bounties={key: bounty.name for key, bounty in rules.bounties.items()} if scores else {},
        winning_places=kind.winning_places,
        in_chips=lambda stack: break_into_chips(stack, rules.denominations),
        public_name=Privacy(league).name,
        currency=league.currency,
    )


def with_pools(settings: GameSettings, league: League, rules: Rules, event: Event, kind: str) -> GameSettings:
    """The settings of an ordinary game, with the pools that take a part of its pot."""
    pools = [pool for pool in rules.pools.values() if pool.from_pot and pool.takes_from(kind)]
    pools = [pool for pool in pools if _is_running(league, pool, event)]

    def for_pools(game: GameTotals) -> Decimal:
        total = Decimal(0)
        for pool in pools:
            # It may fail for the field so far, such as none. Saving the result says so if it fails for the whole.
            with suppress(FormulaError):
                total += pool.part_of(kind, game)
        return min(total, game.pot)

    return replace(settings, pools=tuple(pool.name for pool in pools), for_pools=for_pools)


def _is_running(league: League, pool: Pool, event: Event) -> bool:
    """A game between two periods gives to no pool, and one at a venue with no region to no region's."""
    try:
        return pool_is_per(league, pool.key, event.date) != "region" or event.venue.region_id is not None
    except Refused:
        return False


def award_judge(rules: Rules, game: GameDraft) -> AwardJudge:
    saved = cache(lambda: event_with(game))

    def judge(player: int, held: Sequence[str], award: str, hand: str) -> str:
        event = saved()
        games = [replace(one, entries=[FinishDraft(player)]) if one.id == UNSAVED else one for one in event.games]
        claims = [*event.claims, *(Claim(player, key, UNSAVED) for key in held)]
        return objection(rules, replace(event, games=games, claims=claims), Claim(player, award, UNSAVED, hand=hand))

    return judge
