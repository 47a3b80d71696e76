"""Opening a game, recording its taps, and confirming its result. Each runs under the league's lock."""

import contextlib
import datetime
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from uuid import UUID, uuid4

from django.db.models import QuerySet
from django.utils import timezone

from league.access.scope import Scope, scope_in
from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.models import League, Player, User
from league.rules.engine.facts import ZERO
from league.rules.versions import rulebook
from tournaments.corrections.approvals import ask_for_change, take_back_awards
from tournaments.corrections.changes import Change
from tournaments.models import Event, Game
from tournaments.night import undoing
from tournaments.night.actions import door, ending
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.action_registry import DECIDE
from tournaments.night.actions.delays import ask_if_overtaken
from tournaments.night.checking_in import arrival, chosen_player
from tournaments.night.hosted_game import HostedGame
from tournaments.night.state.replay import UNDO
from tournaments.night.wearers import fix_wearers
from tournaments.results.awards import awards_of, save_awards
from tournaments.results.checks.locks import limits_of
from tournaments.results.drafts import AwardDraft, GameDraft
from tournaments.results.games import GameSave, call_off, call_on, open_game, set_status
from tournaments.results.scoring import Earned, preview_with_awards
from tournaments.results.submitting import EVERYTHING, System, submit, submit_all

MOST_STEPS = 20_000


@dataclass(frozen=True)
class Result:
    game: GameDraft
    awards: list[AwardDraft]


def open_hosted_game(league: League, user: User | None, blank: GameDraft, token: UUID, another: bool = False) -> Game:
    """Two hosts who open the same game get the same one, unless they ask for `another` beside it."""
    with writing(league, user) as write:
        blank = replace(blank, kind=rulebook(league).kind_of_final(blank.date, blank.final) or blank.kind)
        games = Game.objects.filter(league=league, event__venue=blank.venue, event__date=blank.date).order_by("pk")
        alike = games.filter(status=Game.Status.RUNNING, kind=blank.kind, final=blank.final)
        repeated = games.filter(steps__token=token).first()
        return repeated or (None if another else alike.first()) or _open(write, blank, token).game


def _open(
    write: Write, blank: GameDraft, token: UUID | None = None, now: datetime.datetime | None = None
) -> HostedGame:
    hosted = HostedGame(open_game(write, blank), now or timezone.now())
    hosted.add("open", {}, write.user, token)
    for seat in hosted.door_list.seats if hosted.door_list else ():
        if seat.checked_in and not seat.suspended:
            _check_in(write, hosted, Player.objects.get(pk=seat.player), hosted.action_input({}))
    return hosted


def record(
    game: Game,
    user: User | None,
    kind: str,
    values: Mapping[str, Sequence[str]],
    token: UUID | None = None,
    now: datetime.datetime | None = None,
) -> HostedGame:
    """Check one tap against the game as it now stands, and store it. A token already stored changes nothing.

    Raises `Refused`, or `Question` where only a host can say. `actions.delays` lists the values that date a tap.
    """
    with writing(game.league, user) as write:
        fresh = Game.objects.select_related("event__venue").get(pk=game.pk)
        fresh.league = write.league
        hosted, token = HostedGame(fresh, now or timezone.now()), token or uuid4()
        action = hosted.receive(values)
        if action.text("drop"):
            undoing.drop(write, hosted, token)
        elif game.steps.filter(token=token).exists():
            pass
        elif hosted.is_running or kind in ("next", "reopen"):
            _take(write, hosted, kind, action, token)
        else:
            _take_after_confirming(write, hosted, kind, action, token)
        return hosted


def _take(write: Write, hosted: HostedGame, kind: str, action: ActionInput, token: UUID) -> None:
    """A question undoes the write, so it can come last: nobody is asked about an action that would be refused."""
    if kind in _WITH_RECORDS:
        _WITH_RECORDS[kind](write, hosted, action, token)
    elif kind not in DECIDE:
        raise Refused("That tap was not understood. Reload the page.")
    elif len(hosted.steps) >= MOST_STEPS:
        raise Refused(f"A game can't have more than {MOST_STEPS:,} steps.")
    else:
        was_waiting = hosted.state.started is None
        hosted.add(kind, DECIDE[kind](hosted.state, action), write.user, token)
        if was_waiting and hosted.state.started is not None:
            fix_wearers(write, hosted)
    if kind != UNDO:
        ask_if_overtaken(kind, action, hosted.steps[-1].players)


