"""Reading a list's invitations: their links, the replies and the head count."""

import datetime
import re
import zoneinfo
from collections import Counter
from typing import NamedTuple

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from league.mail.links import absolute_link
from league.models import Email, League
from points.finals.keys import heat_lookups
from points.finals.lists import Qualifiers
from points.finals.qualifying.inputs import survivors
from points.finals.series import Series
from points.models import SeatInvitation

Reply = SeatInvitation.Reply


def invitations_of(league: League, listing: Qualifiers) -> dict[int, SeatInvitation]:
    """By player. Of two who were merged since, a seat that was given up counts, and otherwise the later reply."""
    own = heat_lookups(listing.key, "period__")
    rows = SeatInvitation.objects.filter(period__league=league, period__end__range=listing.period, **own)
    found = list(rows.select_related("player", "email").defer("email__text", "email__html", "email__attachments"))
    found.sort(key=lambda one: (bool(one.withdrawal_id), bool(one.reply), one.replied_at, bool(one.invited_at), one.pk))
    now = survivors(one.player_id for one in found)
    return {now[one.player_id]: one for one in found}


def _link(invitation: SeatInvitation) -> str:
    return absolute_link(reverse("replies:reply", args=[_token(invitation)]))


def _token(invitation: SeatInvitation) -> str:
    # Anonymising a player ends the links that they were sent.
    proof = salted_hmac("seat invitation", str(invitation.player.anonymised), invitation.code.hex, algorithm="sha256")
    return f"{invitation.pk}-{proof.hexdigest()[:32]}"


def _with_token(token: str) -> SeatInvitation | None:
    if not (match := re.fullmatch("([0-9]{1,18})-[0-9a-f]{32}", token)):
        return None
    found = SeatInvitation.objects.select_related("period__league", "player").filter(pk=match[1]).first()
    return found if found and constant_time_compare(token, _token(found)) else None


def replies_of(league: League, listing: Qualifiers) -> dict[int, str]:
    """For each seat that has been invited: "yes", or blank. Someone who says no has no seat."""
    invitations = invitations_of(league, listing).items()
    return {pk: "yes" if one.reply == Reply.YES else "" for pk, one in invitations if listing.seat_of(pk)}


class HeadCount(NamedTuple):
    coming: int
    waiting: int
    not_invited: int
    declined: int
    missed: int
    seat_limit: int | None

    @property
    def over_limit(self) -> int:
        return max(0, self.coming - self.seat_limit) if self.seat_limit else 0

    @property
    def has_begun(self) -> bool:
        return bool(self.coming or self.waiting or self.declined or self.missed)


def head_count(listing: Qualifiers, invitations: dict[int, SeatInvitation]) -> HeadCount:
    seated = [invitations.get(seat.player) for seat in listing.admitted.seats]
    coming = sum(1 for one in seated if one and one.reply == Reply.YES)
    waiting = sum(1 for one in seated if one and one.invited_at and one.reply != Reply.YES)
    gone = Counter(one.reply for pk, one in invitations.items() if not listing.seat_of(pk))
    limit = listing.row.seat_limit if listing.row else None
    return HeadCount(coming, waiting, len(seated) - coming - waiting, gone[Reply.NO], gone[Reply.MISSED], limit)


def _why_over(series: Series, listing: Qualifiers) -> str:
    """Why there is nothing left to be invited to, if so."""
    if listing.row and listing.row.not_played:
        return f"{listing.title} will not be played."
    if any(game.status == game.Status.FINISHED for game in series.games(listing.period)):
        return f"{listing.title} has been played."
    if listing.held_on and listing.held_on < series.league.today():
        return f"The date of {listing.title} has passed."
    return ""


def _is_overdue(league: League, invitation: SeatInvitation, today: datetime.date) -> bool:
    """Nobody loses a seat over an email that didn't leave in time."""
    if invitation.reply or invitation.reply_by is None or invitation.reply_by >= today:
        return False
    email = invitation.email
    if email is None:
        return True
    sent = email.state == Email.State.SENT and email.sent_at
    return bool(sent and sent.astimezone(zoneinfo.ZoneInfo(league.time_zone)).date() <= invitation.reply_by)
