"""Taking back a stored step, whether by Undo or because its phone dropped the tap."""

from uuid import UUID

from django.db.models import ForeignObjectRel

from league.changes.writing import Write, snapshot
from league.core.errors import Refused
from league.models import Player
from tournaments.models import NightStep
from tournaments.night.actions.action_input import ActionInput
from tournaments.night.actions.delays import ask_if_overtaken
from tournaments.night.actions.seats import seat_again
from tournaments.night.hosted_game import HostedGame
from tournaments.night.state.game_state import Data, Status, Step
from tournaments.night.state.replay import CLOCK_STEPS, UNDO, Broken

# Stored in place of a tap that was dropped before it arrived, so that a copy still on its way changes nothing.
DROPPED = "dropped"
# A second check-in of one player, which changes nothing either.
ALREADY_HERE = "already-here"
_LATER_BUSTS = (
    "Others have gone out since. Tapped out again, this player would place ahead of them; their own screen can "
    "correct that."
)


def undo(write: Write, hosted: HostedGame, action: ActionInput, token: UUID) -> None:
    number = action.whole("step", "the step")
    step = next((step for step, _ in hosted.state.log if step.id == number), None)
    if step is None:
        raise Refused("That step is already undone.")
    ask_if_overtaken(UNDO, action, step.players)
    _take_back(write, hosted, step, token)


def drop(write: Write, hosted: HostedGame, token: UUID) -> None:
    """Make sure that a tap does not count, whether or not it ever arrived."""
    number = hosted.game.steps.filter(token=token).values_list("number", flat=True).first()
    if number is None:
        if hosted.is_running:
            hosted.add(DROPPED, {}, write.user, token)
        return
    step = hosted.steps[number - 1]
    if step.kind in (DROPPED, ALREADY_HERE) or any(
        other.data.get("undoes", other.data.get("step")) == number for other in hosted.steps
    ):
        return
    if not hosted.is_running or all(other.id != number for other, _ in hosted.state.log):
        raise Refused("It had already been recorded, and still stands.")
    _take_back(write, hosted, step, None)


def _take_back(write: Write, hosted: HostedGame, step: Step, token: UUID | None) -> None:
    state = hosted.state
    if step.id in [other.id for other, _ in state.log if other.kind == "bust"][:-1]:
        hosted.warnings = [_LATER_BUSTS]
    data: Data = {"step": step.id}
    try:
        without = hosted.replayed([*hosted.steps, Step(len(hosted.steps) + 1, state.now, UNDO, data)])
    except Broken as broken:
        if not _only_needs_a_seat(hosted, step, broken.step):
            needs_it = next(text for other, text in state.log if other.id == broken.step.id)
            raise Refused(f"A later step depends on it. First undo “{needs_it}”.") from None
        for player in sorted(step.players):
            seats = seat_again(hosted.state, hosted.state.entries[player])
            hosted.add("still-in", {"player": player, "seats": seats, "undoes": step.id}, write.user, token)
            token = None
        return
    # Replayed without the step, a level may have been longer or a hold shorter. The table's clock ran as it ran.
    now, otherwise = ((clock.index, round(clock.length), round(clock.into)) for clock in (state.clock, without.clock))
    if step.kind not in CLOCK_STEPS and not state.over and now != otherwise:
        data["clock"] = {key: getattr(state.clock, key) for key in ("index", "length", "into", "played")}
    hosted.add(UNDO, data, write.user, token)
    if step.data.get("walk_in"):
        _forget_walk_in(write, hosted, step.data["player"])


def _only_needs_a_seat(hosted: HostedGame, step: Step, broken: Step) -> bool:
    """Whether a bust-out can't be undone only because the seats were given out again."""
    state = hosted.state
    if step.kind != "bust" or any(step.data.get(key) for key in ("same", "again", "earlier")):
        return False
    later = [other for other, _ in state.log if other.id > step.id and other.players & step.players]
    all_out = all(player in state.entries and state.entries[player].status == Status.OUT for player in step.players)
    return all_out and not later and "seats" in broken.data and not (state.stopped or state.chop)


def _forget_walk_in(write: Write, hosted: HostedGame, pk: int) -> None:
    """A name that was typed by mistake leaves the league again, unless anything else has come to use it."""
    player = Player.objects.filter(pk=pk, merged_into=None).first()
    if player is None or any(pk in step.players for step, _ in hosted.state.log):
        return
    for link in Player._meta.get_fields(include_hidden=True):
        if isinstance(link, ForeignObjectRel):
            users = link.related_model._base_manager.filter(**{link.field.name: player})
            if (users.exclude(game=hosted.game) if link.related_model is NightStep else users).exists():
                return
    hosted.game.steps.filter(player=player).update(player=None)
    write.log("removed", player, snapshot(player), reason="The check-in that added them was undone.")
    write.touch_players([player.referred_by_id])
    write.standings_changed = True
    player.delete()
