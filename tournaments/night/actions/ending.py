"""Places and prizes, the ways a game can stop, and its result as the write path takes it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import ROUND_CEILING, Decimal

from league.core import fixed_point
from league.core.errors import Refused
from league.core.phrases import listed
from league.rules.engine.facts import ZERO, Bust, FinishDraft
from league.rules.engine.pools import GameTotals
from tournaments.night.actions.action_input import ActionInput, money
from tournaments.night.actions.play import need_play
from tournaments.night.actions.stacks import counted_bonuses
from tournaments.night.state.game_state import Data, Entry, GameState, Status
from tournaments.results.drafts import AwardDraft, GameDraft

CENT = Decimal("0.01")
MOST_PRIZES = 100


def places(state: GameState) -> dict[int, int]:
    """Those still in share first place, unless chip counts part them. The disqualified have no place."""

    def chips(player: int) -> int:
        return -state.counts.get(player, 0)

    standing = sorted((entry.player for entry in state.playing), key=chips)
    groups = [*(list(same) for _, same in itertools.groupby(standing, chips)), *reversed(state.out)]
    found: dict[int, int] = {}
    for sharers in groups:
        found |= dict.fromkeys(sharers, len(found) + 1)
    return found


def paid_in(state: GameState) -> Decimal:
    settings = state.settings
    return sum((settings.buy_in + e.rebuys * settings.rebuy + e.addons * settings.addon for e in state.payers), ZERO)


def for_pools(state: GameState) -> Decimal:
    """What the season's pools take of what was paid in, rounded up to the cent."""
    payers, pot = state.payers, paid_in(state)
    rebuys, addons = sum(entry.rebuys for entry in payers), sum(entry.addons for entry in payers)
    part = state.settings.for_pools(GameTotals(len(state.entrants), state.settings.buy_in, pot, rebuys, addons))
    return min(pot, part.quantize(CENT, ROUND_CEILING))


