"""Inviting seats. It happens under the league's lock, so nobody is invited twice."""

import datetime
from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.utils import timezone

from league.changes.writing import Write, writing
from league.core.errors import Refused
from league.core.phrases import counted
from league.core.tabular import Cell
from league.mail.outbox import sends_email
from league.models import League, Player, User
from league.rules.engine.rules import Final
from league.rules.versions import rulebook
from points.engine.periods import Period
from points.finals.lists import Qualifiers, Seat, read_list
from points.finals.series import Series
from points.invitations.messages import _announcement, _email, _is_called_off
from points.invitations.records import Reply, _link, _why_over, invitations_of
from points.models import SeatInvitation

INVITATION_COLUMNS = ("heat", "player", "number", "email", "stack", "link")
# How long a final with no date is taken to be still to come, once its period has ended.
_USUALLY_WITHIN = datetime.timedelta(days=21)


class Invited(NamedTuple):
    emailed: int = 0
    # Those whom no email can reach. A manager passes their links on.
    by_hand: int = 0

    def __str__(self) -> str:
        if not any(self):
            return "Nobody was left to invite."
        emailed = f"Invited {counted(self.emailed, 'player')} by email." if self.emailed else ""
        why = "no email address" if sends_email() else "no mail server"
        return f"{emailed} {f'There is {why} for {self.by_hand:,}: pass on their links.' * bool(self.by_hand)}".strip()


def invite(
    league: League,
    key: str,
    day: datetime.date,
    user: User | None = None,
    reply_by: datetime.date | None = None,
    *,
    no_deadline: bool = False,
) -> Invited:
    """Invite the seats that have not been invited yet: those of one heat, or of every heat that is still to come.

    Without `reply_by` or `no_deadline`, the rules give the deadline.
    """
    with writing(league, user) as write:
        series = Series(league, key)
        period = series.holding(day)
        lists = [(heat, read_list(heat, period)) for heat in ([series] if series.is_heat else series.heats(period))]
        coming = [(heat, listing) for heat, listing in lists if not _why_over(heat, listing)]
        if lists and not coming:
            raise Refused(*(_why_over(*pair) for pair in lists))
        if problems := [problem for _, listing in coming for problem in listing.problems]:
            raise Refused(*problems)
        counts = []
        for heat, listing in coming:
            _check_deadline(league, listing, reply_by)
            deadline = None if no_deadline else reply_by or _usual_deadline(heat, listing)
            counts.append(_invite(write, heat, listing, listing.seats, deadline, by_hand=True))
    return Invited(*map(sum, zip(*counts, strict=True)))


def invite_on_closing(write: Write, key: str, period: Period) -> None:
    """One of `AFTER_CLOSING`. Closing a league's history invites nobody to the finals of long ago."""
    today = write.league.today()
    final = rulebook(write.league).on(today).finals.get(key)
    if not (final and final.invite_on_closing):
        return
    series = Series(write.league, key)
    is_latest = period.end >= today or series.calendar.ended_before(today) == period
    for heat in series.heats(period):
        if (is_latest or heat.held_on(period)) and not _why_over(heat, listing := read_list(heat, period)):
            _invite(write, heat, listing, listing.seats, _usual_deadline(heat, listing))


def _invite(
    write: Write,
    series: Series,
    listing: Qualifiers,
    seats: Iterable[Seat],
    deadline: datetime.date | None,
    by_hand: bool = False,
) -> Invited:
    """Someone who can't be emailed counts as invited, and has a deadline, only once a manager has taken the link."""
    known, emailed, handed = invitations_of(write.league, listing), 0, 0
    seats = [seat for seat in seats if seat.player not in listing.suspended]
    players = Player.objects.in_bulk(seat.player for seat in seats)
    for seat in seats:
        player = players[seat.player]
        invitation = known.get(seat.player) or series.row(listing.period).invitations.create(player=player)
        if invitation.invited_at:
            continue
        # A no that was given in person has been undone, since they have a seat.
        invitation.reply, invitation.reply_by = (Reply.YES, None) if invitation.reply == Reply.YES else ("", deadline)
        if (sent := _email(write.league, listing, seat, player, invitation)) or by_hand:
            invitation.invited_at, emailed, handed = timezone.now(), emailed + sent, handed + (not sent)
        else:
            invitation.reply_by = None
        invitation.save()
    if emailed or handed:
        facts = {"by email": str(emailed), "links to pass on": str(handed), "reply by": str(deadline or "no deadline")}
        write.log("invited players to", series.row(listing.period), after=facts)
    return Invited(emailed, handed)


