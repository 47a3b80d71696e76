"""What each of a game's screens needs, beyond the state that they all show."""

from collections.abc import Callable
from decimal import Decimal
from typing import Any, NamedTuple

from django.http import Http404, QueryDict

from league.core.errors import Refused
from league.core.fixed_point import money
from league.core.names import NAME_LENGTH, tidy
from league.models import Player
from league.roster.finding import player_names, players_named
from tournaments.models import Game
from tournaments.night import checking_in, recording
from tournaments.night.actions import bust_outs, door, ending, seats, stacks
from tournaments.night.hosted_game import told_apart
from tournaments.night.state.effects.stopping import STOPS
from tournaments.night.state.game_state import Status
from tournaments.night.web.tv import tv_link
from tournaments.night.web.view_models import GameViewModel
from tournaments.results.awards import RANKS
from tournaments.results.scoring import Earned, earned_in_game

Context = dict[str, Any]
_LONGEST_SEARCH = 3 * NAME_LENGTH
_SPARE_PRIZES = 3


def game(view_model: GameViewModel, query: QueryDict) -> Context:
    """The screen for the stage that the game is at."""
    if view_model.hosted.game.status == Game.Status.VOID:
        called_off = view_model.hosted.last("call-off")
        awarded = called_off.data["awarded"] if called_off else ()
        names = player_names(awarded).values()
        return {"template": "void", "awarded": sorted(names), "may_reopen": recording.may_reopen(view_model.hosted)}
    if view_model.state.over or not view_model.hosted.is_running:
        return _result(view_model)
    return {"template": "play"} if view_model.state.started is not None else check_in(view_model, query)


def check_in(view_model: GameViewModel, query: QueryDict) -> Context:
    hosted, state, text = view_model.hosted, view_model.state, tidy(query.get("q", ""))[:_LONGEST_SEARCH]
    needed = seats.tables_needed(state)
    return {
        "template": "check_in",
        "q": text,
        "candidates": checking_in.candidates(hosted, text),
        "is_card": checking_in.is_card(text),
        "may_be_new": checking_in.may_be_new(hosted, text),
        "has_namesake": bool(players_named(hosted.league, text)),
        "stand_in_due": not door.stand_in_problem(state),
        "short_by": max(2, hosted.settings.min_players) - len(ending.present(state)),
        "seat_first": not state.seated and (needed > 1 or state.rules.seating == "random"),
    }


class Bonus(NamedTuple):
    key: str
    name: str
    chips: int
    held: int
    problem: str


def player(view_model: GameViewModel, query: QueryDict) -> Context:
    person = next((person for person in view_model.people.values() if str(person.id) == query.get("id")), None)
    if person is None:
        raise Http404
    state, entry, action = view_model.state, person.entry, view_model.hosted.action_input({})
    awards, held = state.settings.awards, entry.bonuses.count
    reason, amount = stacks.to_hand_over(state, entry)
    chips, odd = stacks.fewest_chips(state, amount) if reason else state.settings.in_chips(amount)
    lines, uses_cards = stacks.chips_given(state, entry), any(award.cards for award in awards.values())
    cards = view_model.hosted.cards_held([person.id])[person.id] if uses_cards else 0
    claimed = [key for _, key, _ in entry.claims]
    return {
        "person": person,
        "entry": entry,
        "has_stack": entry.status in (Status.IN, Status.WAITING),
        "may_claim": state.started is not None and entry.status in (Status.IN, Status.OUT),
        "may_withdraw": state.started is None or entry.promised or entry not in state.entrants,
        "hand_over": {"reason": reason, "chips": amount},
        "lines": lines,
        "chips_given": max(0, sum(chips for _, chips in lines)),
        "cards_left": max(0, stacks.cards_left(state, entry, cards)),
        "card_awards": [key for key, award in awards.items() if award.cards],
        "chips": [(value, count, state.settings.denominations.index(value)) for value, count in chips.items() if count],
        "odd": odd if state.settings.denominations else 0,
        "bonuses": [
            Bonus(key, award.name, award.chips, held(key), stacks.bonus_problem(state, entry, key, action))
            for key, award in awards.items()
            if award.chips or held(key)
        ],
        "claims": [(key, award, claimed.count(key)) for key, award in awards.items() if not award.chips],
        **(_corrections(view_model, entry.player) if entry.status == Status.OUT else {}),
    }


class _Move(NamedTuple):
    """One way to correct a place."""

    label: str
    values: dict[str, object]


def _corrections(view_model: GameViewModel, player: int) -> Context:
    state, moves = view_model.state, []
    own = state.out[state.turn_out(player)]
    for up, word in ((True, "Ahead of"), (False, "Behind")):
        if past := bust_outs.neighbour(state, player, up):
            others = state.named(other for other in state.out[state.turn_out(past)] if other != player)
            values: dict[str, object] = {"player": player, "past": past, "up": "1" * up}
            if past in own:
                moves.append(_Move(f"Split the tie: {word.lower()} {others}", values))
            else:
                moves += [_Move(f"{word} {others}", values), _Move(f"Tie with {others}", values | {"tie": 1})]
    winners = bust_outs.possible_winners(state, player) + list(state.entries[player].out_to)
    return {
        "moves": moves,
        "tied_with": state.named(other for other in own if other != player),
        "possible_winners": [person for person in view_model.finishers if person.id in winners],
    }


