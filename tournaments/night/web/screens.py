"""What each of a game's screens needs, beyond the state that they all show."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from django.http import Http404, QueryDict

from league.core.errors import Refused
from league.core.fixed_point import plain
from league.core.names import NAME_LENGTH, tidy
from league.roster.finding import player_names, players_named
from tournaments.models import Game
from tournaments.night import arrivals, recording
from tournaments.night.actions import door, ending, play, seats, stacks
from tournaments.night.state.effects.stopping import STOPS
from tournaments.night.state.game_state import Status
from tournaments.night.web.view_models import GameViewModel
from tournaments.results.awards import RANKS
from tournaments.results.scoring import Earned, earned_in_game

Context = dict[str, Any]
_LONGEST_SEARCH = 3 * NAME_LENGTH
_SPARE_PRIZES = 3


def game(shown: GameViewModel, query: QueryDict) -> Context:
    """The screen for the stage that the game is at."""
    if shown.run.game.status == Game.Status.VOID:
        called_off = shown.run.last("call-off")
        awarded = called_off.data["awarded"] if called_off else ()
        names = player_names(awarded).values()
        return {"template": "void", "awarded": sorted(names), "may_reopen": recording.may_reopen(shown.run)}
    if shown.live.over or not shown.run.is_running:
        return _result(shown)
    return {"template": "play"} if shown.live.started is not None else check_in(shown, query)


def check_in(shown: GameViewModel, query: QueryDict) -> Context:
    run, live, text = shown.run, shown.live, tidy(query.get("q", ""))[:_LONGEST_SEARCH]
    needed = seats.tables_needed(live)
    return {
        "template": "check_in",
        "q": text,
        "candidates": arrivals.candidates(run, text),
        "is_card": arrivals.is_card(text),
        "may_be_new": arrivals.may_be_new(run, text),
        "has_namesake": bool(players_named(run.league, text)),
        "stand_in_due": not door.stand_in_problem(live),
        "short_by": max(2, run.terms.min_players) - len(ending.present(live)),
        "seat_first": not live.seated and (needed > 1 or live.rules.seating == "random"),
    }


class Bonus(NamedTuple):
    key: str
    name: str
    chips: int
    held: int
    problem: str


def player(shown: GameViewModel, query: QueryDict) -> Context:
    person = next((person for person in shown.people.values() if str(person.id) == query.get("id")), None)
    if person is None:
        raise Http404
    live, entry, tap, awards = shown.live, person.entry, shown.run.tap({}), shown.run.terms.awards
    chips, odd = live.terms.in_chips(person.stack)
    claimed = [key for _, key, _ in entry.claims]
    return {
        "person": person,
        "entry": entry,
        "has_stack": entry.status in (Status.IN, Status.WAITING),
        "may_claim": live.started is not None and entry.status in (Status.IN, Status.OUT),
        "may_withdraw": live.started is None or entry.promised or entry not in live.entrants,
        "lines": stacks.stack_lines(live, entry),
        "chips": [(value, count, live.terms.denominations.index(value)) for value, count in chips.items() if count],
        "odd": odd if live.terms.denominations else 0,
        "bonuses": [
            Bonus(key, award.name, award.chips, entry.bonuses.count(key), stacks.bonus_problem(live, entry, key, tap))
            for key, award in awards.items()
            if award.chips
        ],
        "claims": [(key, award, claimed.count(key)) for key, award in awards.items() if not award.chips],
        "passes": [
            (up, shown.people[past])
            for up in (True, False)
            if entry.status == Status.OUT and (past := play.neighbour(live, entry.player, up))
        ],
    }


def seating(shown: GameViewModel, query: QueryDict) -> Context:
    live, advice = shown.live, seats.advice(shown.live)
    tables, needed = dict(shown.tables), seats.tables_needed(live)
    context: Context = {"needed": needed, "table_counts": range(needed, min(needed + 3, len(live.playing) // 2 + 1))}
    if advice and advice.kind == "move":
        context |= {"move": advice, "movers": tables[advice.table], "had": len(tables[advice.short])}
    return context | {"may_break": len(live.playing) <= (len(tables) - 1) * live.rules.table_size}


def hand(shown: GameViewModel, query: QueryDict) -> Context:
    """Several out on one hand, or a knockout that is shared."""
    chosen = query.getlist("player")
    losers = [person for person in shown.playing if str(person.id) in chosen]
    return {
        "losers": losers,
        "survivors": [person for person in shown.playing if str(person.id) not in chosen],
        "deciders": play.deciders(shown.live) if len(losers) > 1 else (),
        "ranks": list(reversed(RANKS)),
    }


def end(shown: GameViewModel, query: QueryDict) -> Context:
    live = shown.live
    amounts = ending.schedule(live)
    return {
        "reasons": [(reason, STOPS[reason]) for reason in ending.stop_reasons(live)],
        "counted": [person for person in shown.playing if not person.entry.promised],
        "may_chop": ending.may_chop(live),
        "left_to_win": ending.left_to_win(live),
        "paid_in": ending.paid_in(live),
        "prize_total": sum(amounts),
        "prize_boxes": [*map(plain, amounts), *[""] * _SPARE_PRIZES],
        "too_few": door.too_few(live),
        "awarded": [live.name(award.player) for award in recording.no_game_awards(shown.run)],
    }


class Finisher(NamedTuple):
    player: int
    name: str
    place: int | None
    disqualified: bool
    prize: Decimal
    earned: Earned | None


def _result(shown: GameViewModel) -> Context:
    """Before confirming, what the taps come to. After it, what is stored, with any later correction."""
    run = shown.run
    context: Context = {"template": "result"}
    if run.is_running:
        rows = [(f.player, f.place, f.disqualified, f.prize) for f in recording.result(run).game.finishes]
        try:
            earned = recording.preview(run)
        except Refused as refusal:
            earned, context["obstacles"] = {}, refusal.problems
    else:
        rows = list(run.game.finishes.order_by("pk").values_list("player", "place", "disqualified", "prize"))
        earned = earned_in_game(run.league, run.game.pk)
        context |= {"next_game": recording.next_game(run), "may_reopen": recording.may_reopen(run)}
    names = player_names(row[0] for row in rows)
    finishers = [Finisher(pk, names.get(pk, "Someone"), at, out, won, earned.get(pk)) for pk, at, out, won in rows]
    finishers.sort(key=lambda finisher: (finisher.place is None, finisher.place, finisher.name.casefold()))
    return context | {"finishers": finishers, "stopped_by": STOPS.get(shown.live.stopped)}


def log(shown: GameViewModel, query: QueryDict) -> Context:
    hosts = dict(shown.run.game.steps.values_list("number", "user__username"))
    live = shown.live
    return {"steps": [(step.id, text, hosts[step.id], live.minutes_since(step.at)) for step, text in live.log[::-1]]}


def _plain(shown: GameViewModel, query: QueryDict) -> Context:
    return {}


SCREENS: dict[str, Callable[[GameViewModel, QueryDict], Context]] = {
    "game": game,
    "check-in": check_in,
    "players": _plain,
    "player": player,
    "clock": _plain,
    "seats": seating,
    "hand": hand,
    "end": end,
    "log": log,
    "tv": _plain,
}