def email_again(write: Write, key: str, day: datetime.date, players: Collection[int] | None = None) -> int:
    """To these players or, by default, to those whose email is out of date. Returns how many were emailed."""
    series = Series(write.league, key)
    listing = read_list(series, series.holding(day))
    if (why := _why_over(series, listing)) and not _is_called_off(write.league, listing):
        raise Refused(why)
    invitations, count = invitations_of(write.league, listing), 0
    chosen = _misinformed(listing, invitations) if players is None else invitations.keys() & players
    for pk, player in Player.objects.in_bulk(chosen).items():
        invitation, seat = invitations[pk], listing.admitted.seat_of(pk)
        if not invitation.invited_at or (invitation.reply_by and invitation.reply_by < write.league.today()):
            invitation.reply_by = _usual_deadline(series, listing)
        if seat and _email(write.league, listing, seat, player, invitation):
            invitation.invited_at, count = invitation.invited_at or timezone.now(), count + 1
            invitation.save()
    if not count:
        raise Refused("Nobody was emailed. It takes a mail server, a seat and an email address.")
    write.log("emailed invitations again for", series.row(listing.period), after={"players": str(count)})
    return count


def set_deadline(write: Write, key: str, day: datetime.date, reply_by: datetime.date | None) -> int:
    """For everyone who has been invited and has not replied. With None, there is no deadline.

    Whoever was emailed, and now has less time, is emailed again. Returns how many those are.
    """
    series = Series(write.league, key)
    listing = read_list(series, series.holding(day))
    if why := _why_over(series, listing):
        raise Refused(why)
    _check_deadline(write.league, listing, reply_by)
    waiting = {pk: one for pk, one in invitations_of(write.league, listing).items() if one.invited_at and not one.reply}
    emailed = 0
    for pk, player in Player.objects.in_bulk(waiting).items():
        invitation = waiting[pk]
        sooner = reply_by and reply_by < (invitation.reply_by or datetime.date.max)
        invitation.reply_by = reply_by
        if sooner and invitation.email_id and (seat := listing.admitted.seat_of(pk)):
            emailed += _email(write.league, listing, seat, player, invitation)
        invitation.save()
    write.log("set the deadline of", series.row(listing.period), after={"reply by": str(reply_by or "no deadline")})
    return emailed


def _misinformed(listing: Qualifiers, invitations: dict[int, SeatInvitation]) -> list[int]:
    now, seated = _announcement(listing), listing.admitted.seat_of
    return [pk for pk, one in invitations.items() if one.email_id and one.announced != now and seated(pk)]


def _check_deadline(league: League, listing: Qualifiers, reply_by: datetime.date | None) -> None:
    if reply_by and reply_by < league.today():
        raise Refused(f"The last day to reply, {reply_by}, has passed.")
    if reply_by and listing.held_on and reply_by >= listing.held_on:
        raise Refused(f"The last day to reply must come before {listing.title}, which is on {listing.held_on}.")


def _settings(series: Series, period: Period) -> Final:
    """Today's, even for a period that closed under other rules."""
    return rulebook(series.league).on(series.league.today()).finals.get(series.final_key) or series.final(period)


def _usual_deadline(series: Series, listing: Qualifiers) -> datetime.date | None:
    """No later than the eve of the final. There is none if that would leave less than a whole day."""
    today = series.league.today()
    deadline = today + datetime.timedelta(_settings(series, listing.period).reply_days)
    if listing.held_on:
        deadline = min(deadline, listing.held_on - datetime.timedelta(1))
    return deadline if deadline > today else None


def _next_to_be_played(series: Series) -> Period:
    """The period that ended last while its final is still to come, and otherwise the one that holds today."""
    today = series.league.today()
    if last := series.calendar.ended_before(today):
        for heat in series.heats(last):
            if heat.awaits_result(last) and (heat.held_on(last) or last.end + _USUALLY_WITHIN) >= today:
                return last
    return series.holding(today)


class _Line(NamedTuple):
    seat: Seat
    address: str
    invitation: SeatInvitation | None

    @property
    def link(self) -> str:
        return _link(self.invitation) if self.invitation else ""

    @property
    def is_coming(self) -> bool:
        return self.invitation is not None and self.invitation.reply == Reply.YES

    @property
    def email_failed(self) -> bool:
        email = self.invitation and self.invitation.email
        return bool(email and email.error and not email.sent_at)

    @property
    def urgency(self) -> int:
        """Lowest for those who need the manager most."""
        if self.is_coming:
            return 3
        if self.email_failed or not (self.invitation and self.invitation.invited_at):
            return 0
        return 2 if self.invitation.email_id else 1

    def cells(self, heat: str) -> list[Cell]:
        """In the order of `INVITATION_COLUMNS`."""
        return [heat, self.seat.name, self.seat.number, self.address, self.seat.stack, self.link]


def _lines(listing: Qualifiers, invitations: dict[int, SeatInvitation]) -> list[_Line]:
    seats = listing.admitted.seats
    players = Player.objects.only("email").in_bulk(seat.player for seat in seats)
    return [_Line(seat, players[seat.player].email, invitations.get(seat.player)) for seat in seats]