def seating(view_model: GameViewModel, query: QueryDict) -> Context:
    state, advice = view_model.state, seats.advice(view_model.state)
    tables, needed = dict(view_model.tables), seats.tables_needed(state)
    context: Context = {"needed": needed, "table_counts": range(needed, min(needed + 3, len(state.playing) // 2 + 1))}
    if advice and advice.kind == "move":
        context |= {"move": advice, "movers": tables[advice.table], "had": len(tables[advice.short])}
    return context | {"may_break": len(state.playing) <= (len(tables) - 1) * state.rules.table_size}


def hand(view_model: GameViewModel, query: QueryDict) -> Context:
    """Several out on one hand, or a knockout that is shared."""
    chosen = query.getlist("player")
    losers = [person for person in view_model.playing if str(person.id) in chosen]
    return {
        "losers": losers,
        "survivors": [person for person in view_model.playing if str(person.id) not in chosen],
        "deciders": bust_outs.deciders(view_model.state) if len(losers) > 1 else (),
        "ranks": list(reversed(RANKS)),
    }


def end(view_model: GameViewModel, query: QueryDict) -> Context:
    state = view_model.state
    amounts = ending.schedule(state)
    return {
        "reasons": [(reason, STOPS[reason]) for reason in ending.stop_reasons(state)],
        "counted": [person for person in view_model.playing if not person.entry.promised],
        "may_chop": ending.may_chop(state),
        "left_to_win": ending.left_to_win(state),
        "paid_in": ending.paid_in(state),
        "for_pools": ending.for_pools(state),
        "for_prizes": ending.paid_in(state) - ending.for_pools(state),
        "prize_total": sum(amounts),
        "prize_boxes": [*(money(amount, "").replace(",", "") for amount in amounts), *[""] * _SPARE_PRIZES],
        "too_few": door.too_few(state),
        "awarded": [state.name(award.player) for award in recording.no_game_awards(view_model.hosted)],
    }


class Finisher(NamedTuple):
    player: int
    name: str
    place: int | None
    disqualified: bool
    prize: Decimal
    earned: Earned | None
    # As counted when the game was stopped.
    chips: int | None = None


def _result(view_model: GameViewModel) -> Context:
    """Before confirming, what the taps come to. After it, what is stored, with any later correction."""
    hosted = view_model.hosted
    context: Context = {"template": "result"}
    if hosted.is_running:
        rows = [(f.player, f.place, f.disqualified, f.prize) for f in recording.result(hosted).game.finishes]
        try:
            earned = recording.preview(hosted)
        except Refused as refusal:
            earned, context["obstacles"] = {}, refusal.problems
    else:
        rows = list(hosted.game.finishes.order_by("pk").values_list("player", "place", "disqualified", "prize"))
        earned = earned_in_game(hosted.league, hosted.game.pk)
        context |= {"next_game": recording.next_game(hosted), "may_reopen": recording.may_reopen(hosted)}
    players = Player.objects.filter(pk__in=[row[0] for row in rows])
    names = told_apart({one.pk: one.name for one in players}, {one.pk: one.number for one in players})
    counts = {hosted.kept.get(pk, pk): chips for pk, chips in hosted.state.counts.items()}
    if hosted.is_running:
        context["prize_warning"] = ending.prize_mismatch(hosted.state, sum((row[3] for row in rows), Decimal(0)))
    finishers = [
        Finisher(pk, names.get(pk, "Someone"), at, out, won, earned.get(pk), counts.get(pk))
        for pk, at, out, won in rows
    ]
    finishers.sort(key=lambda finisher: (finisher.place is None, finisher.place, finisher.name.casefold()))
    return context | {"finishers": finishers, "stopped_by": STOPS.get(view_model.state.stopped)}


def log(view_model: GameViewModel, query: QueryDict) -> Context:
    hosts = dict(view_model.hosted.game.steps.values_list("number", "user__username"))
    state = view_model.state
    return {"steps": [(step.id, text, hosts[step.id], state.minutes_since(step.at)) for step, text in state.log[::-1]]}


def _clock(view_model: GameViewModel, query: QueryDict) -> Context:
    return {"tv_link": tv_link(view_model.hosted.event.venue)}


def _plain(view_model: GameViewModel, query: QueryDict) -> Context:
    return {}


SCREENS: dict[str, Callable[[GameViewModel, QueryDict], Context]] = {
    "game": game,
    "check-in": check_in,
    "players": _plain,
    "player": player,
    "clock": _clock,
    "seats": seating,
    "hand": hand,
    "end": end,
    "log": log,
    "tv": _plain,
}
