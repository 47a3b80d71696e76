"""Replaying steps into the state of a game.

A step is refused here only if it makes no sense after those before it, which is what stops a bad undo. Whether
the rules allow a tap is settled once, when it is made, so a change of rules can't break a game that is running.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

from league.figures import grouped
from league.refusal import Refused
from tournaments.drafts import Bust
from tournaments.night.clock import MINUTE, Clock
from tournaments.night.rules import Terms
from tournaments.night.state import Data, Entry, Live, Status, Step
from tournaments.night.words import listed, plural

UNDO = "undo"
STOPS = {"time-limit": "the time limit", "closing": "the venue closing", "chop": "a chop"}
_PLAYED = (Status.IN, Status.OUT, Status.DISQUALIFIED)


class Broken(Refused):
    """A step that no longer follows from those before it."""

    def __init__(self, step: Step, *problems: str) -> None:
        super().__init__(*problems)
        self.step = step


def fold(terms: Terms, tables: int, steps: Sequence[Step], names: Mapping[int, str], now: float) -> Live:
    """The game at `now`. `tables` is how many the venue has. Raises `Broken`."""
    live = Live(terms, names, Clock(terms.rules), tables)
    live.clock.begin_level(0)
    undone = {step.data["step"] for step in steps if step.kind == UNDO}
    for step in steps:
        if step.id not in undone:
            apply(live, step)
    live.move_on(now)
    return live


def apply(live: Live, step: Step) -> None:
    """Steps such as a confirmation are in the log too, but change nothing at the tables. Raises `Broken`."""
    if step.kind not in _APPLY:
        return
    live.move_on(step.at)
    try:
        live.log.append((step, _APPLY[step.kind](live, {**step.data, "id": step.id})))
    except Refused as refusal:
        raise Broken(step, *refusal.problems) from None
    if live.seated:
        in_use = len({entry.table for entry in live.playing})
        live.most_tables = in_use if live.started is None else max(live.most_tables, in_use)


def _names(live: Live, players: Iterable[int]) -> str:
    return listed(map(live.name, players))


def _need_start(live: Live) -> None:
    if live.started is None:
        raise Refused("The game has not started.")


def _sit(live: Live, seats: Iterable[Sequence[int]]) -> None:
    for player, table, seat in seats:
        if player in live.entries:
            live.entries[player].table, live.entries[player].seat = table, seat
    playing = live.playing if live.seated else []
    taken = [(entry.table, entry.seat) for entry in playing if entry.seat]
    if len(set(taken)) < len(taken) or not all(entry.table for entry in playing):
        raise Refused("Someone would be left without a seat.")


def _where(entry: Entry) -> str:
    return f"table {entry.table}" + (f", seat {entry.seat}" if entry.seat else "")


def _join(live: Live, entry: Entry, data: Data) -> str:
    entry.status, entry.short, entry.posted = Status.IN, data.get("short", 0), data.get("posted", 0)
    _sit(live, data.get("seats", ()))
    costs = [f"{entry.short:,} short"] * bool(entry.short) + [f"{entry.posted:,} into the pot"] * bool(entry.posted)
    return "".join(f", {part}" for part in [_where(entry)] * live.seated + costs)


def _check_in(live: Live, data: Data) -> str:
    player, status = data["player"], Status(data["status"])
    if player in live.entries:
        live.entry(player, Status.EXPECTED, Status.NEXT)
        del live.entries[player]
    entry = live.entries[player] = Entry(player, status, live.now, data.get("guest", False))
    entry.door_stack, entry.bounty = data.get("stack"), data.get("bounty", "")
    entry.bonuses, entry.stand_in = list(data.get("bonuses", ())), data.get("stand_in", False)
    if status != Status.IN:
        said = {Status.EXPECTED: "is expected", Status.WAITING: "is waiting", Status.NEXT: "is down for the next game"}
        return f"{live.name(player)} {said[status]}"
    entry.promised = data.get("promised", False)
    how = "is seated as promised" if entry.promised else "sits in" if entry.stand_in else "checked in"
    return f"{live.name(player)} {how}{_join(live, entry, data)}"


def _admit(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.WAITING)
    return f"{live.name(entry.player)} got a seat{_join(live, entry, data)}"


def _withdraw(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.EXPECTED, Status.WAITING, Status.NEXT, Status.IN)
    if entry.status == Status.IN and live.started is not None and not entry.promised:
        raise Refused(f"{live.name(entry.player)} has played in this game, so record them as out instead.")
    del live.entries[entry.player]
    return f"{live.name(entry.player)} was taken off the list"


def _tables(live: Live, data: Data) -> str:
    live.tables = data["tables"]
    for player in data["admitted"]:
        if player in live.entries:
            live.entry(player, Status.WAITING).status = Status.IN
    _sit(live, ())
    return f"Room for {plural(live.tables, 'table')}"


def _seat(live: Live, data: Data) -> str:
    live.seated = True
    _sit(live, data["seats"])
    live.tables = max(live.tables, len(live.by_table()))
    return f"Seated at {plural(len(live.by_table()), 'table')}"


def _reseat(live: Live, data: Data) -> str:
    if not live.seated:
        raise Refused("Nobody is seated yet.")
    moved = [live.entry(player, Status.IN) for player, _, _ in data["seats"]]
    _sit(live, data["seats"])
    return data.get("title", "") + "; ".join(f"{live.name(entry.player)} to {_where(entry)}" for entry in moved)


def _merge_at(live: Live, data: Data) -> str:
    live.merge_at = data["players"]
    return f"Tables merge at {live.merge_at}"


def _draw(live: Live, data: Data) -> str:
    wearers = [live.entries[player] for player in data.get("wearers", ()) if player in live.entries]
    for entry in wearers:
        entry.bounty, entry.drawn = data["bounty"], True
    return f"Bounty drawn on {_names(live, (entry.player for entry in wearers))}" if wearers else ""


def _start(live: Live, data: Data) -> str:
    if live.started is not None:
        raise Refused("The game has already started.")
    if len(live.playing) < 2:
        raise Refused("A game needs two players.")
    _seat(live, data)
    live.started, live.clock.running = live.now, True
    return ". ".join(filter(None, ("Game started", _draw(live, data))))


def _wear(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN, Status.WAITING)
    entry.bounty, entry.drawn = data["bounty"], data.get("drawn", False)
    return f"{live.name(entry.player)} wears {f'the {_bounty(live, entry.bounty)}' if entry.bounty else 'no'} bounty"


def _bounty(live: Live, key: str) -> str:
    return live.terms.bounties.get(key, key).lower()


def _award(live: Live, key: str) -> str:
    return live.terms.awards[key].name if key in live.terms.awards else key


def _bonus(live: Live, data: Data) -> str:
    live.entry(data["player"], Status.IN, Status.WAITING).bonuses.append(data["award"])
    return f"{_award(live, data['award'])} for {live.name(data['player'])}"


def _take_back(live: Live, data: Data) -> str:
    bonuses = live.entry(data["player"]).bonuses
    if data["award"] not in bonuses:
        raise Refused(f"{live.name(data['player'])} has no {_award(live, data['award']).lower()} to take back.")
    bonuses.remove(data["award"])
    return f"{_award(live, data['award'])} taken back from {live.name(data['player'])}"


def _claim(live: Live, data: Data) -> str:
    live.entry(data["player"], *_PLAYED).claims.append((data["id"], data["award"], data["hand"]))
    return " ".join(filter(None, (_award(live, data["award"]), data["hand"], "for", live.name(data["player"]))))


def _pause(live: Live, data: Data) -> str:
    _need_start(live)
    live.clock.running = data["running"]
    return "Clock resumed" if live.clock.running else "Clock paused"


def _level(live: Live, data: Data) -> str:
    _need_start(live)
    live.clock.begin_level(data["index"], live.at_final_table)
    return f"Clock set to {live.clock.level}"


def _decision(live: Live, data: Data) -> str:
    live.decision_until = live.now + data["seconds"] if data["seconds"] else 0
    return f"Decision timer {'started' if data['seconds'] else 'stopped'}"


def _colour_up(live: Live, data: Data) -> str:
    live.coloured_up = data["chip"]
    return f"The {data['chip']:,}s were taken out of play"


def _put_out(live: Live, places: Sequence[Sequence[int]]) -> None:
    """`places` is from worst to best. Someone who never came was never in the field."""
    _need_start(live)
    for sharers in places:
        for player in sharers:
            entry = live.entry(player, Status.IN)
            entry.status, entry.away_since, entry.time_out_until = Status.OUT, None, 0
            if entry.promised:
                del live.entries[player]
        if came := [player for player in sharers if player in live.entries]:
            live.out.append(came)
    if not live.playing:
        raise Refused("Someone must be left in the game.")


def _bust(live: Live, data: Data) -> str:
    for player, winners in data["by"]:
        entry = live.entry(player, Status.IN)
        entry.out_to = tuple(live.entry(winner, Status.IN).player for winner in winners)
        entry.paid = data.get("paid", "") if winners else ""
    _put_out(live, data["places"])
    who = ", ahead of ".join(
        _names(live, sharers) + " (tied)" * (len(sharers) > 1) for sharers in reversed(data["places"])
    )
    by = _names(live, dict.fromkeys(winner for _, winners in data["by"] for winner in winners))
    return f"{who} out" + f" to {by}" * bool(by) + ", with a bounty" * bool(by and data.get("paid"))


def _remove(live: Live, data: Data) -> str:
    live.entry(data["player"], Status.IN).removed = True
    _put_out(live, [[data["player"]]])
    return f"{live.name(data['player'])}'s stack was removed"


def _leave_out(live: Live, player: int) -> None:
    live.out = [rest for sharers in live.out if (rest := [other for other in sharers if other != player])]


def _disqualify(live: Live, data: Data) -> str:
    _need_start(live)
    entry = live.entry(data["player"], Status.IN, Status.OUT)
    entry.removed, entry.status = entry.removed or entry.status == Status.IN, Status.DISQUALIFIED
    _leave_out(live, entry.player)
    if not live.playing and not live.out:
        raise Refused("Someone must be left in the game.")
    return f"{live.name(entry.player)} was disqualified"


def _rebuy(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.OUT if data["was_out"] else Status.IN)
    entry.rebuys += 1
    said = f"{live.rules.rebuy_name.capitalize()} for {live.name(entry.player)}"
    if not data["was_out"]:
        return said
    if entry.out_to:
        entry.earlier_busts.append(Bust(entry.out_to, entry.bounty or entry.paid))
        entry.bounty = ""
    entry.status, entry.out_to, entry.paid = Status.IN, (), ""
    _leave_out(live, entry.player)
    _sit(live, data["seats"])
    return f"{said}, {_where(entry)}"


def _addon(live: Live, data: Data) -> str:
    live.entry(data["player"], Status.IN).addons += 1
    return f"Add-on for {live.name(data['player'])}"


def _away(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN)
    said = "is away" if data["away"] else "has arrived" if entry.promised else "is back"
    entry.away_since, entry.orbits, entry.promised = live.now if data["away"] else None, 0, False
    return f"{live.name(entry.player)} {said}"


def _orbit(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN)
    entry.orbits += 1
    return f"{live.name(entry.player)} has missed {plural(entry.orbits, 'orbit')}"


def _warn(live: Live, data: Data) -> str:
    live.entry(data["player"], Status.IN).warned = True
    return f"{live.name(data['player'])} was warned"


def _time_out(live: Live, data: Data) -> str:
    entry = live.entry(data["player"], Status.IN)
    entry.time_outs += 1
    if data["leaves"]:
        _remove(live, data)
        return f"{live.name(entry.player)} leaves the game after {plural(entry.time_outs, 'time-out')}"
    entry.time_out_until = max(live.now, entry.time_out_until) + data["minutes"] * MINUTE
    return f"{live.name(entry.player)} has a {data['minutes']}-minute time-out"


def _prizes(live: Live, data: Data) -> str:
    live.posted_prizes = tuple(map(Decimal, data["amounts"]))
    return f"Prizes posted: {listed(map(grouped, live.posted_prizes)) or 'the usual ones'}"


def _need_same_players(live: Live, players: Iterable[int]) -> None:
    _need_start(live)
    if set(players) != {entry.player for entry in live.playing if not entry.promised}:
        raise Refused("Other players would be left in the game.")


def _chop(live: Live, data: Data) -> str:
    _need_same_players(live, data["agreed"])
    if data["purchases"] != live.purchases or data["posted"] != list(map(str, live.posted_prizes)):
        raise Refused("The prize pool would change.")
    live.chop = {player: Decimal(amount) for player, amount in data["prizes"]}
    if "counts" in data:
        _stop(live, {**data, "reason": "chop"})
    return f"Chop agreed: {listed(f'{live.name(player)} {grouped(live.chop[player])}' for player in data['agreed'])}"


def _stop(live: Live, data: Data) -> str:
    live.counts = dict(data["counts"])
    _need_same_players(live, live.counts)
    live.entries = {player: entry for player, entry in live.entries.items() if not entry.promised}
    live.stopped = data["reason"]
    return f"Stopped by {STOPS[live.stopped]}, with {len(live.counts)} left"


_APPLY: dict[str, Callable[[Live, Data], str]] = {
    "check-in": _check_in,
    "admit": _admit,
    "withdraw": _withdraw,
    "tables": _tables,
    "seat": _seat,
    "move": _reseat,
    "break": _reseat,
    "merge": _reseat,
    "merge-at": _merge_at,
    "draw": _draw,
    "start": _start,
    "wear": _wear,
    "bonus": _bonus,
    "take-back": _take_back,
    "claim": _claim,
    "pause": _pause,
    "level": _level,
    "decision": _decision,
    "colour-up": _colour_up,
    "bust": _bust,
    "remove": _remove,
    "disqualify": _disqualify,
    "rebuy": _rebuy,
    "addon": _addon,
    "away": _away,
    "orbit": _orbit,
    "warn": _warn,
    "time-out": _time_out,
    "prizes": _prizes,
    "chop": _chop,
    "stop": _stop,
}
