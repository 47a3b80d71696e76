"""A host asks for a change, with a reason, and a manager approves or declines it."""

from dataclasses import replace
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from league.access.scope import Scope
from league.changes.writing import Write
from league.core.errors import Refused
from league.core.names import tidy
from tournaments.corrections.changes import Change, as_seen, unpack_change
from tournaments.models import ChangeRequest, Game
from tournaments.models.corrections import REASON_LENGTH
from tournaments.results.awards import save_awards
from tournaments.results.games import Stale, set_status

_State = ChangeRequest.State


def waiting_games(scope: Scope) -> QuerySet[Game]:
    games = scope.limit(Game.objects.filter(status=Game.Status.WAITING), venue="event__venue")
    return games.select_related("event__venue").order_by("event__date", "pk")


def approve_game(write: Write, game: Game, seen: str) -> None:
    """Let a waiting result count. `seen` is its `as_seen` when the manager looked."""
    game.refresh_from_db()
    if game.status == Game.Status.FINISHED:
        return
    if game.status != Game.Status.WAITING or seen != as_seen(game):
        raise Stale(f"{game} has changed since you looked. Check it again.")
    set_status(write, game, Game.Status.FINISHED)


def ask_for_change(write: Write, scope: Scope, change: Change, reason: str, token: UUID) -> ChangeRequest:
    """A new result for a game takes the place of the one that the same host asked for before."""
    if repeated := write.league.change_requests.filter(token=token).first():
        return repeated
    if not 0 < len(reason := tidy(reason)) <= REASON_LENGTH:
        raise Refused(f"Give a reason for the change, of at most {REASON_LENGTH} characters.")
    if not all(scope.covers(venue) for _, venue in change.nights):
        raise Refused("That is not at one of your venues.")
    if not change.differences(write.league):
        raise Refused("That is what is stored already, so there is nothing to ask for.")
    if change.game and change.draft:
        for earlier in change.game.change_requests.filter(state=_State.OPEN, asked_by=scope.user):
            if earlier.change["draft"]:
                _close(write, earlier, _State.WITHDRAWN, "withdrew")
    date, venue = change.nights[-1]
    request = write.league.change_requests.create(
        date=date,
        venue_id=venue,
        game=change.game,
        asked_by=scope.user,
        reason=reason,
        change=change.pack(),
        token=token,
    )
    write.log("made", request, reason=reason)
    return request


def change_of(request: ChangeRequest) -> Change:
    return unpack_change(request.change, request.league, request.game, request.venue_id)


def approve_request(write: Write, scope: Scope, request: ChangeRequest, seen: str, reason: str = "") -> None:
    """Make the change. Players see `reason`, or else the host's."""
    _require_open(request)
    change = change_of(request)
    if not all(scope.manages(venue) for _, venue in change.nights):
        raise Refused("Only a manager of its venue can approve this.")
    if seen != as_seen(change.game):
        raise Stale(f"{change.game} has changed since you looked. Check the request again.")
    change.make(write, scope, tidy(reason) or request.reason)
    _close(write, request, _State.ACCEPTED, "approved")


def decline_request(write: Write, scope: Scope, request: ChangeRequest, answer: str) -> None:
    _require_open(request)
    if not scope.manages(request.venue_id):
        raise Refused("Only a manager of its venue can decline this.")
    _close(write, request, _State.DECLINED, "declined", tidy(answer))


def withdraw_request(write: Write, request: ChangeRequest) -> None:
    _require_open(request)
    if request.asked_by != write.user:
        raise Refused("Only the host who asked can withdraw this.")
    _close(write, request, _State.WITHDRAWN, "withdrew")


def take_back_awards(write: Write, request: ChangeRequest) -> None:
    """Withdraw a request for awards. If it was approved they are removed, which a host's limits may refuse."""
    if request.is_open:
        _close(write, request, _State.WITHDRAWN, "withdrew")
    elif request.state == _State.ACCEPTED:
        save_awards(write, (replace(award, count=0) for award in change_of(request).awards))


def _require_open(request: ChangeRequest) -> None:
    request.refresh_from_db()
    if not request.is_open:
        raise Refused("This request has already been dealt with.")


def _close(write: Write, request: ChangeRequest, state: str, action: str, answer: str = "") -> None:
    request.state, request.answer, request.answered_at = state, answer[:REASON_LENGTH], timezone.now()
    request.save(update_fields=["state", "answer", "answered_at"])
    write.log(action, request, reason=answer)