def schedule(state: GameState) -> list[Decimal]:
    """The prize of each paid place. What rounding or an empty place leaves of a pool goes to first."""
    if state.posted_prizes:
        return list(state.posted_prizes)
    band = next((band for band in reversed(state.rules.prizes) if band.from_players <= len(state.payers)), None)
    pool, step = paid_in(state) - for_pools(state), state.rules.prize_rounding
    if band is None or not (band.percent and pool):
        return list(band.amounts) if band else []
    placed = sum(entry.status != Status.DISQUALIFIED for entry in state.payers)
    lower = [pool * percent / 100 // step * step for percent in band.percent[1:placed]]
    return [pool - sum(lower), *lower]


def prizes(state: GameState) -> dict[int, Decimal]:
    """Tied players split the prizes of the places that they cover, and an odd cent goes to the first of them."""
    amounts = schedule(state)
    # A chop shares out the top prizes, and the rest still go by place.
    won = dict(state.chop or {})
    others = [placed for placed in places(state).items() if placed[0] not in won]
    for _, same in itertools.groupby(others, lambda placed: placed[1]):
        sharers = [player for player, _ in same]
        total = sum(amounts[len(won) : len(won) + len(sharers)], ZERO)
        each = total / len(sharers) // CENT * CENT
        won |= dict.fromkeys(sharers, each) | {sharers[0]: total - each * (len(sharers) - 1)}
    return won


def post_prizes(state: GameState, action: ActionInput) -> Data:
    if state.chop:
        raise Refused("The prizes were chopped. Undo the chop first.")
    texts = list(action.values.get("prize", ()))
    while texts and not texts[-1].strip():
        texts.pop()
    if len(texts) > MOST_PRIZES:
        raise Refused(f"At most {MOST_PRIZES} places can be paid.")
    amounts = [money(text.strip(), f"prize {place}") for place, text in enumerate(texts, 1)]
    ask_if_overpaid(state, action, sum(amounts, ZERO))
    return {"amounts": list(map(str, amounts))}


def in_currency(state: GameState, amount: Decimal) -> str:
    return fixed_point.money(amount, state.settings.currency)


def prize_mismatch(state: GameState, total: Decimal) -> str:
    """A warning if the prizes are not what was paid in. A free game's prizes come from elsewhere."""
    if not (total and paid_in(state)) or total == paid_in(state) - for_pools(state):
        return ""
    text = f"The prizes come to {in_currency(state, total)}, but {in_currency(state, paid_in(state))} was paid in"
    if part := for_pools(state):
        text += f", and {in_currency(state, part)} of that goes to {listed(state.settings.pools)}"
    return f"{text}."


def ask_if_overpaid(state: GameState, action: ActionInput, total: Decimal) -> None:
    if paid_in(state) > 0 and total > paid_in(state) - for_pools(state):
        action.warn(f"prizes-{total}", prize_mismatch(state, total), "The prizes are right")


def present(state: GameState) -> list[Entry]:
    return [entry for entry in state.playing if not entry.promised]


def left_to_win(state: GameState) -> Decimal:
    """The pool, less what those already out have won."""
    return sum(schedule(state)[: len(state.playing)], ZERO)


def may_chop(state: GameState) -> bool:
    in_play = state.started is not None and not state.stopped and len(state.playing) > 1
    return state.rules.chop and in_play and state.chop is None and left_to_win(state) > 0


def _counts(state: GameState, action: ActionInput) -> list[tuple[int, int]]:
    return [(e.player, action.whole(f"chips-{e.player}", f"{state.name(e.player)}'s chips", 1)) for e in present(state)]


def chop(state: GameState, action: ActionInput) -> Data:
    if not may_chop(state):
        raise Refused("There is no prize to chop." if state.rules.chop else "The rules allow no chop.")
    players, agreed = [entry.player for entry in state.playing], action.players("agrees")
    if against := [e.player for e in state.playing if e.player not in agreed or e.promised]:
        raise Refused(f"A chop needs everyone still in to agree. Not yet: {listed(map(state.name, against))}.")
    shares = {player: money(action.text(f"share-{player}"), f"{state.name(player)}'s share") for player in players}
    if (total := sum(shares.values(), ZERO)) != left_to_win(state):
        shared, left = (fixed_point.money(amount, "") for amount in (total, left_to_win(state)))
        raise Refused(f"The shares add up to {shared}, but {left} is left to win.")
    data: Data = {"agreed": players, "prizes": [(player, str(won)) for player, won in shares.items()]}
    data |= {"purchases": state.purchases, "posted": list(map(str, state.posted_prizes))}
    return data if action.text("play-on") else data | {"counts": _counts(state, action)}


def stop_reasons(state: GameState) -> list[str]:
    """The ways in which the game may be stopped now."""
    if state.started is None or state.over:
        return []
    return ["time-limit"] * state.time_is_up + ["chop"] * bool(state.chop) + ["closing"]


def stop(state: GameState, action: ActionInput) -> Data:
    need_play(state)
    if (reason := action.text("reason")) not in stop_reasons(state):
        raise Refused("The time limit has not been reached." if reason == "time-limit" else "Say why the game stops.")
    return {"reason": reason, "counts": _counts(state, action)}


def game_draft(state: GameState, blank: GameDraft, kept: Mapping[int, int]) -> GameDraft:
    """`blank` gives the date, venue, label, kind and final. `kept` maps a player merged away to the one kept."""
    placed, won, field = places(state), prizes(state), {entry.player for entry in state.entrants}

    def own(players: tuple[int, ...]) -> tuple[int, ...]:
        return tuple(kept.get(player, player) for player in players if player in field)

    finishes = tuple(
        FinishDraft(
            kept.get(entry.player, entry.player),
            placed.get(entry.player),
            disqualified=entry.status == Status.DISQUALIFIED,
            guest=entry.stand_in,
            bounty_worn=entry.bounty or entry.paid,
            rebuys=entry.rebuys,
            addons=entry.addons,
            prize=won.get(entry.player, ZERO),
            eliminated_by=own(entry.out_to),
            earlier_busts=tuple(Bust(own(bust.by), bust.bounty) for bust in entry.earlier_busts),
        )
        for entry in state.entrants
    )
    remaining = len(state.playing) if state.stopped == "closing" and state.playing else None
    return replace(blank, finishes=finishes, players=len(finishes), tables=state.most_tables or 1, remaining=remaining)


def award_drafts(state: GameState, game: GameDraft, kept: Mapping[int, int]) -> Iterator[AwardDraft]:
    """Hands are in the order tapped, as the earlier of two equal ones wins."""
    earners = [entry for entry in state.entrants if not entry.guest]
    made = {step.id: (step.made, step.id) for step, _ in state.log}
    claims = sorted((made[step], e.player, key, hand) for e in earners for step, key, hand in e.claims)
    given = [(e.player, key, "") for e in earners for key in counted_bonuses(state, e)]
    for (player, key, hand), count in Counter(given + [claim[1:] for claim in claims]).items():
        yield AwardDraft(game.date, game.venue, kept.get(player, player), key, game.label, count, hand)