def _take_after_confirming(write: Write, hosted: HostedGame, kind: str, action: ActionInput, token: UUID) -> None:
    """The other host can confirm a result while this phone still holds a part of it."""
    confirmed = hosted.game.is_confirmed
    if not (confirmed and action.text("made") and (kind in DECIDE or kind == "check-in") and may_reopen(hosted)):
        raise Refused(f"This game is {'already confirmed' if confirmed else 'void'}.")
    _reopen(write, hosted, action, uuid4())
    _take(write, hosted, kind, action, token)
    action.ask("reopen", "The result was confirmed without this.", "Reopen the game and record it")
    hosted.warnings = ["The game was reopened. Check the result and confirm it again."]


def _check_in(
    write: Write,
    hosted: HostedGame,
    player: Player,
    action: ActionInput,
    token: UUID | None = None,
    bounty: str | None = None,
) -> None:
    data = door.check_in(hosted.state, action, arrival(hosted, player, bounty))
    hosted.add("check-in", data | {"walk_in": player.pk == hosted.walk_in}, write.user, token)


def _arrive(write: Write, hosted: HostedGame, action: ActionInput, token: UUID) -> None:
    player = chosen_player(write, hosted, action)
    is_here = hosted.state.entries.get(player.pk) in hosted.state.payers
    if is_here and action.text("made") and action.unseen(["check-in"], [player.pk]):
        # Both hosts checked them in. The token still has to lead to them, for the phone's later taps.
        hosted.add(undoing.ALREADY_HERE, {"player": player.pk}, write.user, token)
        hosted.warnings = [f"The other host had already checked in {player.name}."]
    else:
        _check_in(write, hosted, player, action, token)


def result(hosted: HostedGame) -> Result:
    game = ending.game_draft(hosted.state, hosted.blank, hosted.kept)
    return Result(game, list(ending.award_drafts(hosted.state, game, hosted.kept)))


def preview(hosted: HostedGame) -> dict[int, Earned]:
    """What confirming would give each player. Raises `Refused` with whatever confirming would be refused for."""
    outcome = result(hosted)
    [checked] = submit(System(hosted.league), [GameSave(outcome.game, hosted.game.pk)], EVERYTHING, dry_run=True)
    if checked.problems:
        raise Refused(*(issue.sentence for issue in checked.problems))
    listed = [finish.player for finish in checked.game.finishes]
    guests = set(Player.objects.filter(pk__in=listed, guest=True).values_list("pk", flat=True))
    finishes = tuple(f._replace(guest=f.guest or f.player in guests) for f in checked.game.finishes)
    return preview_with_awards(hosted.league, replace(checked.game, finishes=finishes), outcome.awards)


def _confirm(write: Write, hosted: HostedGame, action: ActionInput, token: UUID) -> None:
    if not hosted.state.over:
        raise Refused("The game is not over yet.")
    action.expect("seen", len(hosted.steps), "The game has changed since you looked. Check the result again.")
    ending.ask_if_overpaid(hosted.state, action, sum(ending.prizes(hosted.state).values(), ZERO))
    outcome = result(hosted)
    actor = (write.user and scope_in(write.user, write.league)) or System(write.league)
    submit_all(actor, [GameSave(outcome.game, hosted.game.pk, awards=outcome.awards)], by_hand=True)
    hosted.game.refresh_from_db()
    write.settle()
    # Warnings can name players, so they are shown once instead of being kept in the log.
    hosted.warnings = write.warnings
    hosted.add("confirm", {"version": hosted.game.version}, write.user, token)


def may_reopen(hosted: HostedGame) -> bool:
    """Not once it has been corrected elsewhere, as confirming again would overwrite the correction."""
    if hosted.game.status == Game.Status.VOID:
        return hosted.steps[-1].kind == "call-off"
    confirmed, game = hosted.last("confirm"), hosted.game
    if confirmed is None or not game.is_confirmed or confirmed.data["version"] != game.version:
        return False
    saved = {(a.player, a.award, a.hand): a.count for a in awards_of(hosted.game)}
    return saved == {(a.player, a.award, a.hand): a.count for a in result(hosted).awards}


def _reopen(write: Write, hosted: HostedGame, action: ActionInput, token: UUID) -> None:
    if hosted.is_running:
        raise Refused("The game is already open.")
    if not may_reopen(hosted):
        raise Refused("This game was changed in the admin after the night, so correct it there.")
    if hosted.game.status == Game.Status.VOID:
        called_off, event = hosted.steps[-1].data, hosted.event
        waited = (hosted.kept.get(player, player) for player in called_off["awarded"])
        save_awards(write, (AwardDraft(event.date, event.venue_id, pk, called_off["award"], count=0) for pk in waited))
        token_of_call_off = hosted.game.steps.order_by("-number").values("token")[:1]
        if asked := write.league.change_requests.filter(token__in=token_of_call_off).first():
            take_back_awards(write, asked)
        call_on(write, hosted.game)
    else:
        set_status(write, hosted.game, Game.Status.RUNNING)
    hosted.add("reopen", {}, write.user, token)


