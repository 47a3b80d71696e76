"""Replies, and deadlines that pass. Each reads the list under the league's lock, so no seat is given twice."""

import datetime
from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils import timezone

from league.changes.writing import Write, writing
from league.core.database.waiting import Pauses
from league.core.errors import Refused
from league.mail.outbox import drop_emails
from league.models import League, Player
from points.finals.door import door_list
from points.finals.lists import Qualifiers, read_list
from points.finals.overrides import Action, override, undo_override
from points.finals.periods import State
from points.finals.qualifying.inputs import overrides_of, survivors
from points.finals.series import Series
from points.invitations.inviting import _invite, _usual_deadline
from points.invitations.records import Reply, _is_overdue, _why_over, invitations_of
from points.models import SeatInvitation

ANSWERS = (Reply.YES, Reply.NO)


def record_reply(
    write: Write, key: str, day: datetime.date, player: Player, answer: str, *, in_person: bool = False
) -> list[str]:
    """Returns the names of any alternates who moved up. Giving the same answer again changes nothing.

    A seat that was given up can be had back only while nobody else has it. After the deadline that takes a manager,
    who records the reply `in_person`.
    """
    if answer not in ANSWERS:
        raise Refused("The answer must be yes or no.")
    series, listing = _read(write.league, key, day)
    invitation, seated = invitations_of(write.league, listing).get(player.pk), listing.seat_of(player.pk)
    if invitation and invitation.reply == answer and bool(seated) == (answer == Reply.YES):
        return []
    if why := _why_over(series, listing):
        raise Refused(why)
    missed = invitation and (_lapses(series, listing, invitation) or (invitation.reply == Reply.MISSED and not seated))
    if missed and not in_person:
        raise Refused("The last day to reply has passed.")
    gave_up = not seated and invitation and invitation.withdrawal_id
    if player.pk in listing.suspended or not (seated or gave_up):
        raise Refused(f"{player} has no seat in this final.")
    invitation = invitation or SeatInvitation(period=series.row(listing.period), player=player)
    moved_up = []
    if answer == Reply.YES and gave_up:
        _give_back(write, listing, player, invitation)
    elif answer == Reply.NO and seated:
        if _has_arrived(write.league, listing, player):
            raise Refused(f"{player} has checked in at the door.")
        moved_up = _withdraw(write, series, listing, player, invitation, "Replied no")
    _store(write, invitation, player, answer, "in person" if in_person else "by their link")
    return moved_up


def withdraw_unanswered(league: League, today: datetime.date | None = None) -> Iterator[str]:
    """Withdraw each seat whose deadline has passed, in a write of its own. Yields what was done, in words."""
    day, pause = today or league.today(), Pauses()
    for overdue in list(_past_deadline(league, day).select_related("period").defer("period__rules").order_by("pk")):
        pause()
        with writing(league) as write:
            done = _lapse(write, overdue, day)
        if done:
            yield done


def _past_deadline(league: League, today: datetime.date) -> QuerySet[SeatInvitation]:
    return SeatInvitation.objects.filter(period__league=league, reply="", reply_by__lt=today)


def _lapse(write: Write, overdue: SeatInvitation, today: datetime.date) -> str:
    stored = _past_deadline(write.league, today).filter(pk=overdue.pk)
    try:
        series, listing = _read(write.league, overdue.period.key, overdue.period.end)
    except Refused:
        # The rules no longer have this final.
        stored.update(reply_by=None)
        return ""
    player = Player.objects.get(pk=survivors([overdue.player_id])[overdue.player_id])
    invitation = invitations_of(write.league, listing).get(player.pk)
    spent = _why_over(series, listing) or not listing.seat_of(player.pk)
    if invitation != overdue or invitation is None or spent or _has_arrived(write.league, listing, player):
        stored.update(reply_by=None)
    elif _lapses(series, listing, invitation, today):
        moved_up = _withdraw(write, series, listing, player, invitation, f"No reply by {invitation.reply_by}")
        _store(write, invitation, player, Reply.MISSED)
        return f"{listing.title}: {player} did not reply." + "".join(f" {name} moves up." for name in moved_up)
    return ""


def _lapses(
    series: Series, listing: Qualifiers, invitation: SeatInvitation, today: datetime.date | None = None
) -> bool:
    """A reopened list is being corrected, so its deadlines wait until it is closed again."""
    return listing.state != State.REOPENED and _is_overdue(series.league, invitation, today or series.league.today())


def _read(league: League, key: str, day: datetime.date) -> tuple[Series, Qualifiers]:
    series = Series(league, key)
    return series, read_list(series, series.holding(day))


def _has_arrived(league: League, listing: Qualifiers, player: Player) -> bool:
    if not (listing.row and listing.row.check_ins.exists()):
        return False
    return any(s.checked_in for s in door_list(league, listing.key, listing.period.end).seats if s.player == player.pk)


def _withdraw(
    write: Write, series: Series, old: Qualifiers, player: Player, invitation: SeatInvitation, reason: str
) -> list[str]:
    override(write, old.key, old.period.end, player, Action.WITHDRAW, reason)
    new = read_list(series, old.period, old.race)
    moved_up = [seat for seat in new.seats if not old.seat_of(seat.player)]
    invitation.withdrawal = overrides_of(write.league, old.key, old.period).latest("pk")
    invitation.replaced = bool(moved_up)
    drop_emails(write.league.emails.filter(pk__in=[invitation.email_id]), "They gave up their seat before it was sent.")
    # Where replies are only ever taken in person, the manager has not asked for anyone to be emailed.
    if any(one.invited_at for one in invitations_of(write.league, old).values()):
        _invite(write, series, new, moved_up, _usual_deadline(series, new))
    return [seat.name for seat in moved_up]


def _give_back(write: Write, old: Qualifiers, player: Player, invitation: SeatInvitation) -> None:
    undo_override(write, old.key, old.period.end, invitation.withdrawal_id or 0, "Replied yes after all")
    seated = {seat.player for seat in _read(write.league, old.key, old.period.end)[1].seats}
    if seated != {player.pk, *(seat.player for seat in old.seats)}:
        raise Refused(f"The seat of {player} has gone to another player. Only a manager can grant a new one.")
    invitation.withdrawal, invitation.replaced = None, False


def _store(write: Write, invitation: SeatInvitation, player: Player, reply: str, how: str = "") -> None:
    before = {"reply": invitation.reply} if invitation.reply else None
    invitation.reply, invitation.replied_at = reply, timezone.now()
    invitation.save()
    if how:
        after = {"reply": str(reply), "given": how}
        write.log("recorded a reply", invitation.period, before, after, title=f"{player}, {invitation.period}")
