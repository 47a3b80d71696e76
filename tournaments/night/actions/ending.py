"""Places and prizes, the ways a game can stop, and its result as the write path takes it."""

import itertools
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from league.core.errors import Refused
from league.core.fixed_point import grouped
from league.core.phrases import listed
from tournaments.night.actions.action_input import ActionInput, money
from tournaments.night.actions.play import need_play
from tournaments.night.actions.stacks import counted_bonuses
from tournaments.night.state.game_state import Data, Entry, GameState, Status
from tournaments.results.drafts import ZERO, AwardDraft, Bust, FinishDraft, GameDraft

CENT = Decimal("0.01")
MOST_PRIZES = 100


def places(live: GameState) -> dict[int, int]:
    """Those still in share first place, unless chip counts part them. The disqualified have no place."""

    def chips(player: int) -> int:
        return -live.counts.get(player, 0)

    standing = sorted((entry.player for entry in live.playing), key=chips)
    groups = [*(list(same) for _, same in itertools.groupby(standing, chips)), *reversed(live.out)]
    found: dict[int, int] = {}
    for sharers in groups:
        found |= dict.fromkeys(sharers, len(found) + 1)
    return found


def paid_in(live: GameState) -> Decimal:
    terms = live.terms
    came = (entry for entry in live.entrants if not entry.promised)
    return sum((terms.buy_in + entry.rebuys * terms.rebuy + entry.addons * terms.addon for entry in came), ZERO)


def schedule(live: GameState) -> list[Decimal]:
    """The prize of each paid place. What rounding or an empty place leaves of a pool goes to first."""
    if live.posted_prizes:
        return list(live.posted_prizes)
    came = [entry for entry in live.entrants if not entry.promised]
    band = next((band for band in reversed(live.rules.prizes) if band.from_players <= len(came)), None)
    pool, step = paid_in(live), live.rules.prize_rounding
    if band is None or not (band.percent and pool):
        return list(band.amounts) if band else []
    placed = sum(entry.status != Status.DISQUALIFIED for entry in came)
    lower = [pool * percent / 100 // step * step for percent in band.percent[1:placed]]
    return [pool - sum(lower), *lower]


def prizes(live: GameState) -> dict[int, Decimal]:
    """Tied players split the prizes of the places that they cover, and an odd cent goes to the first of them."""
    amounts = schedule(live)
    # A chop shares out the top prizes, and the rest still go by place.
    won = dict(live.chop or {})
    others = [placed for placed in places(live).items() if placed[0] not in won]
    for _, same in itertools.groupby(others, lambda placed: placed[1]):
        sharers = [player for player, _ in same]
        total = sum(amounts[len(won) : len(won) + len(sharers)], ZERO)
        each = total / len(sharers) // CENT * CENT
        won |= dict.fromkeys(sharers, each) | {sharers[0]: total - each * (len(sharers) - 1)}
    return won


def post_prizes(live: GameState, tap: ActionInput) -> Data:
    if live.chop:
        raise Refused("The prizes were chopped. Undo the chop first.")
    texts = list(tap.values.get("prize", ()))
    while texts and not texts[-1].strip():
        texts.pop()
    if len(texts) > MOST_PRIZES:
        raise Refused(f"At most {MOST_PRIZES} places can be paid.")
    return {"amounts": [str(money(text.strip(), f"prize {place}")) for place, text in enumerate(texts, 1)]}


def present(live: GameState) -> list[Entry]:
    return [entry for entry in live.playing if not entry.promised]


def left_to_win(live: GameState) -> Decimal:
    """The pool, less what those already out have won."""
    return sum(schedule(live)[: len(live.playing)], ZERO)


def may_chop(live: GameState) -> bool:
    in_play = live.started is not None and not live.stopped and len(live.playing) > 1
    return live.rules.chop and in_play and live.chop is None and left_to_win(live) > 0


def _counts(live: GameState, tap: ActionInput) -> list[tuple[int, int]]:
    return [(e.player, tap.whole(f"chips-{e.player}", f"{live.name(e.player)}'s chips", 1)) for e in present(live)]


def chop(live: GameState, tap: ActionInput) -> Data:
    if not may_chop(live):
        raise Refused("There is no prize to chop." if live.rules.chop else "The rules allow no chop.")
    players, agreed = [entry.player for entry in live.playing], tap.players("agrees")
    if against := [e.player for e in live.playing if e.player not in agreed or e.promised]:
        raise Refused(f"A chop needs everyone still in to agree. Not yet: {listed(map(live.name, against))}.")
    shares = {player: money(tap.text(f"share-{player}"), f"{live.name(player)}'s share") for player in players}
    if (total := sum(shares.values(), ZERO)) != left_to_win(live):
        raise Refused(f"The shares add up to {grouped(total)}, but {grouped(left_to_win(live))} is left to win.")
    data: Data = {"agreed": players, "prizes": [(player, str(won)) for player, won in shares.items()]}
    data |= {"purchases": live.purchases, "posted": list(map(str, live.posted_prizes))}
    return data if tap.text("play-on") else data | {"counts": _counts(live, tap)}


def stop_reasons(live: GameState) -> list[str]:
    """The ways in which the game may be stopped now."""
    if live.started is None or live.over:
        return []
    return ["time-limit"] * live.time_is_up + ["chop"] * bool(live.chop) + ["closing"]


def stop(live: GameState, tap: ActionInput) -> Data:
    need_play(live)
    if (reason := tap.text("reason")) not in stop_reasons(live):
        raise Refused("The time limit has not been reached." if reason == "time-limit" else "Say why the game stops.")
    return {"reason": reason, "counts": _counts(live, tap)}


def game_draft(live: GameState, blank: GameDraft, kept: Mapping[int, int]) -> GameDraft:
    """`blank` gives the date, venue, label, kind and final. `kept` maps a player merged away to the one kept."""
    placed, won, field = places(live), prizes(live), {entry.player for entry in live.entrants}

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
        for entry in live.entrants
    )
    remaining = len(live.playing) if live.stopped == "closing" and live.playing else None
    return replace(blank, finishes=finishes, players=len(finishes), tables=live.most_tables or 1, remaining=remaining)


def award_drafts(live: GameState, game: GameDraft, kept: Mapping[int, int]) -> Iterator[AwardDraft]:
    """Hands are in the order recorded, as the earlier of two equal ones wins."""
    earners = [entry for entry in live.entrants if not entry.guest]
    claims = sorted((step, e.player, key, hand) for e in earners for step, key, hand in e.claims)
    given = [(e.player, key, "") for e in earners for key in counted_bonuses(live, e)] + [claim[1:] for claim in claims]
    for (player, key, hand), count in Counter(given).items():
        yield AwardDraft(game.date, game.venue, kept.get(player, player), key, game.label, count, hand)