def no_game_awards(hosted: HostedGame) -> list[AwardDraft]:
    """What calling the game off now would give. A night on which a game was played gives none."""
    if hosted.event.games.confirmed().exists():
        return []
    key, event = hosted.settings.rules.no_game_award, hosted.event
    waited = (hosted.kept.get(entry.player, entry.player) for entry in door.waited_in_vain(hosted.state))
    return [AwardDraft(event.date, event.venue_id, player, key) for player in waited]


def _call_off(write: Write, hosted: HostedGame, action: ActionInput, token: UUID) -> None:
    action.expect("seen", len(hosted.steps), "The game has changed since you looked. Look again.")
    awards, too_few = no_game_awards(hosted), bool(hosted.state.playing) and door.too_few(hosted.state)
    limits = limits_of(write)
    if awards and isinstance(limits.actor, Scope) and limits.on_award(hosted.event.date, hosted.event.venue_id):
        change, awards = Change(awards=tuple(awards)), []
        if change.differences(write.league):
            ask_for_change(write, limits.actor, change, "They waited for a game that was called off.", token)
            hosted.warnings = ["The players get their award for waiting once a manager has approved it."]
    save_awards(write, awards)
    call_off(write, hosted.game)
    given = {"award": hosted.settings.rules.no_game_award, "awarded": [award.player for award in awards]}
    hosted.add("call-off", given, write.user, token)
    if too_few and not hosted.event.games.exclude(status=Game.Status.VOID).exists():
        # So that nobody is chased for its result.
        Event.objects.filter(pk=hosted.event.pk).update(cancelled=True)
        write.log("cancelled", hosted.event, reason="Too few players came.")


def next_game(hosted: HostedGame) -> Game | None:
    step = hosted.last("next")
    return step and hosted.event.games.exclude(status=Game.Status.VOID).filter(pk=step.data["game"]).first()


def _running_later(hosted: HostedGame) -> QuerySet[Game]:
    """The night's games that hosts opened after this one and are still running, oldest first."""
    return hosted.event.games.filter(status=Game.Status.RUNNING, pk__gt=hosted.game.pk, steps__number=1).order_by("pk")


def game_on_tv(hosted: HostedGame) -> Game | None:
    """The game that a TV moves on to once this one has ended, however it was opened."""
    return None if hosted.is_running else next_game(hosted) or _running_later(hosted).first()


def _next(write: Write, hosted: HostedGame, action: ActionInput, token: UUID) -> None:
    if not hosted.game.is_confirmed or hosted.game.final:
        raise Refused("Only a confirmed game that is not a final has a next game.")
    if next_game(hosted):
        return
    new = _opened_since(hosted)
    if new is None:
        new = _open(write, hosted.blank, now=hosted.now)
        if hosted.state.tables != new.state.tables:
            new.add("tables", {"tables": hosted.state.tables, "admitted": []}, write.user)
    order = door.next_game_order(hosted.state) if new.state.started is None else []
    players = Player.objects.in_bulk([hosted.kept.get(entry.player, entry.player) for entry in order])
    how = new.action_input({"as": ["expected"]} if new.settings.rules.pay_first else {})
    # One that places itself is named for one game only.
    carried = {key for key, bounty in rulebook(write.league).on(hosted.event.date).bounties.items() if not bounty.on}
    for entry in order:
        # Someone who was suspended during the game is left off, and the other host may have checked some in.
        with contextlib.suppress(Refused):
            player = players[hosted.kept.get(entry.player, entry.player)]
            kept = not entry.bounty or (entry.bounty in carried and not entry.drawn)
            _check_in(write, new, player, how, bounty=entry.bounty if kept else None)
    hosted.add("next", {"game": new.game.pk}, write.user, token)


def _opened_since(hosted: HostedGame) -> HostedGame | None:
    """The next game, if another host has opened it. One that was already being played beside this one is not."""
    ended = hosted.last("confirm") or hosted.steps[-1]
    others = (HostedGame(game, hosted.now) for game in _running_later(hosted).filter(kind=hosted.game.kind, final=""))
    return next((other for other in others if other.state.started is None or other.state.started >= ended.at), None)


_WITH_RECORDS: dict[str, Callable[[Write, HostedGame, ActionInput, UUID], None]] = {
    "check-in": _arrive,
    UNDO: undoing.undo,
    "confirm": _confirm,
    "reopen": _reopen,
    "call-off": _call_off,
    "next": _next,
}
